package export

import (
	"context"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/unified"
)

// This file calls an adapter's WriteSource, and checks that it keeps to its contract. Adapters come from other
// programs too, and a mistake in one must not lead to a file that looks complete and is not.

// writeSourceFile has the adapter write the file that starts at the cursor, and moves the cursor past it.
func writeSourceFile(ctx context.Context, s *Subset, entry corpus.File, adapter sourceAdapter, input *cursor) error {
	staged, err := s.folder.Begin(ctx, entry)
	if err != nil {
		return err
	}
	defer staged.Abort()

	out := &watchedWriter{out: staged}
	records := &fileRecords{input: input, origin: originOf(input.record)}
	bug, err := callWriteSource(adapter, out, records)

	// A failure to read or write comes first, since whatever else went wrong may only be its result.
	switch {
	case input.err != nil:
		return input.err
	case out.err != nil:
		return out.err
	case bug != "":
		// This is neither a finding nor a usage error: the data and the arguments are not at fault.
		return fmt.Errorf("cannot write %s, because of a bug of the adapter %q and not of the data: its WriteSource %s",
			entry.Path, adapter.Describe().Name, bug)
	case err != nil:
		return err
	}
	return s.finishFile(staged, records.count)
}

// callWriteSource returns how the adapter broke the contract of WriteSource, or else the adapter's own error.
func callWriteSource(adapter sourceAdapter, out *watchedWriter, records *fileRecords) (bug string, err error) {
	defer func() {
		if value := recover(); value != nil {
			bug = fmt.Sprintf("panicked: %v\n\n%s", value, debug.Stack())
		}
	}()
	err = adapter.WriteSource(out, records.all)

	switch {
	case records.repeated:
		// The adapter's error may only be the result of finding the second pass empty, so this comes first.
		return "ranged over the records more than once", nil
	case err != nil:
		return "", err
	case records.passes == 0:
		return "returned without ranging over the records", nil
	case !records.finished:
		// That includes leaving the loop at the last record, which may or may not have been written.
		return fmt.Sprintf("stopped at record %d of the file without returning an error", records.count), nil
	case out.bytes == 0:
		return "wrote nothing; if it uses a buffer, it must flush that", nil
	}
	return "", nil
}

// origin is what the records of one input file have in common.
type origin struct {
	split  string
	file   string
	format string
}

// originOf returns the record's origin, which is the zero value if the record has no source.
func originOf(r *unified.Record) origin {
	if r.Source == nil {
		return origin{}
	}
	return origin{split: r.Split, file: r.Source.File, format: r.Source.Format}
}

// fileRecords gives an adapter the records of one file, and notes how the adapter used them.
type fileRecords struct {
	input    *cursor
	origin   origin
	passes   int   // how often the adapter began to range over the records
	count    int64 // how many records the latest pass gave it
	finished bool  // whether a pass ran to the end of the file
	ranging  bool  // whether a pass is under way
	repeated bool  // whether it asked for a pass that could not be given
}

// all is the sequence that the adapter ranges over. The records are streamed, so there is only one pass. The
// exception is an adapter that looks at the first record and leaves its loop, say to choose a header: the cursor has
// not moved then, and it may start again once.
func (f *fileRecords) all(yield func(*unified.Record) bool) {
	onlyPeeked := f.passes == 1 && f.count == 1 && !f.finished && !f.ranging
	if f.passes > 0 && !onlyPeeked {
		f.repeated = true
		return
	}
	f.passes++
	f.count = 0
	f.ranging = true
	defer func() { f.ranging = false }()

	for f.input.record != nil && originOf(f.input.record) == f.origin {
		f.count++
		if !yield(f.input.record) {
			return
		}
		f.input.advance()
	}
	f.finished = true
}

// watchedWriter counts what an adapter writes, and keeps the first error in case the adapter ignores it.
type watchedWriter struct {
	out   io.Writer
	bytes int64
	err   error
}

// Write implements io.Writer.
func (w *watchedWriter) Write(p []byte) (int, error) {
	if w.err != nil {
		return 0, w.err
	}
	n, err := w.out.Write(p)
	w.bytes += int64(n)
	w.err = err
	return n, err
}
