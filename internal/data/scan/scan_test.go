package scan

import (
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters"
)

func blocks(t *testing.T, in io.Reader, m adapters.Match, at Position) (all []string) {
	t.Helper()
	s := New(in, m, at)
	for s.Scan() {
		b, err := s.Block()
		text := fmt.Sprint(s.Start().Index)
		for _, line := range b.Lines {
			text += fmt.Sprintf(" %d:%d%q", line.Number, line.ID, line.Fields)
		}
		if err != nil {
			text += " " + err.Error()
		}
		all = append(all, text)
	}
	if s.Err() != nil {
		t.Fatal(s.Err())
	}
	return all
}

func TestBlocks(t *testing.T) {
	for text, want := range map[string][]string{
		"1 a\n2 b \t c\n1 d":                  {`0 1:1["a"] 2:2["b" "c"]`, `1 3:1["d"]`},
		"\ufeff1 a\r\r\n \t\n\ufeff1 b\n\x1a": {`0 1:1["a"]`, `1 3:1["b"]`},
		"1 \tb\n2\tc\n3":                      {`0 1:1["" "b"] 2:2["" "c"] 3:3[""]`},
		"1 \u00a0a\rb\ufffd\n":                {`0 1:1["\u00a0a\rb�"]`},
		"1 a\n1st b\n1 c\n":                   {`0 1:1["a"] line 2: error[line-id]: "1st b" has no line ID: every line of this format starts with a number from 1 and a space`, `1 3:1["c"]`},
	} {
		if got := blocks(t, strings.NewReader(text), adapters.Match{}, Position{Line: 1}); !slices.Equal(got, want) {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

// Lines that cross a chunk's end, and cuts at any size, must not show in the blocks.
func TestCutsDoNotShow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, layout := range []adapters.Layout{adapters.Numbered, adapters.Lines, adapters.JSON} {
		var pieces []string
		for range 300 {
			filler := strings.Repeat("é", random.IntN(20)*random.IntN(20)*random.IntN(40))
			if layout == adapters.JSON {
				pieces = append(pieces, "{\"a\": {\"\\\"}\": \""+filler+"\\\\\"\n}}")
			} else {
				pieces = append(pieces, fmt.Sprintf("%d a\t%s\r\n", 1+random.IntN(2), filler))
			}
		}
		text := strings.Join(pieces, "\n")
		if layout == adapters.JSON {
			text = "[" + strings.Join(pieces, ",") + "]\n"
		}
		m := adapters.Match{Layout: layout}
		want := blocks(t, strings.NewReader(text), m, Position{Line: 1})
		if layout != adapters.Numbered && len(want) != len(pieces) {
			t.Fatalf("layout %d: %d blocks", layout, len(want))
		}
		for _, size := range []int64{1, 4096, chunkBytes} {
			cuts, err := Cut(strings.NewReader(text), m, size)
			var got []string
			for i := 1; i < len(cuts); i++ {
				got = append(got, blocks(t, strings.NewReader(text[cuts[i-1].Offset:cuts[i].Offset]), m, cuts[i-1])...)
			}
			if err != nil || len(cuts) < 3 || !slices.Equal(got, want) {
				t.Errorf("layout %d, size %d: the blocks differ (%v)", layout, size, err)
			}
		}
	}
}
