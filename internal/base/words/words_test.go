package words_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/internal/base/words"
)

func TestBoundary(t *testing.T) {
	for _, c := range []struct {
		name, text string
		offset     int
		want       bool
	}{
		{name: "the start", text: "ab", offset: 0, want: true},
		{name: "the end", text: "ab", offset: 2, want: true},
		{name: "before a space", text: "a b", offset: 1, want: true},
		{name: "between two marks", text: "?!", offset: 1, want: true},
		{name: "between two letters", text: "aë", offset: 1},
		{name: "between an underscore and a digit", text: "_1", offset: 1},
		{name: "before a vowel sign", text: "का", offset: len("क")},
		{name: "after an emoji's selector", text: "\u2764\ufe0fa", offset: len("\u2764\ufe0f"), want: true},
		{name: "inside a character", text: "€", offset: 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := words.Boundary(c.text, c.offset); got != c.want {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}

func TestNext(t *testing.T) {
	for _, c := range []struct {
		name, text, phrase string
		from, want         int
	}{
		{name: "the whole text", text: "den", phrase: "den", want: 0},
		{name: "past the end of a longer word", text: "garden den", phrase: "den", want: 7},
		{name: "the start of a longer word", text: "dense", phrase: "den", want: -1},
		{name: "several words", text: "an old den.", phrase: "old den", want: 3},
		{name: "from an offset", text: "den den", phrase: "den", from: 1, want: 4},
		{name: "from the end", text: "den", phrase: "den", from: 3, want: -1},
		{name: "an empty phrase", text: "den", phrase: "", want: -1},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := words.Next(c.text, c.phrase, c.from); got != c.want {
				t.Errorf("got %d, want %d", got, c.want)
			}
		})
	}
}

// A long text is searched in another way than a short one.
func TestNextAgreesWithAPlainSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	letters := []string{"e", "t", "b", "z", "ë", " ", " "}
	randomText := func(length int) string {
		var text strings.Builder
		for range length {
			text.WriteString(letters[random.IntN(len(letters))])
		}
		return text.String()
	}

	for range 2000 {
		text := randomText(random.IntN(600))
		phrase := randomText(1 + random.IntN(4))
		from := random.IntN(len(text)/2 + 1)

		want := -1
		for start := from; start < len(text) && want < 0; start++ {
			found := strings.HasPrefix(text[start:], phrase)
			if found && words.Boundary(text, start) && words.Boundary(text, start+len(phrase)) {
				want = start
			}
		}
		if got := words.Next(text, phrase, from); got != want {
			t.Fatalf("Next(%q, %q, %d) = %d, want %d", text, phrase, from, got, want)
		}
	}
}

func BenchmarkNext(b *testing.B) {
	passage := strings.Repeat("The tailor set out at the turn of the tide, and took his three sons to the town. ", 30)
	for b.Loop() {
		words.Next(passage, "thimble", 0)
	}
}
