package table

import (
	"bytes"
	"iter"
)

// Batch is some rows that were encoded apart from their file. Encoding is most of a Writer's work, and several
// goroutines can each do it for a batch at once.
type Batch struct {
	rows int64
	// A batch has the row groups of Parquet, or the lines of JSONL.
	groups []rowGroup
	lines  bytes.Buffer
}

// Encode returns the rows as a batch for a Writer with the same type, format and unused fields.
func Encode[T any](rows iter.Seq[*T], format string, unused ...string) (*Batch, error) {
	b := new(Batch)
	var w *Writer[T]
	if format == JSONL {
		w = NewWriter[T](&b.lines, JSONL)
	} else {
		w = newParquetWriter[T](acquireEncoder[T](unused), b).asWriter()
	}

	for row := range rows {
		if err := w.Write(row); err != nil {
			return nil, err
		}
	}
	b.rows = w.Rows()
	return b, w.Close()
}

// Rows returns the number of rows in the batch.
func (b *Batch) Rows() int64 { return b.rows }

// writeRowGroup copies the dictionaries, whose memory the encoder uses again.
func (b *Batch) writeRowGroup(group rowGroup) error {
	for i := range group.chunks {
		dictionary := &group.chunks[i].dictionary
		dictionary.values = bytes.Clone(dictionary.values)
	}
	b.groups = append(b.groups, group)
	return nil
}

func (*Batch) close() error { return nil }
