package export

import (
	"context"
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

// Source writes each file back in the format that it was read from.
type Source struct{ Adapters []adapters.Adapter }

// writer finds an adapter that writes the record's format: that of its dataset, or else any.
func (f Source) writer(r *unified.Record) (found adapters.SourceWriter) {
	for _, adapter := range f.Adapters {
		writer, writes := adapter.(adapters.SourceWriter)
		d := adapter.Describe()
		if writes && r.Source != nil && slices.Contains(append(d.Formats, d.Name), r.Source.Format) && (found == nil || d.Name == r.Dataset) {
			found = writer
		}
	}
	return found
}

// Refuses implements Format.
func (f Source) Refuses(_ corpus.File, r *unified.Record) string {
	if f.writer(r) == nil {
		return "no adapter here writes its format"
	}
	return ""
}

// Write implements Format. A file can span shards, and a shard of imported records can span files.
func (f Source) Write(_ context.Context, s *Subset) error {
	next, stop := iter.Pull2(s.Records(s.Shards...))
	defer stop()
	taken := map[string]bool{}
	r, readErr, _ := next()
	for r != nil {
		first, writer := r, f.writer(r)
		if writer == nil {
			return fault.Usagef("no adapter here writes the source format of %s", r.ID)
		}
		name := first.Source.File
		if strings.ContainsAny(name, `/\:`) || name[0] == '.' || strings.ContainsFunc(name, unicode.IsControl) {
			name = filename.Safe(name) // an imported record can claim any source
		}
		for taken[name] { // files of two splits can share a name, if their folders told them apart
			name = filename.Safe(first.Split) + "-" + name
		}
		taken[name] = true
		var rows int64
		sameFile := func(yield func(*unified.Record) bool) {
			for ; r != nil && r.Split == first.Split && r.Source != nil &&
				r.Source.File == first.Source.File && r.Source.Format == first.Source.Format; r, readErr, _ = next() {
				if rows++; !yield(r) {
					return
				}
			}
		}
		file := entry(s.Shards[0], corpus.KindSource, path.Join(s.Shards[0].Dataset, s.Shards[0].Subset, name))
		file.Split = first.Split
		err := s.Put(file, func(out io.Writer) (int64, error) {
			err := writer.WriteSource(out, sameFile)
			return rows, err
		})
		if err != nil {
			return err
		}
	}
	return readErr
}
