package scan

import (
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters"
)

func benchmarkStories() string {
	const story = "1 Ilse went to the quay.\n2 Bo took the lamp there.\n3 Where is Ilse? \tquay\t1\n"
	return strings.Repeat(story, 100_000)
}

func BenchmarkCut(b *testing.B) {
	text := benchmarkStories()
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := Cut(strings.NewReader(text), adapters.Match{Layout: adapters.Numbered}, 1<<20); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkBlocks(b *testing.B) {
	text := benchmarkStories()
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		s := New(strings.NewReader(text), adapters.Match{Layout: adapters.Numbered}, Position{Line: 1})
		for s.Scan() {
			if _, err := s.Block(); err != nil {
				b.Fatal(err)
			}
		}
	}
}
