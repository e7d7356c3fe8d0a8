package unified

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/table"
)

// maxJSONBytes is the most that a record may take as JSON.
const maxJSONBytes = 64 << 20

// Writer checks records and writes them to one file.
type Writer struct {
	write func(*Record) error
	close func() error
}

// NewParquetWriter returns a Writer of Parquet.
func NewParquetWriter(out io.Writer) *Writer {
	w := table.NewParquetWriter[Record](out)
	return &Writer{write: w.Write, close: w.Close}
}

// NewJSONLWriter returns a Writer of one JSON object a line.
func NewJSONLWriter(out io.Writer) *Writer {
	buffer := bufio.NewWriter(out)
	encoder := newEncoder(buffer)
	return &Writer{write: func(r *Record) error { return encoder.Encode(r) }, close: buffer.Flush}
}

// Write adds r to the file, or returns what Check finds and writes nothing.
func (w *Writer) Write(r *Record) error {
	if err := r.Check(); err != nil {
		return err
	}
	return w.write(r)
}

// Close finishes the file. It does not close the underlying writer.
func (w *Writer) Close() error { return w.close() }

func newEncoder(out io.Writer) *json.Encoder {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false) // <SILENCE> stays readable
	return encoder
}

// ReadParquet yields the checked records of a Parquet file that this module wrote. An error ends the
// sequence.
func ReadParquet(in io.ReaderAt, size int64) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		row := 0
		for r, err := range table.Read[Record](in, size) {
			row++
			if err == nil {
				err = atLine(r.Check(), row)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(r, nil) {
				return
			}
		}
	}
}

// ReadJSONL yields the checked records of a JSONL file, and skips blank lines. An error ends the
// sequence.
func ReadJSONL(in io.Reader) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		lines := bufio.NewScanner(in)
		lines.Buffer(nil, maxJSONBytes)
		line := 1
		for ; lines.Scan(); line++ {
			text := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
			if len(text) == 0 {
				continue
			}
			r := new(Record)
			if err := r.UnmarshalJSON(text); err != nil {
				yield(nil, atLine(err, line))
				return
			}
			if !yield(r, nil) {
				return
			}
		}
		if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield(nil, Errorf(line, "limit", "the record is longer than the limit of %d MiB", maxJSONBytes>>20))
		} else if err != nil {
			yield(nil, err)
		}
	}
}

func atLine(err error, line int) error {
	for _, each := range fault.Each(err) {
		if finding, ok := errors.AsType[*Finding](each); ok {
			finding.Line = line
		}
	}
	return err
}
