package words_test

import (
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
