package adaptertest

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"iter"
	"strings"
	"testing/fstest"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/tsv"
	"github.com/babizoo/babizoo/unified"
)

// quizSample has a file of questions, and a list of hints as a resource.
func quizSample() fs.FS {
	return fstest.MapFS{
		"quiz_train.txt": {Data: []byte("Who keeps the mill?\tIlse\nAnd the ferry?\tBram\n")},
		"hints.txt":      {Data: []byte("ask the miller\n")},
	}
}

// quiz is a correct adapter of lines with a question, a tab and the answer. Each field that is set gives it a flaw.
type quiz struct {
	// editDescriptor, editMatch and editRecord change the result of Describe, Recognize and Parse.
	editDescriptor func(*adapters.Descriptor)
	editMatch      func(path string, m *adapters.Match, ok *bool)
	editRecord     func(*unified.Record, adapters.Block)
	// onFault replaces the finding for a faulty line.
	onFault func() error
	// newParserError is the error of NewParser for a file that has lost its tabs.
	newParserError error
	// countsBlocks makes a parser put the number of blocks that it has seen into each record.
	countsBlocks bool
	// dropsAnswers makes WriteSource write the questions alone.
	dropsAnswers bool
}

func (q quiz) Describe() adapters.Descriptor {
	d := adapters.Descriptor{
		Name:        "quiz",
		Description: "Invented questions",
		License:     "MIT",
		Archives: []adapters.Archive{{
			File:    "quiz.tgz",
			Mirrors: []adapters.Mirror{{URL: "https://example.com/quiz.tgz", SHA256: strings.Repeat("0", 64)}},
		}},
		Counts: []adapters.Count{{Subset: "*", Split: "train", N: 2}},
	}
	if q.editDescriptor != nil {
		q.editDescriptor(&d)
	}
	return d
}

func (q quiz) Recognize(path string, head []byte) (adapters.Match, bool) {
	m := adapters.Match{Layout: adapters.Lines}
	stem := adapterkit.FileStem(path)
	ok := stem == "quiz_train" || stem == "hints"
	if stem == "hints" {
		m.Shape = adapters.List
		m.Resource = "hints"
	} else if !bytes.Contains(head, []byte("\t")) {
		m.Note = "no tabs"
	}

	if q.editMatch != nil {
		q.editMatch(path, &m, &ok)
	}
	return m, ok
}

func (q quiz) NewParser(_ context.Context, m adapters.Match, _ adapters.Resources) (adapters.Parser, error) {
	if m.Shape == adapters.List {
		return adapters.ParserFunc(tsv.ParseEntry), nil
	}
	if m.Note == "no tabs" && q.newParserError != nil {
		return nil, q.newParserError
	}
	return &quizParser{quiz: q}, nil
}

func (q quiz) WriteSource(out io.Writer, records iter.Seq[*unified.Record]) error {
	return tsv.WriteRecords(out, records, func(w *tsv.Writer, record *unified.Record) {
		if q.dropsAnswers {
			w.Line(record.Dialog[0].Utterance)
			return
		}
		w.Line(record.Dialog[0].Utterance, record.Dialog[1].Utterance)
	})
}

type quizParser struct {
	quiz
	blocks int
}

func (p *quizParser) Parse(block adapters.Block, sink adapters.Sink) error {
	line := block.Lines[0]
	if err := tsv.RequirePair(line, "question", "answer"); err != nil {
		if p.onFault != nil {
			return p.onFault()
		}
		return err
	}

	record := sink.Record()
	dialog := adapterkit.NewBuilder(record)
	dialog.Add(unified.User, line.Fields[0], 0)
	reply := dialog.Add(unified.System, line.Fields[1], 0)
	dialog.SetAnswers(reply, unified.TaskQA, line.Fields[1])
	dialog.Finish("en")

	p.blocks++
	if p.countsBlocks {
		reply.LineID = p.blocks
	}
	if p.editRecord != nil {
		p.editRecord(record, block)
	}
	return nil
}
