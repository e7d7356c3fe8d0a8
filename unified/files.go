package unified

import (
	"errors"
	"io"
	"iter"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/jsonio"
	"github.com/babizoo/babizoo/internal/base/table"
)

// Writer checks records and writes them to one file.
type Writer struct {
	rows *table.Writer[Record]
}

// NewParquetWriter returns a Writer of Parquet.
func NewParquetWriter(out io.Writer) *Writer {
	return &Writer{rows: table.NewWriter[Record](out, table.Parquet)}
}

// NewJSONLWriter returns a Writer of one JSON object a line.
func NewJSONLWriter(out io.Writer) *Writer {
	return &Writer{rows: table.NewWriter[Record](out, table.JSONL)}
}

// Write adds r to the file. If Check finds an error in r, Write returns it and writes nothing.
func (w *Writer) Write(r *Record) error {
	if err := r.Check(); err != nil {
		return err
	}
	return w.rows.Write(r)
}

// Close finishes the file. It does not close the underlying writer.
func (w *Writer) Close() error {
	return w.rows.Close()
}

// ReadParquet yields the checked records of a Parquet file that this version of the module, or an earlier one,
// wrote. Fields that the record has gained since then are absent. A column that this version does not know is an
// error, so that nothing is dropped in silence. An error ends the sequence.
func ReadParquet(in io.ReaderAt, size int64) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		row := 0
		for record, err := range table.Read[Record](in, size) {
			if err != nil {
				yield(nil, err)
				return
			}

			row++
			if err := record.Check(); err != nil {
				yield(nil, atLine(err, row))
				return
			}
			if !yield(record, nil) {
				return
			}
		}
	}
}

// ReadJSONL yields the checked records of a JSONL file, and skips blank lines. An error ends the sequence.
func ReadJSONL(in io.Reader) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		for line, err := range jsonio.Lines(in) {
			if errors.Is(err, jsonio.ErrLineTooLong) {
				const limit = jsonio.MaxLineBytes >> 20
				err = Errorf(line.Number, "limit", "the record is longer than the limit of %d MiB", limit)
			}
			if err != nil {
				yield(nil, err)
				return
			}

			record := new(Record)
			if err := record.UnmarshalJSON(line.Text); err != nil {
				yield(nil, atLine(err, line.Number))
				return
			}
			if !yield(record, nil) {
				return
			}
		}
	}
}

// atLine sets the line of every finding in err, and returns err.
func atLine(err error, line int) error {
	for _, each := range fault.Each(err) {
		if finding, ok := errors.AsType[*Finding](each); ok {
			finding.Line = line
		}
	}
	return err
}
