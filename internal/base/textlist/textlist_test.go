package textlist_test

import (
	"math/rand/v2"
	"testing"

	"github.com/babizoo/babizoo/internal/base/textlist"
)

func TestEveryTextComesBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var list textlist.List
	var want []string
	text := ""
	for i := range 500 {
		// Each text keeps some of the one before, and may be empty or longer than a byte can count.
		text = text[:random.IntN(len(text)+1)]
		for range random.IntN(3) * random.IntN(100) {
			text += string(rune('a' + random.IntN(3)))
		}
		if got := list.Append(text); got != i {
			t.Fatalf("got the index %d, want %d", got, i)
		}
		want = append(want, text)
	}

	for i, text := range want {
		if got := list.At(i); got != text {
			t.Errorf("text %d: got %q, want %q", i, got, text)
		}
	}
}
