// Package crosscheck reads a Parquet file with two independent libraries, Arrow and xitongsys/parquet-go, and
// compares what they find. It is separate from package table so that only its own importers link the second library.
package crosscheck

import (
	"errors"
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/xitongsys/parquet-go/reader"
	"github.com/xitongsys/parquet-go/source"

	"github.com/babizoo/babizoo/internal/base/table/internal/arrowfile"
)

var errDisagree = errors.New("the two readers disagree")

// Compare reads a file with both libraries, and returns an error unless they agree on every level and value.
//
// It is for files that package table wrote, with any columns. On the version 2 data pages of other writers, the
// second library can panic or find no rows.
func Compare(in io.ReaderAt, size int64) error {
	return arrowfile.Guard(func() error { return compareFile(in, size) })
}

func compareFile(in io.ReaderAt, size int64) error {
	first, err := arrowfile.Open(in, size)
	if err != nil {
		return err
	}
	const goroutines = 1
	second, err := reader.NewParquetColumnReader(readOnlyFile{io.NewSectionReader(in, 0, size)}, goroutines)
	if err != nil {
		return err
	}
	if second.GetNumRows() != first.NumRows() {
		return fmt.Errorf("the two readers count %d and %d rows", first.NumRows(), second.GetNumRows())
	}

	columns := first.MetaData().Schema
	for column := range columns.NumColumns() {
		for group := range first.NumRowGroups() {
			if err := compareChunk(first.RowGroup(group), second, column); err != nil {
				return fmt.Errorf("the column %s: %w", columns.Column(column).Path(), err)
			}
		}
		clear(second.ColumnBuffers) // or it keeps the buffers of every column that it has read
	}
	return nil
}

// compareChunk compares one column of one row group. The second reader continues where its last read of that
// column ended, so the row groups must be compared in order.
func compareChunk(group *file.RowGroupReader, second *reader.ParquetReader, column int) error {
	var want arrowfile.Column
	if err := want.Decode(group, column); err != nil {
		return err
	}
	values, reps, defs, err := second.ReadColumnByIndex(int64(column), group.NumRows())
	if err != nil {
		return err
	}
	if len(defs) != len(want.Defs) {
		return errDisagree
	}

	next := 0 // the index in Arrow's values, which leave out the nulls
	for i := range defs {
		if defs[i] != int32(want.Defs[i]) || reps[i] != int32(want.Reps[i]) {
			return errDisagree
		}
		if values[i] == nil {
			continue
		}
		if !hasValue(&want, next, values[i]) {
			return errDisagree
		}
		next++
	}
	if next != len(want.Texts)+len(want.Ints)+len(want.Floats) {
		return errDisagree
	}
	return nil
}

// hasValue reports whether the column's value at index equals value.
func hasValue(column *arrowfile.Column, index int, value any) bool {
	switch value := value.(type) {
	case string:
		return value == column.Texts[index]
	case int64:
		return value == column.Ints[index]
	case float64:
		return value == column.Floats[index]
	default:
		return false
	}
}

// readOnlyFile adapts a reader to the second library's source.ParquetFile.
type readOnlyFile struct{ *io.SectionReader }

// Open returns the same file with a read position of its own. The library calls it once for each column.
func (f readOnlyFile) Open(string) (source.ParquetFile, error) {
	return readOnlyFile{io.NewSectionReader(f.Outer())}, nil
}

func (readOnlyFile) Create(string) (source.ParquetFile, error) { return nil, errors.ErrUnsupported }
func (readOnlyFile) Write([]byte) (int, error)                 { return 0, errors.ErrUnsupported }
func (readOnlyFile) Close() error                              { return nil }
