package tokens

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/tokenizer"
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

// referenceCount counts the whole text at once.
func referenceCount(c *Counter, text string) int {
	if c.tokenizer == nil {
		return len(strings.Fields(strings.ReplaceAll(text, "\x1c", " ")))
	}
	return c.tokenizer.Count(tokenizer.Input{Text: text})
}

func checkCount(t *testing.T, c *Counter, text string, want int) {
	t.Helper()
	if got := c.Count(text, math.MaxInt); got != want {
		t.Fatalf("Count(%q) = %d, want %d", text, got, want)
	}
}

func checkEach(t *testing.T, c *Counter, text string, want int) {
	t.Helper()
	got := 0
	c.Each(text, func(string) { got++ })
	if got != want {
		t.Fatalf("Each(%q) gave %d tokens, want %d", text, got, want)
	}
}

func TestTheShortcutsAreExact(t *testing.T) {
	texts := randomTexts()
	for _, name := range Names() {
		t.Run(name, func(t *testing.T) {
			c, err := New(t.Context(), name, "")
			if err != nil {
				t.Fatal(err)
			}
			for _, text := range texts {
				want := referenceCount(c, text)
				checkCount(t, c, text, want)
				checkEach(t, c, text, want)
			}
		})
	}
}

func TestTheCountsAreTiktokens(t *testing.T) {
	// The counts are those of tiktoken 0.12, and are the same for both encodings.
	counts := map[string]int{
		strings.Repeat("one\n \ntwo\n \n", 20):           80,
		strings.Repeat("a\x7fb", 20):                     41,
		"a \n  ":                                         3,
		"DON'T  stop/\n/x 1234567 \U00010d50\U00010d70x": 20,
	}
	for _, name := range []string{nameCl100k, nameO200k} {
		t.Run(name, func(t *testing.T) {
			c, err := New(t.Context(), name, "")
			if err != nil {
				t.Fatal(err)
			}
			for text, want := range counts {
				checkCount(t, c, text, want)
			}
		})
	}
}

func TestAnUnknownTokenizerIsAUsageError(t *testing.T) {
	_, err := New(t.Context(), "letters", "")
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
