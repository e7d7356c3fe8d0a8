package census

import (
	"io"
	"strconv"
	"testing"

	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/base/tokens"
	"github.com/babizoo/babizoo/linearize"
)

// More rows than a Counter holds, and more marks than one pass of Merge takes.
func TestFiguresSpanFilesAndPasses(t *testing.T) {
	if testing.Short() {
		t.Skip("counts a million marks")
	}
	const distinct, rows = 280_000, 300_000
	var parts []File
	folder := t.TempDir()
	counter := NewCounter(new(tokens.Counter), func(write func(io.Writer) error) error {
		parts = append(parts, File{Store: store.Local(), Name: folder + "/" + strconv.Itoa(len(parts))})
		return store.Put(t.Context(), store.Local(), parts[len(parts)-1].Name, false, write)
	})
	for i := range rows {
		n := strconv.Itoa(i % distinct)
		if err := counter.Row(&linearize.Example{Split: "train", Task: "QA", Prompt: "q" + n, Completion: "a" + n}, ""); err != nil {
			t.Fatal(err)
		}
	}
	if err := counter.Flush(); err != nil {
		t.Fatal(err)
	}
	got, err := Merge(t.Context(), parts, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if s := got.Splits[0]; len(parts) < 3 || s.Duplicates.Examples != rows-distinct || s.Vocabulary != 2*distinct || s.Answers[1].Text != "a1" || s.Answers[1].Examples != 2 {
		t.Errorf("from %d files: %+v", len(parts), s)
	}
}
