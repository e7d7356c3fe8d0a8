// Package table writes rows as Parquet or JSONL, and reads them back from Parquet. A row is any struct that package
// shape can describe. It also turns the Parquet files of other programs, whatever their schema, into JSONL.
//
// Parquet stores each leaf of a row's tree as a column, and the nesting as two numbers beside every value and every
// null. The definition level counts how many of the optional fields and lists on the way to the leaf are there: a
// null has a lower one than a value. The repetition level says which of the enclosing lists begins a new item at
// this place, and is 0 at the start of a row. For a required list of strings:
//
//	row          value  definition  repetition
//	["a", "b"]   a      1           0
//	             b      1           1
//	[]           none   0           0
package table

import (
	"bufio"
	"bytes"
	"fmt"
	"io"

	"github.com/babizoo/babizoo/internal/base/jsonio"
)

// The formats of a table. Each is also its file's extension.
const (
	Parquet = "parquet"
	JSONL   = "jsonl"
)

// ErrRowTooLong is the error for a row that is too long for a line of JSONL.
var ErrRowTooLong = fmt.Errorf("the row is longer, as JSON, than the limit of %d MiB", jsonio.MaxLineBytes>>20)

// Writer writes rows of type T in either format, and counts them. The same rows give the same bytes.
type Writer[T any] struct {
	write      func(*T) error
	writeBatch func(*Batch) error
	close      func() error
	rows       int64
}

// NewWriter returns a Writer to out, which it never closes. The unused fields of T, which must be empty in
// every row, get no Parquet column.
func NewWriter[T any](out io.Writer, format string, unused ...string) *Writer[T] {
	if format != JSONL {
		encoder := acquireEncoder[T](unused)
		return newParquetWriter[T](encoder, newContainer(out, encoder.schema)).asWriter()
	}

	buffer := bufio.NewWriter(out)
	encoder := jsonio.NewEncoder(&lineLimiter{out: buffer})
	return &Writer[T]{
		write: func(row *T) error { return encoder.Encode(row) },
		writeBatch: func(b *Batch) error {
			_, err := buffer.Write(b.lines.Bytes())
			return err
		},
		close: buffer.Flush,
	}
}

// lineLimiter refuses a line that could not be read again. A newline can only be the last byte of a write, since JSON
// has none within a row.
type lineLimiter struct {
	out    io.Writer
	length int // of the open line
}

func (l *lineLimiter) Write(p []byte) (int, error) {
	l.length += len(p)
	if l.length >= jsonio.MaxLineBytes {
		return 0, ErrRowTooLong
	}
	if bytes.HasSuffix(p, []byte("\n")) {
		l.length = 0
	}
	return l.out.Write(p)
}

// Write adds a row. The caller may change the row afterwards.
func (w *Writer[T]) Write(row *T) error {
	w.rows++
	return w.write(row)
}

// WriteBatch adds the rows of a batch. In Parquet they get row groups of their own.
func (w *Writer[T]) WriteBatch(b *Batch) error {
	w.rows += b.rows
	return w.writeBatch(b)
}

// Rows returns the number of rows written so far.
func (w *Writer[T]) Rows() int64 { return w.rows }

// Close writes what is buffered, and Parquet's footer.
func (w *Writer[T]) Close() error { return w.close() }
