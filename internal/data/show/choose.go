package show

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// Highest yields the n items with the highest scores, the highest first, and of equal ones the earliest. It keeps no
// more than twice as many in memory.
func Highest(items iter.Seq2[Item, error], n int, score func(Item) uint64) (iter.Seq2[Item, error], error) {
	type scored struct {
		item  Item
		score uint64
	}
	var best []scored
	trim := func() {
		slices.SortStableFunc(best, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
		best = best[:min(len(best), n)]
	}

	for item, err := range items {
		if err != nil {
			return nil, err
		}
		best = append(best, scored{item: item, score: score(item)})
		if len(best)/2 >= n {
			trim()
		}
	}
	trim()

	return func(yield func(Item, error) bool) {
		for _, chosen := range best {
			if !yield(chosen.item, nil) {
				return
			}
		}
	}, nil
}

func countWords(text string) int {
	words := 0
	for range strings.FieldsSeq(text) {
		words++
	}
	return words
}
