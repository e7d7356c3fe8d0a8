// Package fbdialog reads any corpus in ParlAI's general form of dialog file, such as a user's own or one that is
// derived from the bAbI family:
//
//	ID text<tab>labels<tab>reward<tab>candidates
//
// All but the text is optional. The items of a list are joined by |, and a newline is written as \n.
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

// Recognize is never sure, since the files of most other adapters fit this format too.
func (adapter) Recognize(_ string, head []byte) (adapters.Match, bool) {
	lines := adapterkit.Sample(head, adapters.Numbered)
	if len(lines) == 0 {
		return adapters.Match{}, false
	}

	hasLabels := slices.ContainsFunc(lines, func(line adapters.Line) bool { return line.Field(1) != "" })
	if hasLabels && lines[0].ID == 1 && adapterkit.Mostly(lines, fbformat.Fits) {
		return adapters.Match{Certainty: adapters.Possible}, true
	}
	return adapters.Match{Certainty: adapters.OnRequest}, true
}

func (adapter) NewParser(_ context.Context, m adapters.Match, _ adapters.Resources) (adapters.Parser, error) {
	task := cmp.Or(m.Settings.Task, unified.TaskDCRG)
	if possible := adapterkit.ReplyTasks(); !slices.Contains(possible, task) {
		return nil, adapterkit.Usagef(
			"--as-task %s needs annotations that fbdialog files do not have; they can be read as %v", task, possible)
	}
	// The format does not give the language, so that is "undetermined".
	return fbformat.Parser{Task: task, Locale: "und"}, nil
}

func (adapter) WriteSource(out io.Writer, records iter.Seq[*unified.Record]) error {
	return tsv.WriteRecords(out, records, fbformat.WriteEpisode)
}
