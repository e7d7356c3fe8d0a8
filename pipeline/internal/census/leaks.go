package census

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"github.com/babizoo/babizoo/stats"
)

// maxPendingSets bounds the size of leakFinder.pending.
const maxPendingSets = 1 << 14

// leakFinder counts the examples that each pair of splits has in common.
//
// A run that is in n splits adds to n*(n-1)/2 pairs, and DBLL has the same questions in dozens of splits. So the
// runs that are in exactly the same set of splits are summed first, and the set's pairs are visited only once.
type leakFinder struct {
	splits []*split
	// pending has those sums, each sorted by split. The key is the splits' indexes as varints.
	pending map[string][]leakSide
	pairs   map[splitPair][2]leakSide
	// shared has the cells of the overlap map.
	shared map[mapCell]int64

	// These are reused by add.
	sides []leakSide
	key   []byte
}

// splitPair has the indexes of two splits, the lower one first.
type splitPair struct {
	first, second int
}

func (p splitPair) compare(other splitPair) int {
	return cmp.Or(cmp.Compare(p.first, other.first), cmp.Compare(p.second, other.second))
}

// mapCell names a cell of the overlap map, by two results of split.mapName.
type mapCell struct {
	row, column string
}

func (c mapCell) compare(other mapCell) int {
	return cmp.Or(cmp.Compare(c.row, other.row), cmp.Compare(c.column, other.column))
}

// mapName returns the name of the split's row and column in the overlap map, which does not tell subsets apart.
func (s *split) mapName() string {
	return s.Dataset + "/" + s.Split
}

// leakSide counts one split's examples in some runs, and names one of them as a sample.
type leakSide struct {
	split    int
	examples int64
	sample   exampleRef
}

// exampleRef has the three parts of an example's id.
type exampleRef struct {
	recordID textRef
	family   family
	ordinal  uint32
}

// compare orders examples by their records, as those were seen, and then by family and ordinal.
func (a exampleRef) compare(b exampleRef) int {
	return cmp.Or(a.recordID.compare(b.recordID), cmp.Compare(a.family, b.family), cmp.Compare(a.ordinal, b.ordinal))
}

func (a exampleRef) id(texts map[textRef]string) string {
	return fmt.Sprintf("%s/%s/%d", texts[a.recordID], families[a.family], a.ordinal)
}

func newLeakFinder(splits []*split) *leakFinder {
	return &leakFinder{
		splits:  splits,
		pending: map[string][]leakSide{},
		pairs:   map[splitPair][2]leakSide{},
		shared:  map[mapCell]int64{},
	}
}

// add takes a run of examples that are the same data.
func (l *leakFinder) add(run []loadedEntry, segments []*mergedSegment) {
	sides := l.sidesOf(run, segments)
	if len(sides) == 1 {
		return
	}

	l.key = l.key[:0]
	for _, side := range sides {
		l.key = binary.AppendUvarint(l.key, uint64(side.split))
	}
	if sums, ok := l.pending[string(l.key)]; ok {
		addSides(sums, sides)
		return
	}
	l.pending[string(l.key)] = slices.Clone(sides)
	if len(l.pending) == maxPendingSets {
		l.flush()
	}
}

// sidesOf returns one side for each split in a run, sorted by split, with the split's first example as the sample.
// The result is valid until the next call.
func (l *leakFinder) sidesOf(run []loadedEntry, segments []*mergedSegment) []leakSide {
	l.sides = l.sides[:0]
	for i := range run {
		e := &run[i]
		s := segments[e.segment]
		l.sides = append(l.sides, leakSide{
			split:    s.split.index,
			examples: e.examples(),
			sample:   exampleRef{recordID: e.textRef(), family: s.family, ordinal: e.ordinal},
		})
	}
	slices.SortStableFunc(l.sides, func(a, b leakSide) int { return cmp.Compare(a.split, b.split) })

	// Sum the sides of each split, in place.
	sums := l.sides[:1]
	for _, side := range l.sides[1:] {
		last := &sums[len(sums)-1]
		if last.split == side.split {
			last.examples += side.examples
		} else {
			sums = append(sums, side)
		}
	}
	return sums
}

