package table

import (
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/babizoo/babizoo/internal/base/table/internal/arrowfile"
)

// InvalidTextError says that a column of text has a value which is not UTF-8. pyarrow cannot decode such a column.
type InvalidTextError struct {
	Column string
	// Row counts from 1.
	Row int64
}

func (e *InvalidTextError) Error() string {
	return fmt.Sprintf("the column %s has text that is not valid UTF-8", e.Column)
}

// CheckText decodes every text of a Parquet file that a Writer wrote, whatever the type of its rows.
func CheckText(in io.ReaderAt, size int64) error {
	return arrowfile.Guard(func() error {
		reader, err := arrowfile.Open(in, size)
		if err != nil {
			return err
		}
		var rowsBefore int64
		for index := range reader.NumRowGroups() {
			group := reader.RowGroup(index)
			if err := checkGroupText(group, rowsBefore); err != nil {
				return err
			}
			rowsBefore += group.NumRows()
		}
		return nil
	})
}

func checkGroupText(group *file.RowGroupReader, rowsBefore int64) error {
	var column arrowfile.Column
	for index := range group.NumColumns() {
		leaf := group.MetaData().Schema.Column(index)
		if leaf.PhysicalType() != parquet.Types.ByteArray {
			continue
		}
		column.Reset()
		if err := column.Decode(group, index); err != nil {
			return err
		}

		row := rowsBefore
		texts := column.Texts
		for i, def := range column.Defs {
			if column.Reps[i] == 0 {
				row++
			}
			if def < leaf.MaxDefinitionLevel() { // a null
				continue
			}
			if !utf8.ValidString(texts[0]) {
				return &InvalidTextError{Column: leaf.Path(), Row: row}
			}
			texts = texts[1:]
		}
	}
	return nil
}
