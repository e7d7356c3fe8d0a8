// Package dialogbabi reads the six dialog bAbI tasks, with their candidates and knowledge bases.
package dialogbabi

import (
	"context"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/internal/base/filename"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/unified"
)

// New returns the adapter of the dataset "dialog_babi".
func New() adapters.Adapter { return adapter{} }

type adapter struct{}

func (adapter) Describe() adapters.Descriptor {
	const sum = "bb36155ccd41eac91f806446c5728ee90374e5596156a9f7c1b86f8342cfc383"
	return adapters.Descriptor{
		Name:        "dialog_babi",
		Description: "dialog bAbI: restaurant bookings with API calls and their results; task 6 derives from DSTC2",
		License:     "CC BY 3.0",
		Citation:    "Bordes, Boureau and Weston. Learning End-to-End Goal-Oriented Dialog. arXiv:1605.07683",
		Subsets:     "task1 to task6",
		Archives: []adapters.Archive{{File: "dialog_babi.tar.gz", Mirrors: []adapters.Mirror{
			{URL: "https://dl.fbaipublicfiles.com/parlai/dialog_babi/dialog_babi.tar.gz", SHA256: sum},
			{URL: "http://parl.ai/downloads/dialog_babi/dialog_babi.tar.gz", SHA256: sum},
		}}},
		Counts: []adapters.Count{
			{Subset: "task[1-5]", Split: "train", N: 1000},
			{Subset: "task[1-5]", Split: "validation", N: 1000},
			{Subset: "task[1-5]", Split: "test", N: 1000},
			{Subset: "task[1-5]", Split: "test_oov", N: 1000},
			{Subset: "task6", Split: "train", N: 1618},
			{Subset: "task6", Split: "validation", N: 500},
			{Subset: "task6", Split: "test", N: 1117},
		},
	}
}

// Names are matched with underscores for hyphens, as renamed copies have them.
var (
	dialogsName  = regexp.MustCompile(`^(?:dialog_babi_(task[1-6])(?:_|$)|(?:babi_)?(task1|task2)_api|(?:babi_)?(task[3-6])_(?:options|phone|full|dstc))`)
	resourceName = regexp.MustCompile(`^(?:dialog_babi_|babi_|(?:dialog_babi_)?((?:task6_)?dstc2_))(candidates|kb)(?:_all)?$`)
)

func (adapter) Recognize(path string, head []byte) (adapters.Match, bool) {
	stem := strings.ReplaceAll(filename.Stem(path), "-", "_")
	if name := resourceName.FindStringSubmatch(stem); name != nil {
		return resource(name[2], name[1] != ""), true
	}
	if name := dialogsName.FindStringSubmatch(stem); name != nil {
		return adapters.Match{Subset: name[1] + name[2] + name[3]}, true
	}
	return recognizeContent(scan.Sample(head, adapters.Numbered))
}

func resource(name string, task6 bool) adapters.Match {
	m := adapters.Match{Resource: name, Shape: adapters.List}
	if name == "kb" {
		m.Shape = adapters.Triples
	}
	if task6 {
		m.Subset, m.Resource = "task6", "task6/"+name
	}
	return m
}

func recognizeContent(lines []adapters.Line) (adapters.Match, bool) {
	has := func(text string) bool {
		return slices.ContainsFunc(lines, func(line adapters.Line) bool { return strings.Contains(line.Text, text) })
	}
	isFact := func(line adapters.Line) bool { _, ok := readFact(line.Text); return ok }
	// One line that we cannot read marks a derived corpus, which the general adapter takes.
	misfit := func(line adapters.Line) bool {
		if line.Width() == 1 {
			return line.Text != noResult && !isFact(line)
		}
		_, err := readCall(line)
		return line.Width() != 2 || err != nil
	}
	var m adapters.Match
	switch task6 := has("_post_code"); {
	case scan.Mostly(lines, func(line adapters.Line) bool { return line.ID == 1 && isFact(line) }):
		m = resource("kb", task6)
	case has(apiCall) && !has("\t") && scan.Mostly(lines, func(line adapters.Line) bool { return line.ID == 1 }):
		m = resource("candidates", task6)
	case !has(apiCall) && !has(" R_") || slices.ContainsFunc(lines, misfit):
		return adapters.Match{Certainty: adapters.OnRequest}, len(lines) > 0
	}
	m.Certainty = adapters.ByContent
	return m, true
}

func (adapter) Needs(m adapters.Match) []adapters.Need {
	if m.Shape != adapters.Records {
		return nil
	}
	task6 := m.Subset == "task6"
	return []adapters.Need{
		{Role: "candidates", Match: resource("candidates", task6), Missing: "there is no candidate list among the " +
			"inputs, so the corpus has no replies to rank; add the dataset's candidates file if you need them"},
		{Role: "kb", Match: resource("kb", task6)},
	}
}

func (adapter) NewParser(_ context.Context, m adapters.Match, _ adapters.Resources) (adapters.Parser, error) {
	switch m.Shape {
	case adapters.List:
		return adapters.ParserFunc(adapterkit.List), nil
	case adapters.Triples:
		return adapters.ParserFunc(readKB), nil
	}
	return adapters.ParserFunc(readDialog), nil
}

func (adapter) WriteSource(out io.Writer, records iter.Seq[*unified.Record]) error {
	return adapterkit.Write(out, records, func(text *adapterkit.Text, r *unified.Record) {
		for turn, reply := range adapterkit.Exchanges(r) {
			if reply != nil {
				text.Line(turn.Utterance, reply.Utterance)
				continue
			}
			for result := range strings.SplitSeq(turn.Utterance, "\n") {
				text.Line(result)
			}
		}
		text.Bare()
	})
}