// addSides adds sides to the sums of the same splits. The samples must be the same data, so they all come from
// one run: the one whose sample in the first split is the earliest.
func addSides(sums, sides []leakSide) {
	isEarlier := sides[0].sample.compare(sums[0].sample) < 0
	for i, side := range sides {
		sums[i].examples += side.examples
		if isEarlier {
			sums[i].sample = side.sample
		}
	}
}

// flush moves the pending sums into the pairs and the overlap map.
func (l *leakFinder) flush() {
	for _, sides := range l.pending {
		l.addToOverlapMap(sides)
		for i, a := range sides {
			for _, b := range sides[i+1:] {
				l.addToPair(a, b)
			}
		}
	}
	clear(l.pending)
}

func (l *leakFinder) addToPair(a, b leakSide) {
	if l.splits[a.split].referenceOnly && l.splits[b.split].referenceOnly {
		return
	}
	key := splitPair{first: a.split, second: b.split}
	sides := [2]leakSide{a, b}
	sums, known := l.pairs[key]
	if !known {
		l.pairs[key] = sides
		return
	}
	addSides(sums[:], sides[:])
	l.pairs[key] = sums
}

// addToOverlapMap counts each side's examples once in every column that has another of the splits.
func (l *leakFinder) addToOverlapMap(sides []leakSide) {
	splitsInColumn := map[string]int{}
	for _, side := range sides {
		splitsInColumn[l.splits[side.split].mapName()]++
	}
	for _, side := range sides {
		own := l.splits[side.split]
		if own.referenceOnly {
			continue
		}
		row := own.mapName()
		for column, splits := range splitsInColumn {
			hasOtherSplit := column != row || splits > 1
			if hasOtherSplit {
				l.shared[mapCell{row: row, column: column}] += side.examples
			}
		}
	}
}

// sampleRefs locates the texts that list needs for the ids of the samples.
func (l *leakFinder) sampleRefs() []textRef {
	var refs []textRef
	for _, sides := range l.pairs {
		refs = append(refs, sides[0].sample.recordID, sides[1].sample.recordID)
	}
	return refs
}

// list returns the pairs, the worst first.
func (l *leakFinder) list(texts map[textRef]string) []stats.Leak {
	leaks := []stats.Leak{}
	for _, key := range slices.SortedFunc(maps.Keys(l.pairs), splitPair.compare) {
		sides := l.pairs[key]
		first := l.sideFigures(sides[0], texts)
		second := l.sideFigures(sides[1], texts)

		// A train split is side B. Of two, the one that was not selected is.
		onlyFirstIsTrain := first.Split == train && second.Split != train
		if onlyFirstIsTrain || l.splits[key.first].referenceOnly {
			leaks = append(leaks, stats.Leak{A: second, B: first})
		} else {
			leaks = append(leaks, stats.Leak{A: first, B: second})
		}
	}
	slices.SortStableFunc(leaks, func(a, b stats.Leak) int {
		return cmp.Or(cmp.Compare(classify(a), classify(b)), cmp.Compare(b.A.Examples, a.A.Examples))
	})
	return leaks
}

func (l *leakFinder) sideFigures(side leakSide, texts map[textRef]string) stats.Side {
	s := l.splits[side.split]
	return stats.Side{
		Dataset:  s.Dataset,
		Subset:   s.Subset,
		Split:    s.Split,
		Examples: side.examples,
		Of:       s.examples,
		Sample:   side.sample.id(texts),
	}
}

// leakClass sorts leaks by how much they matter, the worst first.
type leakClass int

const (
	acrossDatasets leakClass = iota
	heldOutInTrain           // within one dataset
	otherLeak
)

func classify(leak stats.Leak) leakClass {
	switch {
	case leak.A.Dataset != leak.B.Dataset:
		return acrossDatasets
	case leak.A.Split != train && leak.B.Split == train:
		return heldOutInTrain
	default:
		return otherLeak
	}
}

// overlapMap returns the cells of the overlap map that are not zero, row by row.
func (l *leakFinder) overlapMap() []stats.Shared {
	rowSizes := map[string]int64{}
	for _, s := range l.splits {
		rowSizes[s.mapName()] += s.examples
	}

	cells := []stats.Shared{}
	for _, cell := range slices.SortedFunc(maps.Keys(l.shared), mapCell.compare) {
		cells = append(cells, stats.Shared{
			Row:      cell.row,
			Column:   cell.column,
			Examples: l.shared[cell],
			Of:       rowSizes[cell.row],
		})
	}
	return cells
}
