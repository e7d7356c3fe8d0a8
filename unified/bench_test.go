package unified_test

import (
	"fmt"
	"io"
	"testing"

	"github.com/babizoo/babizoo/internal/base/table"
	"github.com/babizoo/babizoo/unified"
)

// stories returns records that, like most, leave nearly all columns empty.
func stories() []unified.Record {
	records := make([]unified.Record, 1000)
	for i := range records {
		r := &records[i]
		*r = unified.Record{ID: fmt.Sprint("babi/qa1/train/", i), Turn: "single", Domain: []string{"story"}, Locale: "en"}
		for line := 1; line <= 14; line++ {
			r.Dialog = append(r.Dialog, unified.Turn{Roles: []string{unified.Narrator}, Utterance: fmt.Sprintf("Ilse went to room %d.", i*line%97), LineID: line})
		}
		r.Dialog = append(r.Dialog, unified.Turn{Roles: []string{unified.System}, Utterance: "quay", Answers: []string{"quay"}, SupportingTurns: []int{i % 14}})
	}
	return records
}

func BenchmarkCheck(b *testing.B) {
	records := stories()
	for b.Loop() {
		for i := range records {
			if err := records[i].Check(); err != nil {
				b.Fatal(err)
			}
		}
	}
}

func BenchmarkWriter(b *testing.B) {
	records := stories()
	for b.Loop() {
		w := table.NewParquetWriter[unified.Record](io.Discard)
		for i := range 10 * len(records) {
			if err := w.Write(&records[i%len(records)]); err != nil {
				b.Fatal(err)
			}
		}
		if err := w.Close(); err != nil {
			b.Fatal(err)
		}
	}
}
