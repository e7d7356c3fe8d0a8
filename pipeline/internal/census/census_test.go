package census

import (
	"io"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/base/tokens"
	"github.com/babizoo/babizoo/internal/data/fingerprint"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/stats"
)

// The test counts more rows than a Counter's buffer holds, which give more entries than Merge sorts in memory.
func TestFiguresSpanFilesAndSortedRuns(t *testing.T) {
	if testing.Short() {
		t.Skip("counts a million entries")
	}
	const (
		rows         = 300_000
		distinctRows = 280_000
	)

	var files []File
	folder := t.TempDir()
	counter := NewCounter(new(tokens.Counter), func(index Index, write func(io.Writer) error) error {
		file := File{Store: store.Local(), Name: folder + "/" + strconv.Itoa(len(files)), Index: index}
		files = append(files, file)
		return store.Put(t.Context(), file.Store, file.Name, false, write)
	})
	for i := range rows {
		n := strconv.Itoa(i % distinctRows)
		example := linearize.Example{Split: "train", Task: "QA", Prompt: "q" + n, Completion: "a" + n}
		if err := counter.Row(&example, ""); err != nil {
			t.Fatal(err)
		}
	}
	if err := counter.Flush(); err != nil {
		t.Fatal(err)
	}
	if len(files) < 3 {
		t.Errorf("got %d count files, want at least 3", len(files))
	}

	figures, err := Merge(t.Context(), files, Options{Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	split := figures.Splits[0]
	if split.Duplicates.Examples != rows-distinctRows {
		t.Errorf("got %d duplicates, want %d", split.Duplicates.Examples, rows-distinctRows)
	}
	if split.Vocabulary != 2*distinctRows {
		t.Errorf("got a vocabulary of %d, want %d", split.Vocabulary, 2*distinctRows)
	}
	wantAnswer := stats.Answer{Text: "a1", Task: "QA", Examples: 2}
	if diff := cmp.Diff(wantAnswer, split.Answers[1]); diff != "" {
		t.Errorf("the second answer (-want +got):\n%s", diff)
	}
}

func TestMissingRanges(t *testing.T) {
	tests := []struct {
		name    string
		done    []Range
		workers int
		want    []Range
	}{
		{"all, for one worker", nil, 1, []Range{{0, 32}}},
		{"all, for three workers", nil, 3, []Range{{0, 10}, {10, 21}, {21, 32}}},
		{"none", Ranges(1000), 4, nil},
		{"gaps", []Range{{1, 8}, {8, 28}}, 2, []Range{{0, 1}, {28, 30}, {30, 32}}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var results []*Result
			for _, r := range test.done {
				results = append(results, &Result{Range: r})
			}
			if diff := cmp.Diff(test.want, missingRanges(results, test.workers)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func BenchmarkEntrySet(b *testing.B) {
	keys := make([]entryKey, 4*maxBufferedEntries)
	for i := range keys {
		keys[i].hash = fingerprint.Text(strconv.Itoa(i%maxBufferedEntries), 0)
	}
	b.Run("set", func(b *testing.B) {
		for b.Loop() {
			var set entrySet
			for _, key := range keys {
				set.get(key).count++
			}
		}
	})
	b.Run("map", func(b *testing.B) {
		for b.Loop() {
			counts := map[entryKey]uint32{}
			for _, key := range keys {
				counts[key]++
			}
		}
	})
}

func TestDescribeLengths(t *testing.T) {
	tests := []struct {
		name   string
		counts map[int]int64
		want   stats.Lengths
	}{
		{
			name: "no examples",
			want: stats.Lengths{Histogram: []stats.Bin{}},
		},
		{
			name:   "ranks that fall on the last example of a length",
			counts: map[int]int64{0: 50, 2: 40, 3: 5, 16: 4, 31: 1},
			want: stats.Lengths{
				Tokens: 190,
				Min:    0,
				P50:    0,
				P90:    2,
				P95:    3,
				P99:    16,
				Max:    31,
				Histogram: []stats.Bin{
					{From: 0, To: 0, Examples: 50},
					{From: 2, To: 3, Examples: 45},
					{From: 16, To: 31, Examples: 5},
				},
			},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if diff := cmp.Diff(test.want, describeLengths(test.counts)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}
