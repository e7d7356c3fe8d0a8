// Package dialogzoo reads records that are in DialogZoo's format already, as JSON or JSONL:
//
//	{"turn": "single", "domain": [], "locale": "en", "dialog": [{"roles": ["USER"], "utterance": "hello"}]}
//
// Such a record gets an id, and the task families that its annotations suggest. The JSONL that babizoo writes is in
// this format too, and its records keep the ids and the tasks that they have.
package dialogzoo

import (
	"context"

	"github.com/babizoo/babizoo/adapters"
)

const (
	formatLines = "dialogzoo-jsonl"
	formatList  = "dialogzoo-json"
)

// New returns the adapter of the dataset "dialogzoo".
func New() adapters.Adapter {
	return adapter{}
}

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

func (adapter) NewParser(_ context.Context, m adapters.Match, _ adapters.Resources) (adapters.Parser, error) {
	return parser{firstGroup: m.Note, settings: m.Settings}, nil
}
