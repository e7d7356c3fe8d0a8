package tokens

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// Counting by lines, with a cache, must give what the library gives for the whole text.
func TestCountingByLinesIsExact(t *testing.T) {
	pieces := []string{"\n", "\n", "\r", " ", "  ", "\t", "\u00a0", "/", ":", ".", "'s", "the", "Zoë", "1234", "語", "🙂", "<|endoftext|>"}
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
			want := len(strings.Fields(text))
			if c.codec != nil {
				want, _ = c.codec.Count(text)
			}
			if got, err := c.Count(text, math.MaxInt); got != want || err != nil {
				t.Fatalf("%s: %q: got %d (%v), want %d", name, text, got, err, want)
			}
		}
	}
}
