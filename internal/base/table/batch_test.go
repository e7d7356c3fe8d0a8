package table_test

import (
	"bytes"
	"errors"
	"fmt"
	"testing"

	"github.com/babizoo/babizoo/internal/base/table"
)

func encode(t *testing.T, rows []sparse, format string) *table.Batch {
	t.Helper()
	each := func(yield func(*sparse) bool) {
		for i := range rows {
			if !yield(&rows[i]) {
				return
			}
		}
	}
	batch, err := table.Encode(each, format)
	if err != nil {
		t.Fatal(err)
	}
	return batch
}

// writeInBatches writes the first and the last row by themselves, and those between in two batches.
func writeInBatches(t *testing.T, rows []sparse, format string) []byte {
	t.Helper()
	last := len(rows) - 1
	// Both are encoded before either is written, so the second may get the first one's encoder.
	first := encode(t, rows[1:last/2], format)
	second := encode(t, rows[last/2:last], format)

	var out bytes.Buffer
	w := table.NewWriter[sparse](&out, format)
	err := errors.Join(w.Write(&rows[0]), w.WriteBatch(first), w.WriteBatch(second), w.Write(&rows[last]), w.Close())
	if err != nil {
		t.Fatal(err)
	}
	if w.Rows() != int64(len(rows)) {
		t.Errorf("the writer counts %d rows, want %d", w.Rows(), len(rows))
	}
	return out.Bytes()
}

func TestBatches(t *testing.T) {
	var rows []sparse
	var lines string
	for i := range 100 {
		rows = append(rows, sparse{Text: fmt.Sprint("row ", i), Late: []string{fmt.Sprint(i % 7)}})
		lines += fmt.Sprintf(`{"text":"row %d","late":["%d"]}`+"\n", i, i%7)
	}

	checkRows(t, writeInBatches(t, rows, table.Parquet), rows)
	if got := string(writeInBatches(t, rows, table.JSONL)); got != lines {
		t.Errorf("got the lines\n%s\nwant\n%s", got, lines)
	}
}

func TestAppendingToAListThatWasReadChangesNoOtherRow(t *testing.T) {
	rows, err := read[sparse](write(t, []sparse{{Late: []string{"a"}}, {Late: []string{"b"}}}))
	if err != nil {
		t.Fatal(err)
	}
	rows[0].Late = append(rows[0].Late, "appended")
	if got := rows[1].Late[0]; got != "b" {
		t.Errorf("the second row has %q, want %q", got, "b")
	}
}
