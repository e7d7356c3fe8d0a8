// Package wikimovies reads WikiMovies: its questions, their categories, and its sources of knowledge.
//
// Each line is a record of a question and the names that answer it:
//
//	1 who acted in Night Orchard?<tab>Tomas Reyk, Mira Halden
//
// A name can hold a comma itself, so an answer is divided with the help of the dataset's entity list.
package wikimovies

import (
	"context"
	"io"
	"iter"
	"slices"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/internal/movies"
	"github.com/babizoo/babizoo/adapters/internal/tsv"
	"github.com/babizoo/babizoo/unified"
)

const dataset = "wikimovies"

// New returns the adapter of the dataset "wikimovies".
func New() adapters.Adapter {
	return adapter{}
}

type adapter struct{}

func (adapter) Describe() adapters.Descriptor {
	const checksum = "ed062b49922b602ebee6073f58951bf38c4772a8b53d46682f3ff80ed57de948"
	return adapters.Descriptor{
		Name:        dataset,
		Description: "WikiMovies: questions about films, built on OMDb and MovieLens, with three sources of knowledge",
		License:     "CC BY 3.0",
		Citation: "Miller, Fisch, Dodge, Karimi, Bordes and Weston. Key-Value Memory Networks for Directly " +
			"Reading Documents. arXiv:1606.03126",
		Subsets: "wiki_entities, full",
		Archives: []adapters.Archive{{
			File: "wikimovies.tar.gz",
			Mirrors: []adapters.Mirror{
				{URL: "http://parl.ai/downloads/wikimovies/wikimovies.tar.gz", SHA256: checksum},
				{URL: "http://www.thespermwhale.com/jaseweston/babi/movieqa.tar.gz", SHA256: checksum},
			},
		}},
		Counts: []adapters.Count{
			{Subset: "wiki_entities", Split: "train", N: 96_185},
			{Subset: "wiki_entities", Split: "validation", N: 10_000},
			{Subset: "wiki_entities", Split: "test", N: 9952},
			{Subset: "full", Split: "train", N: 196_453},
			{Subset: "full", Split: "validation", N: 10_000},
			{Subset: "full", Split: "test", N: 10_000},
		},
	}
}

func (adapter) Needs(m adapters.Match) []adapters.Need {
	if m.Shape != adapters.Records {
		return movies.ResourceNeeds(m)
	}
	needs := movies.NeedKnowledge(m.Settings, kbResource(m.Subset))
	return append(needs, movies.NeedEntities(), needCategories(m))
}

func (adapter) NewParser(_ context.Context, m adapters.Match, resources adapters.Resources) (adapters.Parser, error) {
	if m.Shape != adapters.Records {
		return movies.ResourceParser(m, resources)
	}

	questions, err := movies.NewQuestionParser(m.Settings, resources)
	if err != nil {
		return nil, err
	}
	categories, err := loadCategories(resources[roleCategories])
	if err != nil {
		return nil, err
	}
	return parser{questions: questions, categories: categories}, nil
}

// parser reads questions, and gives each its categories as intents.
type parser struct {
	questions  *movies.QuestionParser
	categories map[exchange][]string
}

func (p parser) Parse(block adapters.Block, sink adapters.Sink) error {
	if err := p.questions.Parse(block, sink); err != nil {
		return err
	}
	// A question can come twice, and each record must have a list of its own.
	question := &sink.Record().Dialog[0]
	question.ActiveIntents = slices.Clone(p.categories[exchangeOf(block.Lines[0])])
	return nil
}

func (adapter) WriteSource(out io.Writer, records iter.Seq[*unified.Record]) error {
	return tsv.WriteRecords(out, records, writeQuestion)
}

func writeQuestion(w *tsv.Writer, record *unified.Record) {
	for question, answer := range tsv.Exchanges(record) {
		if answer != nil {
			w.NumberedLine(question.Utterance, answer.Utterance)
		}
	}
}
