package export

import (
	"context"
	"fmt"
	"io"
	"iter"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/filename"
	"github.com/babizoo/babizoo/unified"
)

// Source writes each input file back in the format that it was read from.
type Source struct {
	// Adapters do the writing. Those that are not an adapters.SourceWriter are ignored.
	Adapters []adapters.Adapter
}

// sourceAdapter is an adapter that can write.
type sourceAdapter interface {
	adapters.Adapter
	adapters.SourceWriter
}

// Refuses implements Format.
func (f Source) Refuses(_ corpus.File, r *unified.Record) string {
	if f.findAdapter(r) == nil {
		return "no adapter here writes its format"
	}
	return ""
}

// findAdapter returns an adapter that writes the record's source format, or nil. It prefers the adapter of the
// record's dataset.
func (f Source) findAdapter(r *unified.Record) sourceAdapter {
	if r.Source == nil {
		return nil
	}
	var found sourceAdapter
	for _, adapter := range f.Adapters {
		writer, ok := adapter.(sourceAdapter)
		if !ok {
			continue
		}
		descriptor := adapter.Describe()
		writesFormat := descriptor.Name == r.Source.Format || slices.Contains(descriptor.Formats, r.Source.Format)
		if !writesFormat {
			continue
		}
		if found == nil || descriptor.Name == r.Dataset {
			found = writer
		}
	}
	return found
}

// Write implements Format. A file can span shards, and a shard of imported records can span files, so the subset
// is read as one stream, and a new file starts wherever the records' origin changes.
func (f Source) Write(ctx context.Context, s *Subset) error {
	next, stop := iter.Pull2(s.records(ctx, s.shards...))
	defer stop()
	input := &cursor{next: next}
	input.advance()

	taken := map[string]bool{}
	for input.record != nil {
		adapter := f.findAdapter(input.record)
		if adapter == nil {
			return fault.Usagef("no adapter here writes the source format of %s", input.record.ID)
		}
		name := sourceFileName(input.record, taken)
		taken[name] = true

		entry := s.entry(corpus.KindSource, input.record.Split, path.Join(s.dataset, s.name, name))
		if err := writeSourceFile(ctx, s, entry, adapter, input); err != nil {
			return err
		}
	}
	return input.err
}

// sourceFileName returns a name, not yet taken, for the file that starts with the record.
func sourceFileName(r *unified.Record, taken map[string]bool) string {
	// An imported record can claim any source, including a path that leads out of the folder.
	name := r.Source.File
	isPathOrHidden := strings.ContainsAny(name, `/\:`) || strings.HasPrefix(name, ".")
	if name == "" || isPathOrHidden || strings.ContainsFunc(name, unicode.IsControl) {
		name = filename.Safe(name)
	}
	// The files of two splits can have the same name, if they were in different folders.
	for taken[name] {
		name = filename.Safe(r.Split) + "-" + name
	}
	return name
}

// writeSourceFile has the adapter write the file that starts at the cursor, and moves the cursor past it. It fails
// unless the adapter took each of the file's records exactly once, and all that it wrote arrived.
func writeSourceFile(ctx context.Context, s *Subset, entry corpus.File, adapter sourceAdapter, input *cursor) error {
	staged, err := s.folder.Begin(ctx, entry)
	if err != nil {
		return err
	}
	defer staged.Abort()

	out := &stickyWriter{out: staged}
	records := &fileRecords{input: input, origin: originOf(input.record)}
	misuse, err := callWriteSource(adapter, out, records)
	switch {
	case misuse != "":
		// This is neither a finding nor a usage error: the data and the arguments are not at fault.
		return fmt.Errorf("cannot write %s: the adapter %s has a bug: its WriteSource %s",
			entry.Path, adapter.Describe().Name, misuse)
	case err != nil:
		return err
	case out.err != nil:
		return out.err
	}
	return s.finishFile(staged, records.count)
}

// callWriteSource returns how the adapter broke the contract of WriteSource, or else the adapter's own error.
func callWriteSource(adapter sourceAdapter, out io.Writer, records *fileRecords) (misuse string, err error) {
	defer func() {
		if value := recover(); value != nil {
			misuse = fmt.Sprintf("panicked: %v", value)
		}
	}()
	err = adapter.WriteSource(out, records.all)

	switch {
	case records.passes > 1:
		// An error may only be the result of finding the second pass empty, so this comes first.
		return "ranged over the records more than once", nil
	case err != nil:
		return "", err
	case records.passes == 0:
		return "returned without ranging over the records", nil
	case !records.finished:
		// That includes leaving the loop at the last record, which may or may not have been written.
		return fmt.Sprintf("stopped at record %d of the file without returning an error", records.count), nil
	}
	return "", nil
}

// cursor is a position in a stream of records.
type cursor struct {
	next   func() (*unified.Record, error, bool)
	record *unified.Record // nil at the end of the stream, and after an error
	err    error
}

func (c *cursor) advance() {
	c.record, c.err, _ = c.next()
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
	count    int64 // how many records it was given
	finished bool  // whether its loop ran to the end of the file
}

// all is the sequence that the adapter ranges over. The records are streamed, so only the first pass yields any.
func (f *fileRecords) all(yield func(*unified.Record) bool) {
	f.passes++
	if f.passes > 1 {
		return
	}
	for f.input.record != nil && originOf(f.input.record) == f.origin {
		f.count++
		if !yield(f.input.record) {
			return
		}
		f.input.advance()
	}
	f.finished = true
}

// stickyWriter keeps the first write error, so that a file is not published incomplete if an adapter ignores it.
type stickyWriter struct {
	out io.Writer
	err error
}

func (w *stickyWriter) Write(p []byte) (int, error) {
	if w.err != nil {
		return 0, w.err
	}
	n, err := w.out.Write(p)
	w.err = err
	return n, err
}
