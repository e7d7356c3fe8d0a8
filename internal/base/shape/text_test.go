package shape

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestIsUTF8LooksAtEveryByte(t *testing.T) {
	for _, length := range []int{0, 1, 6, 7, 8, 9, 15, 16, 17, 24, shortText - 1, shortText} {
		ascii := strings.Repeat("a", length)
		for at := range length + 1 {
			for _, inserted := range []string{"", "é", "\x80", "\xff"} {
				text := ascii[:at] + inserted + ascii[at:]
				want := utf8.ValidString(text)
				if got := isUTF8(text); got != want {
					t.Fatalf("isUTF8(%q) = %t, want %t", text, got, want)
				}
			}
		}
	}
}

func BenchmarkIsUTF8(b *testing.B) {
	texts := []string{"USER", "NARRATOR", "Ilse went to the quay.", "Where was the lantern before the cellar?"}
	run := func(name string, isValid func(string) bool) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for _, text := range texts {
					isValid(text)
				}
			}
		})
	}
	run("ours", isUTF8)
	run("standard", utf8.ValidString)
}
