package tokens

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/internal/base/fault"
)

// randomTexts returns texts that are dense in what tokenizers treat specially.
func randomTexts() []string {
	fragments := []string{
		"\n", "\n", "\r", " ", "  ", "\t", "\u00a0", "\u2003",
		"/", ":", ".", "!", "'s", "the", "Zoë", "1234", "語", "🙂", "<|endoftext|>", "a longer run of words",
		"\x00", "\x08", "\x0b", "\x0e", "\x1b", "\x1c", "\x7f", // at the edges of the ranges of white space
	}
	random := rand.New(rand.NewPCG(4, 4))
	texts := make([]string, 3000)
	for i := range texts {
		var text strings.Builder
		for range random.IntN(14) {
			text.WriteString(fragments[random.IntN(len(fragments))])
		}
		texts[i] = text.String()
	}
	return texts
}

// referenceCount counts the whole text at once, with a library.
func referenceCount(t *testing.T, c *Counter, text string) int {
	t.Helper()
	if c.codec == nil {
		return len(strings.Fields(strings.ReplaceAll(text, "\x1c", " ")))
	}
	count, err := c.codec.Count(text)
	if err != nil {
		t.Fatal(err)
	}
	return count
}

func checkCount(t *testing.T, c *Counter, text string, want int) {
	t.Helper()
	got, err := c.Count(text, math.MaxInt)
	if err != nil {
		t.Fatal(err)
	}
	if got != want {
		t.Fatalf("Count(%q) = %d, want %d", text, got, want)
	}
}

func checkEach(t *testing.T, c *Counter, text string, want int) {
	t.Helper()
	got := 0
	if err := c.Each(text, func(string) { got++ }); err != nil {
		t.Fatal(err)
	}
	if got != want {
		t.Fatalf("Each(%q) gave %d tokens, want %d", text, got, want)
	}
}

func TestTheShortcutsAreExact(t *testing.T) {
	texts := randomTexts()
	for _, name := range Names() {
		t.Run(name, func(t *testing.T) {
			c, err := New(name)
			if err != nil {
				t.Fatal(err)
			}
			for _, text := range texts {
				want := referenceCount(t, c, text)
				checkCount(t, c, text, want)
				checkEach(t, c, text, want)
			}
		})
	}
}

func TestAnUnknownTokenizerIsAUsageError(t *testing.T) {
	_, err := New("letters")
	if !errors.Is(err, fault.ErrUsage) {
		t.Errorf("got %v, want a usage error", err)
	}
}

func BenchmarkWords(b *testing.B) {
	text := strings.Repeat("USER: may i have a table for six in a moderate price range\n", 40)
	b.Run("countWords", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			countWords(text)
		}
	})
	b.Run("eachWord", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			eachWord(text, func(string) {})
		}
	})
}
