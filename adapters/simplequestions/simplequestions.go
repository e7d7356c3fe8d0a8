// Package simplequestions reads SimpleQuestions, its subsets of Freebase, and ParlAI's repack of it.
//
// A line of questions is a fact and then a question about it. A line of Freebase is a fact alone, which may have
// several objects:
//
//	subject<tab>relation<tab>object<tab>question
//	subject<tab>relation<tab>object object ...
//
// ParlAI's repack is in the fbdialog format.
package simplequestions

import (
	"context"
	"io"
	"iter"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/internal/fbformat"
	"github.com/babizoo/babizoo/adapters/internal/tsv"
	"github.com/babizoo/babizoo/unified"
)

const (
	name   = "simple_questions"
	subset = "v2"
	domain = "freebase"
)

// New returns the adapter of the dataset "simple_questions".
func New() adapters.Adapter {
	return adapter{}
}

type adapter struct{}

func (adapter) Describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        name,
		Description: "SimpleQuestions: questions that people wrote, each for one fact of Freebase",
		License:     "CC BY 3.0",
		Citation: "Bordes, Usunier, Chopra and Weston. " +
			"Large-scale Simple Question Answering with Memory Networks. arXiv:1506.02075",
		Subsets: subset,
		Formats: []string{name, fbformat.Name},
		Archives: []adapters.Archive{{
			File: "SimpleQuestions_v2.tgz",
			Mirrors: []adapters.Mirror{{
				URL:    "https://www.dropbox.com/s/tohrsllcfy7rch4/SimpleQuestions_v2.tgz?dl=1",
				SHA256: "58f65630895de4f9712eeb33458ca20538972436fd48bf5913df4765e6788bf5",
			}},
		}},
		Counts: []adapters.Count{
			{Subset: subset, Split: "train", N: 75_910},
			{Subset: subset, Split: "validation", N: 10_845},
			{Subset: subset, Split: "test", N: 21_687},
		},
	}
}

func (adapter) NewParser(_ context.Context, m adapters.Match, _ adapters.Resources) (adapters.Parser, error) {
	switch {
	case m.Shape == adapters.Triples:
		return adapters.ParserFunc(parseFacts), nil
	case m.Format == fbformat.Name:
		// The repack has names for answers and no facts to parse a question into, so its family is QA and not SP.
		return fbformat.Parser{Task: unified.TaskQA, Locale: "en", Domains: []string{domain}}, nil
	}
	return adapters.ParserFunc(parseQuestion), nil
}

func (adapter) WriteSource(out io.Writer, records iter.Seq[*unified.Record]) error {
	return tsv.WriteRecords(out, records, writeQuestion)
}
