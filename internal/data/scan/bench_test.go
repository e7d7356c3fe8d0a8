package scan

import (
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters"
)

func BenchmarkScanner(b *testing.B) {
	text := strings.Repeat("1 Ilse went to the quay.\n2 Bo took the lamp there.\n3 Where is Ilse? \tquay\t1\n", 100_000)
	m := adapters.Match{Layout: adapters.Numbered}
	b.Run("cut", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			if _, err := Cut(strings.NewReader(text), m, 1<<20); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("blocks", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			for s := New(strings.NewReader(text), m, Position{Line: 1}); s.Scan(); {
				if _, err := s.Block(); err != nil {
					b.Fatal(err)
				}
			}
		}
	})
}
