package table

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkDictionary compares the dictionary with a Go map that builds the same page. The map has to copy its
// keys, or they would keep alive the input buffers that they are cut from.
func BenchmarkDictionary(b *testing.B) {
	const distinct = 20_000
	texts := make([]string, 5*distinct)
	for i := range texts {
		texts[i] = fmt.Sprintf("Ilse went to room %d.", i%distinct)
	}

	b.Run("ours", func(b *testing.B) {
		d := dictionary{holdsTexts: true}
		for b.Loop() {
			for _, text := range texts {
				d.textIndex(text)
			}
			d.reset()
		}
	})
	b.Run("map", func(b *testing.B) {
		indices := map[string]int{}
		var values []byte
		for b.Loop() {
			for _, text := range texts {
				if _, known := indices[text]; !known {
					indices[strings.Clone(text)] = len(indices)
					values = appendText(values, text)
				}
			}
			clear(indices)
			values = values[:0]
		}
	})
}
