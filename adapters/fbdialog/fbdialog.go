// Package fbdialog reads any corpus in ParlAI's general form of dialog file: users' own, and those
// derived from the bAbI family.
package fbdialog

import (
	"cmp"
	"context"
	"io"
	"iter"
	"slices"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/fbformat"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/unified"
)

// New returns the adapter of the dataset "fbdialog".
func New() adapters.Adapter { return adapter{} }

type adapter struct{}

func (adapter) Describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "fbdialog",
		Description: "Any corpus in ParlAI's fbdialog format: numbered lines of text, labels, reward and candidates",
		License:     "that of the files given",
		Subsets:     "the file's name without its split, or --subset",
	}
}

func (adapter) Recognize(_ string, head []byte) (adapters.Match, bool) {
	lines := scan.Sample(head, adapters.Numbered)
	m := adapters.Match{Certainty: adapters.OnRequest}
	if scan.Mostly(lines, fbformat.Fits) && lines[0].ID == 1 &&
		slices.ContainsFunc(lines, func(line adapters.Line) bool { return line.Field(1) != "" }) {
		m.Certainty = adapters.Possible
	}
	return m, len(lines) > 0
}

func (adapter) NewParser(_ context.Context, m adapters.Match, _ adapters.Resources) (adapters.Parser, error) {
	task := cmp.Or(m.Settings.Task, unified.TaskDCRG)
	if !slices.Contains(dialog.ReplyTasks(), task) {
		return nil, fault.Usagef("--as-task %s needs annotations that fbdialog files do not have; they can be read as %v", task, dialog.ReplyTasks())
	}
	return adapters.ParserFunc(func(b adapters.Block, sink adapters.Sink) error {
		if err := fbformat.Read(b, sink, task); err != nil {
			return err
		}
		adapterkit.Finish(sink.Record(), "und") // the format does not tell the language
		return nil
	}), nil
}

func (adapter) WriteSource(out io.Writer, records iter.Seq[*unified.Record]) error {
	return fbformat.Write(out, records)
}
