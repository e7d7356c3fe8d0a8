// Package adapterkit helps to write an adapter. The built-in adapters use it, and an adapter is free not to.
//
// To recognize a file by its name, use [FileStem] and [FolderName]. To recognize it by its content, take a [Sample]
// of its lines and ask whether they [Mostly] fit the format.
//
// To parse a block, fill its record through a [Builder]. [EachLine] reports all the faulty lines of a block at once,
// and [IndexWord] and [Span] place an answer or a slot's value in a text.
//
// An [adapters.RecordReader] streams its file through [JSONItems], [Lines] or [CSVRows], which number the lines and
// keep to the size limits. A [Value] reads JSON of a known shape, places its faults, and makes what is left of it the
// record's extra. An [Object] does less, for JSON whose shape the adapter has to find out.
//
// The folder examples/riddles holds a whole adapter, in a program that runs the babizoo command with it.
package adapterkit

import (
	"context"
	"errors"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/unified"
)

// EachLine calls read for every line and joins the errors. It goes on after a faulty line, so that one run of
// "babizoo validate" reports them all.
func EachLine(lines []adapters.Line, read func(adapters.Line) error) error {
	var errs []error
	for _, line := range lines {
		if err := read(line); err != nil {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// NoParser gives an [adapters.RecordReader] without resources the method NewParser, which it has no use for.
type NoParser struct{}

// NewParser is called only if a wrapper around the adapter has hidden ReadRecords, and its error says so.
func (NoParser) NewParser(_ context.Context, m adapters.Match, _ adapters.Resources) (adapters.Parser, error) {
	return nil, Usagef("the adapter of the format %s is a RecordReader; a wrapper around it must have ReadRecords too",
		m.Format)
}

// Usagef returns an error that blames the user's options and not the data. NewParser returns one when it cannot
// follow the Settings or the Subset that the user chose. The error matches pipeline.ErrUsage, and the command exits
// with status 2.
func Usagef(format string, args ...any) error {
	return fault.Usagef(format, args...)
}

// ReplyTasks returns a new list of the task families whose examples need no annotation, because the completion is
// the reply itself. They are the values of Settings.Task that a format of plain dialogs can follow.
func ReplyTasks() []unified.Task {
	return dialog.ReplyTasks()
}
