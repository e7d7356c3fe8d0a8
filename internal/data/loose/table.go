package loose

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"
)

// table maps hashes to lists of numbers. It is a sorted slice, which takes a fraction of the memory of a map.
type table struct {
	entries []entry
	// buckets has the index of the first entry for each value of a key's leading bits. It spares a lookup most of its
	// steps through memory.
	buckets []uint32
	shift   int
}

// entry has its key in two halves, so that it takes 12 bytes and not 16.
type entry struct {
	high, low uint32
	value     uint32
}

func (e entry) key() uint64 { return uint64(e.high)<<32 | uint64(e.low) }

func (t *table) add(hash uint64, value int) {
	key := scramble(hash)
	t.entries = append(t.entries, entry{high: uint32(key >> 32), low: uint32(key), value: uint32(value)})
}

// compact sorts the entries, and removes those that were added again.
func (t *table) compact() {
	slices.SortFunc(t.entries, func(a, b entry) int {
		if a.key() != b.key() {
			return cmp.Compare(a.key(), b.key())
		}
		return cmp.Compare(a.value, b.value)
	})
	t.entries = slices.Compact(t.entries)
}

// joinTables returns a table that is ready for lookups, with the entries of all parts, and empties those. The values of
// each part are raised by its offset. The offsets may be nil.
func joinTables(parts []*table, offsets []int) table {
	size := 0
	for _, part := range parts {
		size += len(part.entries)
	}
	t := table{entries: make([]entry, 0, size)}
	for i, part := range parts {
		for _, e := range part.entries {
			if offsets != nil {
				e.value += uint32(offsets[i])
			}
			t.entries = append(t.entries, e)
		}
		part.entries = nil
	}
	t.compact()

	const entriesPerBucket = 4
	bucketBits := bits.Len(uint(len(t.entries) / entriesPerBucket))
	t.shift = 64 - bucketBits
	t.buckets = make([]uint32, 1<<bucketBits+1)
	for _, e := range t.entries {
		t.buckets[e.key()>>t.shift+1]++
	}
	for i := 1; i < len(t.buckets); i++ {
		t.buckets[i] += t.buckets[i-1]
	}
	return t
}

// find returns the entries of a hash, the lowest value first.
func (t *table) find(hash uint64) []entry {
	key := scramble(hash)
	bucket := t.entries[t.buckets[key>>t.shift]:t.buckets[key>>t.shift+1]]
	start := sort.Search(len(bucket), func(i int) bool { return bucket[i].key() >= key })
	rest := bucket[start:]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].key() > key })]
}
