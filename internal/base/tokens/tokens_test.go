package tokens

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// Counting by lines, with a cache, must give what the library gives for the whole text.
func TestCountingByLinesIsExact(t *testing.T) {
	pieces := []string{"\n", "\n", "\r", " ", "  ", "\t", "\u00a0", "/", ":", ".", "'s", "the", "Zoë", "1234", "語", "🙂", "<|endoftext|>",
		"\x00", "\x08", "\x0b", "\x0e", "\x1b", "\x1c", "!", "\x7f", "\u2003", "a longer run of words"}
	random := rand.New(rand.NewPCG(4, 4))
	for _, name := range Names() {
		c, err := New(name)
		if err != nil {
			t.Fatal(err)
		}
		for range 3000 {
			var text string
			for range random.IntN(14) {
				text += pieces[random.IntN(len(pieces))]
			}
			want := len(strings.Fields(strings.ReplaceAll(text, "\x1c", " ")))
			if c.codec != nil {
				want, _ = c.codec.Count(text)
			}
			if got, err := c.Count(text, math.MaxInt); got != want || err != nil {
				t.Fatalf("%s: %q: got %d (%v), want %d", name, text, got, err, want)
			}
			if err := c.Each(text, func(string) { want-- }); want != 0 || err != nil {
				t.Fatalf("%s: %q: Each is off by %d (%v)", name, text, want, err)
			}
		}
	}
}

func BenchmarkWords(b *testing.B) {
	text := strings.Repeat("USER: may i have a table for six in a moderate price range\n", 40)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		countWords(text)
	}
}
