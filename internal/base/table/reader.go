package table

import (
	"fmt"
	"io"
	"iter"
	"unsafe"

	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/babizoo/babizoo/internal/base/shape"
	"github.com/babizoo/babizoo/internal/base/table/internal/arrowfile"
)

// Read yields the rows of a Parquet file that a Writer wrote, and holds one row group in memory at a time. Each row
// is the caller's to keep. An error ends the sequence.
//
// Columns are matched with the fields of T by their paths. So the file may have been written before T gained some
// optional fields, at any depth, and these are absent in every row. It is an error if the file lacks a required
// field, or has a column that T lacks, that is of another type, or that is among the unused fields.
func Read[T any](in io.ReaderAt, size int64, unused ...string) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		if err := yieldRows(in, size, unused, yield); err != nil {
			yield(nil, err)
		}
	}
}

// yieldRows yields rows until they end or yield returns false. It never yields inside arrowfile.Guard, which would
// blame the file for a panic of the caller's.
func yieldRows[T any](in io.ReaderAt, size int64, unused []string, yield func(*T, error) bool) error {
	reader, err := openRows(in, size, shape.Of[T]().Without(unused...))
	if err != nil {
		return err
	}

	var total int64
	for group := range reader.file.NumRowGroups() {
		rows, err := reader.loadRowGroup(group)
		if err != nil {
			return err
		}
		for range rows {
			row := new(T)
			if err := reader.readRow(unsafe.Pointer(row)); err != nil {
				return err
			}
			if !yield(row, nil) {
				return nil
			}
		}
		total += rows
	}

	if total != reader.file.NumRows() {
		return fmt.Errorf("the Parquet file has %d rows, but its footer says %d", total, reader.file.NumRows())
	}
	return nil
}

// rowReader is an open file whose columns have been matched with a row's fields.
type rowReader struct {
	file *file.Reader
	root *storedNode
}

func openRows(in io.ReaderAt, size int64, row *shape.Node) (*rowReader, error) {
	r := new(rowReader)
	err := arrowfile.Guard(func() (err error) {
		r.file, err = arrowfile.Open(in, size)
		if err != nil {
			return err
		}
		r.root, err = matchSchema(row, r.file.MetaData().Schema)
		return err
	})
	return r, err
}

// loadRowGroup decodes a row group in place of the last one, and returns its number of rows.
func (r *rowReader) loadRowGroup(index int) (rows int64, err error) {
	r.root.reset()
	err = arrowfile.Guard(func() error {
		group := r.file.RowGroup(index)
		rows = group.NumRows()
		return r.root.load(group)
	})
	return rows, err
}

// readRow stores the row group's next row in the zero row at p.
func (r *rowReader) readRow(p unsafe.Pointer) error {
	return arrowfile.Guard(func() error {
		r.root.read(p)
		return nil
	})
}
