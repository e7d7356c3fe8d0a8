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
	const statements = 14
	records := make([]unified.Record, 1000)
	for i := range records {
		var dialog []unified.Turn
		for line := 1; line <= statements; line++ {
			dialog = append(dialog, unified.Turn{
				Roles:     []string{unified.Narrator},
				Utterance: fmt.Sprintf("Ilse went to room %d.", i*line%97),
				LineID:    line,
			})
		}
		dialog = append(dialog, unified.Turn{
			Roles:           []string{unified.System},
			Utterance:       "quay",
			Answers:         []string{"quay"},
			SupportingTurns: []int{i % statements},
		})

		records[i] = unified.Record{
			ID:     fmt.Sprint("babi/qa1/train/", i),
			Turn:   "single",
			Domain: []string{"story"},
			Locale: "en",
			Dialog: dialog,
		}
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

// BenchmarkWriter measures the encoding of Parquet alone, without the check that unified.Writer adds.
func BenchmarkWriter(b *testing.B) {
	records := stories()
	for b.Loop() {
		w := table.NewWriter[unified.Record](io.Discard, table.Parquet)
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
