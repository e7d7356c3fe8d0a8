package spill

import "math/bits"

// A radix sort is some four times as fast as slices.SortFunc on a run's entries. BenchmarkSortEntries shows it.

const (
	digitBits   = 8
	digitValues = 1 << digitBits
	// fewEntries is the most that are sorted by insertion.
	fewEntries = 32
)

// sortEntries sorts entries in place. It groups them by the first bits in which their keys differ, and then sorts each
// group in the same way.
func sortEntries(entries []entry) {
	if len(entries) <= fewEntries {
		sortByInsertion(entries)
		return
	}
	d, differ := firstDigit(entries)
	if !differ {
		return
	}

	start := 0
	for _, end := range groupByDigit(entries, d) {
		if end-start > 1 {
			sortEntries(entries[start:end])
		}
		start = end
	}
}

func sortByInsertion(entries []entry) {
	for i := 1; i < len(entries); i++ {
		next := entries[i]
		place := i
		for ; place > 0 && next.key.compare(&entries[place-1].key) < 0; place-- {
			entries[place] = entries[place-1]
		}
		entries[place] = next
	}
}

// digit is the place of some bits in a key.
type digit struct {
	word  int
	shift int
}

func (d digit) of(e *entry) uint8 { return uint8(e.key[d.word] >> d.shift) }

// firstDigit returns the digit that starts at the highest bit in which any two keys differ.
func firstDigit(entries []entry) (d digit, differ bool) {
	for word, first := range entries[0].key {
		var differences uint64
		for i := range entries {
			differences |= entries[i].key[word] ^ first
		}
		if differences != 0 {
			return digit{word: word, shift: max(bits.Len64(differences)-digitBits, 0)}, true
		}
	}
	return digit{}, false
}

// groupByDigit orders the entries by a digit, and returns where the group of each value ends.
func groupByDigit(entries []entry, d digit) (ends [digitValues]int) {
	for i := range entries {
		ends[d.of(&entries[i])]++
	}
	// free is the first place of each group that may still hold an entry of another.
	var free [digitValues]int
	total := 0
	for value, count := range ends {
		free[value] = total
		total += count
		ends[value] = total
	}

	for value, end := range ends {
		for free[value] < end {
			here := &entries[free[value]]
			group := d.of(here)
			there := &entries[free[group]]
			*here, *there = *there, *here
			free[group]++
		}
	}
	return ends
}
