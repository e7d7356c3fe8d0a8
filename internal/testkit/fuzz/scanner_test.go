package fuzz_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/internal/testkit/schematest"
)

// FuzzScanner checks that cutting a file into parts changes none of its blocks.
func FuzzScanner(f *testing.F) {
	// One seed for each layout that the scanner reads, in the same order.
	layouts := []adapters.Layout{
		adapters.Numbered, adapters.Lines, adapters.Books, adapters.JSONL, adapters.JSON, adapters.Episodes,
	}
	seeds := []string{
		"1 a\r\n2 b\tc\n\n1 d",
		"a\n\ufeffb\n",
		"_BOOK_TITLE_ : a\nb\n",
		"{}\n{",
		"[{\"a\": \"\\\"}\"},\n{}] {}",
		"#a#\n0 b\n0 c\n1 d\te\n0 f\n#g#\n3 h\ti\n2 j\nk",
	}
	for layout, text := range seeds {
		f.Add(uint8(layout), text)
	}

	f.Fuzz(func(t *testing.T, layout uint8, text string) {
		const parts = 4
		match := adapters.Match{Layout: layouts[int(layout)%len(layouts)]}
		want := scanBlocks(t, text, match, scan.Position{Line: 1})

		cuts, err := scan.Cut(strings.NewReader(text), match, int64(len(text)/parts))
		requireOnlyFindings(t, err)
		var got []string
		for i := 1; i < len(cuts); i++ {
			part := text[cuts[i-1].Offset:cuts[i].Offset]
			got = append(got, scanBlocks(t, part, match, cuts[i-1])...)
		}

		if err != nil { // The cuts may end before the file does.
			return
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("blocks (-whole +in parts):\n%s", diff)
		}
	})
}

// scanBlocks returns the index and the lines of each block, as JSON. The text begins at start in its file.
func scanBlocks(t *testing.T, text string, match adapters.Match, start scan.Position) []string {
	t.Helper()
	var blocks []string
	scanner := scan.New(strings.NewReader(text), match, start)
	for scanner.Scan() {
		block, err := scanner.Block()
		requireOnlyFindings(t, err)
		encoded := schematest.Marshal(t, []any{scanner.Start().Index, block.Lines})
		blocks = append(blocks, string(encoded))
	}
	return blocks
}
