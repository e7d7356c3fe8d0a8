// Package parlai reads ParlAI's text format, in which a line is one exchange:
//
//	text:Is the ferry running?<tab>labels:Yes.|It is.<tab>label_candidates:Yes.|It is.|No.<tab>episode_done:True
//
// The fields may stand in any order. A tab, a newline and a | within a value are written \t, \n and __PIPE__.
package parlai

import (
	"context"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/fbformat"
	"github.com/babizoo/babizoo/unified"
)

// New returns the adapter of the dataset "parlai".
func New() adapters.Adapter {
	return adapter{}
}

type adapter struct {
	adapterkit.NoParser
}

// Describe makes the adapter a fallback, since a program may have one of its own for this format.
func (adapter) Describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "parlai",
		Description: "Any corpus in ParlAI's text format: lines of fields such as text: and labels:",
		License:     "that of the files given",
		Subsets:     "the file's name without its split, or --subset",
		Fallback:    true,
	}
}

func (adapter) Recognize(_ string, head []byte) (adapters.Match, bool) {
	lines := adapterkit.Sample(head, adapters.Lines)
	m := adapters.Match{Layout: adapters.Lines, Certainty: adapters.OnRequest}

	// A file with a few faulty lines should be read, and be told of each.
	withText := countWith(lines, textKey)
	hasReplies := countWith(lines, labelsKey)+countWith(lines, evalLabelsKey) > 0
	hasTabs := slices.ContainsFunc(lines, func(line adapters.Line) bool { return line.Width() > 1 })
	if 2*withText >= len(lines) && hasReplies && hasTabs {
		m.Certainty = adapters.ByContent
	}
	return m, withText > 0
}

// countWith counts the lines that have a field of the given key.
func countWith(lines []adapters.Line, key string) int {
	hasKey := func(field string) bool { return strings.HasPrefix(field, key+":") }
	count := 0
	for _, line := range lines {
		if slices.ContainsFunc(line.Fields, hasKey) {
			count++
		}
	}
	return count
}

// ReadRecords implements adapters.RecordReader.
func (adapter) ReadRecords(
	_ context.Context, m adapters.Match, in adapters.Input, emit func(adapters.Item) error,
) error {
	task, err := fbformat.ReplyTask(m)
	if err != nil {
		return err
	}

	e := newEpisode(task)
	for line, err := range adapterkit.Lines(in.Text) {
		if err != nil {
			return err
		}
		isDone := e.add(line)
		if err := e.checkSize(); err != nil {
			return err
		}
		if !isDone {
			continue
		}
		if err := emit(e.item()); err != nil {
			return err
		}
		e = newEpisode(task)
	}

	if len(e.texts) == 0 {
		return nil
	}
	last := e.item()
	last.Warnings = []unified.Finding{unified.Warningf(e.firstLine, "cut-off",
		"no line of the last episode has episode_done:True, so all from here on is one record; is the file cut off?")}
	return emit(last)
}
