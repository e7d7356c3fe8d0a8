package adapterkit

import (
	"bytes"
	"io"
	"iter"
	"strconv"

	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/unified"
)

// Text is the source text of one record, in the making.
type Text struct {
	buffer bytes.Buffer
	id     int
}

// Line adds a line with the next line ID.
func (t *Text) Line(fields ...string) {
	t.id++
	t.buffer.WriteString(strconv.Itoa(t.id) + " ")
	t.Bare(fields...)
}

// Bare adds a line without an ID; with no fields, a blank one.
func (t *Text) Bare(fields ...string) {
	for i, field := range fields {
		if i > 0 {
			t.buffer.WriteByte('\t')
		}
		t.buffer.WriteString(field)
	}
	t.buffer.WriteByte('\n')
}

// Write writes the text that render gives for each record.
func Write(out io.Writer, records iter.Seq[*unified.Record], render func(*Text, *unified.Record)) error {
	var text Text
	for r := range records {
		text.id = 0
		render(&text, r)
		if _, err := text.buffer.WriteTo(out); err != nil {
			return err
		}
	}
	return nil
}

// Exchanges yields the turns of each source line: the one that opens it, and the reply or nil.
func Exchanges(r *unified.Record) iter.Seq2[*unified.Turn, *unified.Turn] {
	return func(yield func(first, reply *unified.Turn) bool) {
		for i := 0; i < len(r.Dialog); i++ {
			first := &r.Dialog[i]
			var reply *unified.Turn
			if i+1 < len(r.Dialog) && r.Dialog[i+1].IsReply() {
				i++
				reply = &r.Dialog[i]
			}
			if !yield(first, reply) {
				return
			}
		}
	}
}

// RewardText returns the turn's reward as a source field.
func RewardText(turn *unified.Turn) string { return dialog.RewardText(turn) }
