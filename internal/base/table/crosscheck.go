package table

import (
	"errors"
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/xitongsys/parquet-go/reader"
	"github.com/xitongsys/parquet-go/source"
)

// CrossCheck reads a file with Arrow and with an independent library, and compares every level and value.
// It is for our own files: on other writers' V2 pages, that library can panic or find no rows.
func CrossCheck(in io.ReaderAt, size int64) error {
	return guard(func() error {
		first, err := open(in, size)
		if err != nil {
			return err
		}
		second, err := reader.NewParquetColumnReader(section{io.NewSectionReader(in, 0, size)}, 1)
		if err != nil {
			return err
		}
		if second.GetNumRows() != first.NumRows() {
			return fmt.Errorf("the two readers count %d and %d rows", first.NumRows(), second.GetNumRows())
		}
		for column := range first.MetaData().Schema.NumColumns() {
			for g := range first.NumRowGroups() {
				if err := compare(first.RowGroup(g), second, column); err != nil {
					return fmt.Errorf("the column %s: %w", first.MetaData().Schema.Column(column).Path(), err)
				}
			}
			clear(second.ColumnBuffers)
		}
		return nil
	})
}

func compare(group *file.RowGroupReader, second *reader.ParquetReader, column int) error {
	n := node{column: column}
	if err := n.decode(group); err != nil {
		return err
	}
	values, reps, defs, err := second.ReadColumnByIndex(int64(column), group.NumRows())
	if err != nil {
		return err
	}
	same, next := len(defs) == len(n.defs), 0
	for i := 0; same && i < len(defs); i++ {
		same = defs[i] == int32(n.defs[i]) && reps[i] == int32(n.reps[i])
		switch value := values[i].(type) {
		case nil:
			continue
		case string:
			same = same && value == string(n.texts[next])
		case int64:
			same = same && value == n.ints[next]
		case float64:
			same = same && value == n.floats[next]
		}
		next++
	}
	if !same || next != len(n.texts)+len(n.ints)+len(n.floats) {
		return errors.New("the two readers disagree")
	}
	return nil
}

// section is a read-only file as the second library wants it.
type section struct{ *io.SectionReader }

func (s section) Open(string) (source.ParquetFile, error) {
	return section{io.NewSectionReader(s.Outer())}, nil
}
func (section) Create(string) (source.ParquetFile, error) { return nil, errors.ErrUnsupported }
func (section) Write([]byte) (int, error)                 { return 0, errors.ErrUnsupported }
func (section) Close() error                              { return nil }
