package dialogzoo

import (
	"bytes"
	"path"
	"regexp"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/internal/base/filename"
)

// recordKey captures one of the keys that are typical of a record.
var recordKey = regexp.MustCompile(`"(dialog|roles|utterance|turn|domain|locale|knowledge)"\s*:`)

func (adapter) Recognize(file string, head []byte) (adapters.Match, bool) {
	m := adapters.Match{Format: formatLines, Layout: adapters.JSONL, Certainty: adapters.OnRequest}
	sample, isJSON := adapterkit.SampleJSON(head)
	if !isJSON {
		return m, strings.ToLower(path.Ext(file)) == ".jsonl"
	}

	if sample.Layout == adapters.JSON {
		m.Format = formatList
		m.Layout = adapters.JSON
	}
	if looksLikeRecords(sample.Text) {
		m.Certainty = adapters.ByContent
	}

	var first identity
	if len(sample.Objects) > 0 {
		first = identityOf(sample.Objects[0])
	}
	m.Note = first.group()
	if first.isOurs() {
		names := strings.Split(first.id, "/")
		m.Dataset = names[0]
		m.Subset = names[1]
		m.Split = names[2]
		// A dataset's own records have its locale, and those of its siblings have none.
		if locale, _ := sample.Objects[0].GetString("locale"); locale == "und" {
			m.SiblingOf = m.Dataset
		}
	} else if filename.SplitsOf(path.Base(file)).Name == "" {
		m.Split = adapterkit.SplitName(first.split)
	}
	return m, true
}

// looksLikeRecords is content with two typical keys, so that a file with a misspelt one is read, and is told so.
func looksLikeRecords(text []byte) bool {
	const maxMatches = 64

	has := map[string]bool{}
	for _, found := range recordKey.FindAllSubmatch(text, maxMatches) {
		has[string(found[1])] = true
	}
	hasDialog := has["dialog"] && len(has) >= 2
	hasTurn := has["roles"] && has["utterance"]

	// A record's long knowledge can push its dialog out of the head.
	_, afterFirstLine, _ := bytes.Cut(text, []byte("\n"))
	hasLongKnowledge := len(afterFirstLine) == 0 && has["knowledge"] && has["locale"]

	return hasDialog || hasTurn || hasLongKnowledge
}
