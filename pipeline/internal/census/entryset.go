package census

import (
	"math/bits"
	"math/rand/v2"
	"slices"
)

// entrySet holds entries with distinct keys, in the order in which they were first seen. The zero value is empty.
//
// It is a hash table with linear probing. A key is already a hash, which a Go map would hash again and store twice.
// BenchmarkEntrySet compares the two.
type entrySet struct {
	entries []entry
	// slots has one more than the index of each entry, and 0 where it is free. Its length is a power of two, and at
	// least twice that of entries.
	slots []uint32
	// multiplier is odd and random, so that no input can be made to fill one slot after another. The entries and their
	// order do not depend on it.
	multiplier uint64
}

// get returns the entry with the key, whose count is 0 if it is new. The pointer is valid until the next call.
func (s *entrySet) get(key entryKey) *entry {
	if 2*len(s.entries) >= len(s.slots) {
		s.grow()
	}
	slot := s.find(key)
	if *slot == 0 {
		if len(s.entries) == cap(s.entries) {
			// Double it. Append grows a large slice by only a quarter, and so would copy it many more times.
			s.entries = slices.Grow(s.entries, len(s.entries))
		}
		s.entries = append(s.entries, entry{entryKey: key})
		*slot = uint32(len(s.entries))
	}
	return &s.entries[*slot-1]
}

// find returns the slot that has the key, or else the free one that would take it.
func (s *entrySet) find(key entryKey) *uint32 {
	hash := (key.hash.Lo + key.extra + uint64(key.segment)) * s.multiplier
	position, _ := bits.Mul64(hash, uint64(len(s.slots))) // This takes the top bits of the hash, which are the best.
	for {
		slot := &s.slots[position]
		if *slot == 0 || s.entries[*slot-1].entryKey == key {
			return slot
		}
		position = (position + 1) & uint64(len(s.slots)-1)
	}
}

func (s *entrySet) grow() {
	const (
		minSlots = 256
		factor   = 4
	)
	s.slots = make([]uint32, max(minSlots, factor*len(s.slots)))
	s.multiplier = rand.Uint64() | 1
	for i := range s.entries {
		*s.find(s.entries[i].entryKey) = uint32(i + 1)
	}
}

// reset empties the set, and keeps its memory.
func (s *entrySet) reset() {
	s.entries = s.entries[:0]
	clear(s.slots)
}
