// Package dialogzoo reads records that are in DialogZoo's format already, as JSON or JSONL. That
// includes the JSONL that this module writes.
package dialogzoo

import (
	"bytes"
	"context"
	"path"
	"regexp"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/filename"
)

const (
	formatLines = "dialogzoo-jsonl"
	formatList  = "dialogzoo-json"
)

// New returns the adapter of the dataset "dialogzoo".
func New() adapters.Adapter { return adapter{} }

type adapter struct{}

func (adapter) Describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "dialogzoo",
		Description: "Any corpus in DialogZoo's unified format, as JSON or JSONL",
		License:     "that of the files given",
		Subsets:     "the file's name without its split, or --subset",
		Formats:     []string{formatLines, formatList},
	}
}

var (
	// A title may stand above the JSON: the file is then recognised, and refused for its title.
	jsonStart = regexp.MustCompile(`\A(?:[^\n]*\n){0,3}?\s*([\[{])`)
	recordKey = regexp.MustCompile(`"(dialog|roles|utterance|turn|domain|locale|knowledge)"\s*:`)
)

func (adapter) Recognize(file string, head []byte) (adapters.Match, bool) {
	m := adapters.Match{Format: formatLines, Layout: adapters.JSONL, Certainty: adapters.OnRequest}
	ext := strings.ToLower(path.Ext(file))
	start := jsonStart.FindSubmatchIndex(head)
	if start == nil {
		return m, ext == ".jsonl"
	}
	text := head[start[2]:]
	first, rest, _ := bytes.Cut(text, []byte("\n"))
	spansLines := !bytes.HasSuffix(bytes.TrimSpace(first), []byte("}")) && len(bytes.TrimSpace(rest)) > 0 && rest[0] != '{'
	if text[0] == '[' || spansLines {
		m.Format, m.Layout = formatList, adapters.JSON
	}
	// Two of the keys are enough, so that a file with a misspelt one is read, and told so. A record's
	// long knowledge can push all else out of the head.
	kinds := map[string]bool{}
	for _, key := range recordKey.FindAllSubmatch(text, 64) {
		kinds[string(key[1])] = true
	}
	if len(kinds) >= 2 && (kinds["dialog"] || kinds["roles"] && kinds["utterance"]) || len(rest) == 0 && kinds["knowledge"] && kinds["locale"] {
		m.Certainty = adapters.ByContent
	}

	own := peekIdentity(bytes.TrimLeft(text, "[ \t\r\n"))
	m.Note = own.key()
	if own.isOurs() {
		steps := strings.Split(own.id, "/")
		m.Dataset, m.Subset, m.Split = steps[0], steps[1], steps[2]
	} else if filename.Split(path.Base(file)) == "" {
		m.Split = filename.SplitName(own.split)
	}
	return m, true
}

func (adapter) NewParser(_ context.Context, m adapters.Match, _ adapters.Resources) (adapters.Parser, error) {
	return parser{first: m.Note, settings: m.Settings}, nil
}
