// Package fbdialog reads any corpus in ParlAI's general form of dialog file, such as a user's own or one that is
// derived from the bAbI family:
//
//	ID text<tab>labels<tab>reward<tab>candidates
//
// All but the text is optional. The items of a list are joined by |, and a newline is written as \n. An episode
// starts where the ID does not rise. In the files of Mem2Seq and its successors, it has a domain and knowledge first:
//
//	#garden#
//	0 fern water weekly
//	1 how often do i water the fern<tab>weekly<tab>['weekly']
package fbdialog

import (
	"context"
	"io"
	"iter"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/internal/fbformat"
	"github.com/babizoo/babizoo/adapters/internal/tsv"
	"github.com/babizoo/babizoo/unified"
)

// New returns the adapter of the dataset "fbdialog".
func New() adapters.Adapter {
	return adapter{}
}

type adapter struct{}

func (adapter) Describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "fbdialog",
		Description: "Any corpus in ParlAI's fbdialog format: numbered lines of text, labels, reward and candidates",
		License:     "that of the files given",
		Subsets:     "the file's name without its split, or --subset",
	}
}

func (adapter) NewParser(_ context.Context, m adapters.Match, _ adapters.Resources) (adapters.Parser, error) {
	task, err := fbformat.ReplyTask(m)
	if err != nil {
		return nil, err
	}
	if placeholder := m.Note; placeholder != "" {
		return nil, unified.Errorf(1, "answer-not-candidate", "the file seems to have no gold answers: "+
			"each label at its start is %.40q, which is not among the candidates", placeholder)
	}
	// The format does not give the language, so that is "undetermined".
	return parser{format: fbformat.Parser{Task: task, Locale: "und"}}, nil
}

func (adapter) WriteSource(out io.Writer, records iter.Seq[*unified.Record]) error {
	return tsv.WriteRecords(out, records, writeEpisode)
}
