package dialogzoo

import (
	"bytes"
	"path"
	"regexp"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
)

var (
	// jsonStart captures the first bracket or brace. It allows three lines before that, so that a file with a title
	// is recognized and then refused for its title.
	jsonStart = regexp.MustCompile(`\A(?:[^\n]*\n){0,3}?\s*([\[{])`)
	// recordKey captures one of the keys that are typical of a record.
	recordKey = regexp.MustCompile(`"(dialog|roles|utterance|turn|domain|locale|knowledge)"\s*:`)
)

func (adapter) Recognize(file string, head []byte) (adapters.Match, bool) {
	m := adapters.Match{Format: formatLines, Layout: adapters.JSONL, Certainty: adapters.OnRequest}
	found := jsonStart.FindSubmatchIndex(head)
	if found == nil {
		return m, strings.ToLower(path.Ext(file)) == ".jsonl"
	}

	text := head[found[2]:] // from the bracket or brace on
	if !looksLikeJSONL(text) {
		m.Format = formatList
		m.Layout = adapters.JSON
	}
	if looksLikeRecords(text) {
		m.Certainty = adapters.ByContent
	}

	first := firstIdentity(text)
	m.Note = first.group()
	if first.isOurs() {
		names := strings.Split(first.id, "/")
		m.Dataset = names[0]
		m.Subset = names[1]
		m.Split = names[2]
	} else if adapterkit.FileSplit(path.Base(file)) == "" {
		m.Split = adapterkit.SplitName(first.split)
	}
	return m, true
}

// looksLikeJSONL reports whether a JSON text is neither a list nor an object that goes on over several lines.
func looksLikeJSONL(text []byte) bool {
	if text[0] == '[' {
		return false
	}
	firstLine, rest, _ := bytes.Cut(text, []byte("\n"))
	if bytes.HasSuffix(bytes.TrimSpace(firstLine), []byte("}")) {
		return true
	}
	// The first line is not a whole object. It is a faulty line of JSONL if nothing follows, or another object does.
	return len(bytes.TrimSpace(rest)) == 0 || rest[0] == '{'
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

// firstIdentity returns as much of the identity of a file's first record as the head holds.
func firstIdentity(text []byte) identity {
	members, _ := splitObject(bytes.TrimLeft(text, "[ \t\r\n")) // the head may end anywhere
	return identityOf(members)
}
