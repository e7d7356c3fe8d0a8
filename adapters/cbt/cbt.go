// Package cbt reads the Children's Book Test: its questions, and the books that they are cut from.
package cbt

import (
	"bytes"
	"cmp"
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

// New returns the adapter of the dataset "cbt".
func New() adapters.Adapter { return adapter{} }

type adapter struct{}

func (adapter) Describe() adapters.Descriptor {
	const sum = "932df0cadc1337b2a12b4c696b1041c1d1c6d4b6bd319874c6288f02e4a61e92"
	d := adapters.Descriptor{
		Name:        "cbt",
		Description: "The Children's Book Test: choose the word that was removed from a book's sentence",
		License:     "GNU FDL 1.2 or later",
		Citation: "Hill, Bordes, Chopra and Weston. The Goldilocks Principle: Reading Children's Books with " +
			"Explicit Memory Representations. arXiv:1511.02301",
		Subsets: "NE, CN, V, P",
		Archives: []adapters.Archive{{File: "cbt.tar.gz", Mirrors: []adapters.Mirror{
			{URL: "http://parl.ai/downloads/cbt/cbt.tar.gz", SHA256: sum},
			{URL: "http://www.thespermwhale.com/jaseweston/babi/CBTest.tgz", SHA256: sum},
		}}},
	}
	// The train counts are those of the archive's stats folder; its README has wrong ones.
	train := []int{108_719, 120_769, 105_825, 334_030}
	for i, subset := range strings.Split(d.Subsets, ", ") {
		d.Counts = append(d.Counts, adapters.Count{Subset: subset, Split: "train", N: train[i]},
			adapters.Count{Subset: subset, Split: "validation", N: 2000}, adapters.Count{Subset: subset, Split: "test", N: 2500})
	}
	return d
}

var (
	questionsName = regexp.MustCompile(`^cbt(?:est)?[-_](ne|cn|v|p)(?:[-_]|$)`)
	booksName     = regexp.MustCompile(`^cbt[-_](?:train|valid|test)$`)
)

func (adapter) Recognize(path string, head []byte) (adapters.Match, bool) {
	stem := filename.Stem(path)
	if name := questionsName.FindStringSubmatch(stem); name != nil {
		m := adapters.Match{Subset: strings.ToUpper(name[1])}
		if isBooks(head) {
			m.Layout = adapters.Books // so that the parser gets to say what is wrong
		}
		return m, true
	}
	lines := scan.Sample(head, adapters.Numbered)
	if slices.ContainsFunc(lines, func(line adapters.Line) bool {
		return line.ID == queryID && line.Width() == 4 && strings.Contains(line.Fields[0], blank)
	}) {
		return adapters.Match{Certainty: adapters.ByContent}, true
	}
	if named := booksName.MatchString(stem); named || isBooks(head) {
		m := adapters.Match{Layout: adapters.Books, Shape: adapters.Documents}
		m.Resource = "books/" + cmp.Or(filename.Split(stem), filename.Subset(path, false))
		if !named {
			m.Certainty = adapters.ByContent
		}
		return m, true
	}
	return adapters.Match{Certainty: adapters.OnRequest}, len(lines) > 0
}

func isBooks(head []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(head), []byte(scan.BookTitle)) }

func (adapter) NewParser(_ context.Context, m adapters.Match, _ adapters.Resources) (adapters.Parser, error) {
	switch {
	case m.Shape == adapters.Documents:
		return adapters.ParserFunc(readBook), nil
	case m.Layout == adapters.Books:
		return nil, unified.Errorf(1, "wrong-content", "this is CBT's book text, not its questions: "+
			"name it cbt_%s.txt to keep it as a resource", m.Split)
	}
	return adapters.ParserFunc(readQuestion), nil
}

func readBook(book adapters.Block, sink adapters.Sink) error {
	title, ok := strings.CutPrefix(book.Lines[0].Text, scan.BookTitle)
	if !ok {
		return unified.Errorf(book.Lines[0].Number, "wrong-content", "there is text before the first %s line", scan.BookTitle)
	}
	sentences := make([]string, len(book.Lines)-1)
	for i, line := range book.Lines[1:] {
		sentences[i] = line.Text
	}
	sink.Document(unified.Document{Title: strings.TrimLeft(title, " :"), Sentences: sentences})
	return nil
}

func (adapter) WriteSource(out io.Writer, records iter.Seq[*unified.Record]) error {
	return adapterkit.Write(out, records, func(text *adapterkit.Text, r *unified.Record) {
		if r.Knowledge != nil && r.Knowledge.Text != nil {
			for sentence := range strings.SplitSeq(*r.Knowledge.Text, "\n") {
				text.Line(sentence)
			}
		}
		for query, answer := range adapterkit.Exchanges(r) {
			if answer != nil {
				text.Line(query.Utterance, answer.Utterance, "", strings.Join(answer.Candidates, "|"))
			}
		}
		text.Bare()
	})
}
