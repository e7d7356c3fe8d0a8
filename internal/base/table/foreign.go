package table

import (
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/babizoo/babizoo/internal/base/table/internal/arrowfile"
)

// A foreign file is one that any program wrote, with any schema. We assemble its rows from Arrow's column readers.
// Arrow's package pqarrow could do that too, but it reads in goroutines of its own, where the panic that a damaged
// file causes cannot be caught.

// UnreadableError says why a Parquet file cannot be read though it is not damaged.
type UnreadableError string

func (e UnreadableError) Error() string { return string(e) }

// Describe returns the number of rows of any Parquet file, and the names of its top-level columns.
func Describe(in io.ReaderAt, size int64) (rows int64, names []string, err error) {
	err = arrowfile.Guard(func() error {
		reader, err := arrowfile.Open(in, size)
		if err != nil {
			return err
		}
		root := reader.MetaData().Schema.Root()
		for i := range root.NumFields() {
			names = append(names, root.Field(i).Name())
		}
		rows = reader.NumRows()
		return nil
	})
	return rows, names, err
}

// ToJSONL writes each row of any Parquet file as a line of JSON, and leaves out the fields that are null. It returns
// the number of rows that it has read whole, also after an error.
func ToJSONL(out io.Writer, in io.ReaderAt, size int64) (rows int64, err error) {
	c := converter{out: out}
	err = arrowfile.Guard(func() error { return c.convertFile(in, size) })
	return c.rows, err
}

// converter is one call of ToJSONL.
type converter struct {
	out  io.Writer
	row  rowText
	rows int64
}

func (c *converter) convertFile(in io.ReaderAt, size int64) error {
	reader, err := arrowfile.Open(in, size)
	if err != nil {
		return err
	}
	for group := range reader.NumRowGroups() {
		if err := c.convertRowGroup(reader, group); err != nil {
			return err
		}
	}
	if c.rows != reader.NumRows() {
		return fmt.Errorf("it has %d rows, but its footer says %d", c.rows, reader.NumRows())
	}
	return nil
}

func (c *converter) convertRowGroup(reader *file.Reader, index int) error {
	group := reader.RowGroup(index)
	root, err := openForeignNode(group, reader.MetaData().Schema.Root(), depth{}, 0)
	if err != nil {
		return err
	}

	for range group.NumRows() {
		line, err := c.row.readLine(root)
		if err != nil {
			return err
		}
		c.rows++
		if _, err := c.out.Write(line); err != nil {
			return err
		}
	}

	for _, column := range root.columns {
		if err := column.checkEnded(); err != nil {
			return err
		}
	}
	return nil
}
