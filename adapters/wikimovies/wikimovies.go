// Package wikimovies reads WikiMovies: its questions, their categories, and its sources of knowledge.
package wikimovies

import (
	"context"
	"io"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/movies"
	"github.com/babizoo/babizoo/internal/base/filename"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/unified"
)

// New returns the adapter of the dataset "wikimovies".
func New() adapters.Adapter { return adapter{} }

type adapter struct{}

func (adapter) Describe() adapters.Descriptor {
	const sum = "ed062b49922b602ebee6073f58951bf38c4772a8b53d46682f3ff80ed57de948"
	return adapters.Descriptor{
		Name:        "wikimovies",
		Description: "WikiMovies: questions about films, built on OMDb and MovieLens, with three sources of knowledge",
		License:     "CC BY 3.0",
		Citation: "Miller, Fisch, Dodge, Karimi, Bordes and Weston. Key-Value Memory Networks for Directly " +
			"Reading Documents. arXiv:1606.03126",
		Subsets: "wiki_entities, full",
		Archives: []adapters.Archive{{File: "wikimovies.tar.gz", Mirrors: []adapters.Mirror{
			{URL: "http://parl.ai/downloads/wikimovies/wikimovies.tar.gz", SHA256: sum},
			{URL: "http://www.thespermwhale.com/jaseweston/babi/movieqa.tar.gz", SHA256: sum},
		}}},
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

// Names are matched with underscores for hyphens: the release itself has both.
var (
	questionsName = regexp.MustCompile(`^(wiki_entities|full)_qa(?:_([a-z]+_to_[a-z]+))?(?:_|$)`)
	kbName        = regexp.MustCompile(`^(wiki_entities|full)_kb$`)
	syntheticName = regexp.MustCompile(`^movie_statements_entities=(wiki_entities|full)_(.+)$`)
)

const roleCategories = "categories"

func categories(subset, split string) string { return subset + "/categories/" + split + "/" }

func (adapter) Recognize(file string, head []byte) (adapters.Match, bool) {
	if m, ok := recognizeName(file); ok {
		return m, true
	}
	lines := scan.Sample(head, adapters.Numbered)
	m := adapters.Match{Certainty: adapters.OnRequest}
	switch {
	case slices.ContainsFunc(lines, func(line adapters.Line) bool { return line.Width() == 2 && strings.Contains(line.Fields[0], " REV_") }):
		m = movies.Source(movies.IE, movies.IE)
		m.Certainty = adapters.ByContent
	case movies.LooksLikeKB(lines):
		m = movies.Source(movies.KB, movies.KB)
		m.Certainty = adapters.ByContent
	case movies.LooksLikeQuestions(lines):
		m.Certainty = adapters.Possible
	}
	return m, len(lines) > 0
}

func recognizeName(file string) (m adapters.Match, ok bool) {
	stem := strings.ReplaceAll(filename.Stem(file), "-", "_")
	if name := questionsName.FindStringSubmatch(stem); name != nil {
		m.Subset = name[1]
		if category := name[2]; category != "" { // repeats lines of the main file, so it holds no records
			m.Shape, m.Resource = adapters.List, categories(m.Subset, filename.Split(stem))+category
			m.Resource = path.Clean(m.Resource)
		}
		return m, true
	}
	if name := kbName.FindStringSubmatch(stem); name != nil {
		m = movies.Source(movies.KB, name[1]+"/kb")
		m.Subset = name[1]
		return m, true
	}
	if name := syntheticName.FindStringSubmatch(stem); name != nil {
		// Readers take key=value in a path for a partition column.
		m = movies.Source(movies.Wiki, name[1]+"/synthetic/"+filename.Safe(strings.ReplaceAll(name[2], "=", "-")))
		m.Subset = name[1]
		return m, true
	}
	switch stem {
	case "entities":
		return movies.Entities(), filename.Folder(file) != "movie_dialog_dataset"
	case "wiki":
		return movies.Source(movies.Wiki, movies.Wiki), true
	case "wiki_ie":
		return movies.Source(movies.IE, movies.IE), true
	case "wiki_urls":
		return adapters.Match{Resource: stem, Shape: adapters.List, Layout: adapters.Lines}, true
	}
	return m, false
}

func (adapter) Needs(m adapters.Match) []adapters.Need {
	if m.Shape != adapters.Records {
		return movies.ResourceNeeds(m)
	}
	return append(movies.NeedKnowledge(m.Settings, m.Subset+"/kb"), movies.NeedEntities(),
		adapters.Need{Role: roleCategories, Match: adapters.Match{Resource: categories(m.Subset, m.Split) + "*"}})
}

func (adapter) NewParser(_ context.Context, m adapters.Match, resources adapters.Resources) (adapters.Parser, error) {
	if m.Shape != adapters.Records {
		return movies.ResourceParser(m, resources)
	}
	questions, err := movies.NewQuestions(m, resources)
	if err != nil {
		return nil, err
	}
	intents, err := loadCategories(resources[roleCategories])
	return adapters.ParserFunc(func(b adapters.Block, sink adapters.Sink) error {
		if err := questions.Parse(b, sink); err != nil {
			return err
		}
		sink.Record().Dialog[0].ActiveIntents = intents[keyOf(b.Lines[0])]
		return nil
	}), err
}

// key is a question and its answer.
type key [2]string

func keyOf(line adapters.Line) key { return key{line.Field(0), line.Field(1)} }

func loadCategories(files []adapters.Resource) (map[key][]string, error) {
	intents := map[key][]string{}
	for _, file := range files {
		category := path.Base(file.Name)
		for b, err := range file.Blocks {
			if err != nil {
				return nil, err
			}
			if question := keyOf(b.Lines[0]); !slices.Contains(intents[question], category) {
				intents[question] = append(intents[question], category)
			}
		}
	}
	return intents, nil
}

func (adapter) WriteSource(out io.Writer, records iter.Seq[*unified.Record]) error {
	return adapterkit.Write(out, records, func(text *adapterkit.Text, r *unified.Record) {
		for question, answer := range adapterkit.Exchanges(r) {
			if answer != nil {
				text.Line(question.Utterance, answer.Utterance)
			}
		}
	})
}
