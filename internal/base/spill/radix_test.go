package spill

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func randomEntries(count int, key func(random *rand.Rand) Key) []entry {
	random := rand.New(rand.NewPCG(3, 4))
	entries := make([]entry, count)
	for i := range entries {
		entries[i] = entry{key: key(random), start: i}
	}
	return entries
}

func compareKeys(a, b entry) int { return a.key.compare(&b.key) }

func TestSortEntries(t *testing.T) {
	keys := map[string]func(*rand.Rand) Key{
		"random":           func(r *rand.Rand) Key { return Key{r.Uint64(), r.Uint64(), r.Uint64()} },
		"all equal":        func(*rand.Rand) Key { return Key{1, 2, 3} },
		"many equal":       func(r *rand.Rand) Key { return Key{r.Uint64N(2), r.Uint64N(3), r.Uint64N(2)} },
		"two halves":       func(r *rand.Rand) Key { return Key{r.Uint64N(3)<<48 | r.Uint64N(300), 0, r.Uint64()} },
		"single high bits": func(r *rand.Rand) Key { return Key{0, 1 << r.Uint64N(64), 1 << r.Uint64N(64)} },
	}
	for name, key := range keys {
		t.Run(name, func(t *testing.T) {
			for _, count := range []int{0, 1, fewEntries, fewEntries + 1, 20_000} {
				before := randomEntries(count, key)
				sorted := slices.Clone(before)
				sortEntries(sorted)
				if !slices.IsSortedFunc(sorted, compareKeys) {
					t.Errorf("%d entries are not in order", count)
				}

				slices.SortFunc(sorted, func(a, b entry) int { return a.start - b.start })
				if !slices.Equal(sorted, before) {
					t.Errorf("%d entries are not those from before", count)
				}
			}
		})
	}
}

func BenchmarkSortEntries(b *testing.B) {
	entries := randomEntries(defaultRunBytes/entryBytes, func(r *rand.Rand) Key {
		return Key{r.Uint64N(8), r.Uint64(), r.Uint64()}
	})
	b.Run("radix", func(b *testing.B) {
		for b.Loop() {
			sortEntries(slices.Clone(entries))
		}
	})
	b.Run("slices", func(b *testing.B) {
		for b.Loop() {
			slices.SortFunc(slices.Clone(entries), compareKeys)
		}
	})
}
