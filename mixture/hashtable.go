package mixture

import (
	"slices"

	"github.com/babizoo/babizoo/internal/data/fingerprint"
)

// hashesPerGroup is the average size of a hashTable's groups.
const hashesPerGroup = 4

// heldOutHash is the fingerprint of a record or a question, with the place of its id.
type heldOutHash struct {
	fingerprint.Hash
	shard, id uint32
}

// hashTable finds held-out fingerprints. It takes about half the memory of a map: they lie in one slice, in groups by
// their value. Within a group they keep the order in which they were given.
type hashTable struct {
	hashes []heldOutHash
	// starts has the index at which each group starts, and then the number of hashes.
	starts []int
}

func newHashTable(lists [][]heldOutHash) *hashTable {
	size := 0
	for _, list := range lists {
		size += len(list)
	}
	groups := 1 + size/hashesPerGroup
	t := &hashTable{hashes: make([]heldOutHash, size), starts: make([]int, groups+1)}

	// Each group's start is first set to its end, and moves down as the group is filled from the back.
	for _, list := range lists {
		for _, hash := range list {
			t.starts[t.groupOf(hash.Hash)]++
		}
	}
	for group := range groups {
		t.starts[group+1] += t.starts[group]
	}
	for _, list := range slices.Backward(lists) {
		for _, hash := range slices.Backward(list) {
			start := &t.starts[t.groupOf(hash.Hash)]
			*start--
			t.hashes[*start] = hash
		}
	}
	return t
}

func (t *hashTable) groupOf(hash fingerprint.Hash) int {
	groups := uint64(len(t.starts) - 1)
	return int(hash.Hi % groups)
}

// find returns the first of the hashes that has the fingerprint.
func (t *hashTable) find(hash fingerprint.Hash) (first heldOutHash, found bool) {
	group := t.groupOf(hash)
	for _, candidate := range t.hashes[t.starts[group]:t.starts[group+1]] {
		if candidate.Hash == hash {
			return candidate, true
		}
	}
	return heldOutHash{}, false
}
