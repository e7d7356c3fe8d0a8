package publish

import (
	"context"
	"errors"
	"iter"
	"path"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/table"
	"github.com/babizoo/babizoo/unified"
)

// Table is a staged file of rows that is being written.
type Table[T any] struct {
	file *Staging
	rows *table.Writer[T]
}

// BeginTable starts the file of an entry, whose extension says whether it is Parquet or JSONL. The unused
// fields of T get no column. The caller should defer Abort.
func BeginTable[T any](ctx context.Context, f *Folder, entry corpus.File, unused ...string) (*Table[T], error) {
	file, err := f.Begin(ctx, entry)
	if err != nil {
		return nil, err
	}
	format := strings.TrimPrefix(path.Ext(entry.Path), ".")
	return &Table[T]{file: file, rows: table.NewWriter[T](file, format, unused...)}, nil
}

// Write adds a row, and keeps no reference to it.
func (t *Table[T]) Write(row *T) error { return blameLongRow(t.rows.Write(row)) }

// Encode is table.Encode with the errors of a Table's Write.
func Encode[T any](rows iter.Seq[*T], format string, unused ...string) (*table.Batch, error) {
	batch, err := table.Encode(rows, format, unused...)
	return batch, blameLongRow(err)
}

// WriteBatch adds the rows that Encode has encoded.
func (t *Table[T]) WriteBatch(b *table.Batch) error { return t.rows.WriteBatch(b) }

func blameLongRow(err error) error {
	if errors.Is(err, table.ErrRowTooLong) {
		return unified.Errorf(0, "limit", "%v; write Parquet, which has no such limit", table.ErrRowTooLong)
	}
	return err
}

// Close finishes the file, and returns its entry with the rows, the size and the checksum.
func (t *Table[T]) Close() (corpus.File, error) {
	if err := t.rows.Close(); err != nil {
		return corpus.File{}, err
	}
	return t.file.Finish(t.rows.Rows())
}

// Abort discards the file, unless it is closed.
func (t *Table[T]) Abort() { t.file.Abort() }
