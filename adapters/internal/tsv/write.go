package tsv

import (
	"bytes"
	"io"
	"iter"
	"strconv"

	"github.com/babizoo/babizoo/unified"
)

// WriteRecords writes a source file. It calls write to make the lines of each record, whose IDs start at 1.
func WriteRecords(out io.Writer, records iter.Seq[*unified.Record], write func(*Writer, *unified.Record)) error {
	var w Writer
	for record := range records {
		w.lastID = 0
		w.originalIDs = originalIDs(record)
		write(&w, record)
		if _, err := w.buffer.WriteTo(out); err != nil {
			return err
		}
	}
	return nil
}

// Writer collects the lines of one record.
type Writer struct {
	buffer      bytes.Buffer
	lastID      int
	originalIDs []int // of the record's lines, if they did not count up from 1
}

// SourceID returns the ID that is written for a turn's LineID.
func (w *Writer) SourceID(lineID int) string {
	if 1 <= lineID && lineID <= len(w.originalIDs) {
		lineID = w.originalIDs[lineID-1]
	}
	return strconv.Itoa(lineID)
}

// NumberedLine adds a line that starts with the next line ID.
func (w *Writer) NumberedLine(fields ...string) {
	w.lastID++
	w.buffer.WriteString(w.SourceID(w.lastID))
	w.buffer.WriteByte(' ')
	w.Line(fields...)
}

// Line adds a line that has no ID.
func (w *Writer) Line(fields ...string) {
	for i, field := range fields {
		if i > 0 {
			w.buffer.WriteByte('\t')
		}
		w.buffer.WriteString(field)
	}
	w.buffer.WriteByte('\n')
}

// BlankLine adds an empty line, with which some formats end a record.
func (w *Writer) BlankLine() {
	w.buffer.WriteByte('\n')
}

// Exchanges yields the turns that share a source line: a turn and the reply to it. The reply is nil if there is none.
func Exchanges(record *unified.Record) iter.Seq2[*unified.Turn, *unified.Turn] {
	return func(yield func(turn, reply *unified.Turn) bool) {
		turns := record.Dialog
		for len(turns) > 0 {
			turn := &turns[0]
			turns = turns[1:]

			var reply *unified.Turn
			if len(turns) > 0 && turns[0].IsReply() {
				reply = &turns[0]
				turns = turns[1:]
			}
			if !yield(turn, reply) {
				return
			}
		}
	}
}

// FormatReward is the inverse of ParseReward.
func FormatReward(reward *float64) string {
	if reward == nil {
		return ""
	}
	return strconv.FormatFloat(*reward, 'f', -1, 64)
}
