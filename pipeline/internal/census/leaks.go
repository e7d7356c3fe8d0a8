package census

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"github.com/babizoo/babizoo/stats"
)

// maxMapNames is how many rows and columns the overlap map has at most.
const maxMapNames = 100

// leakFinder counts the examples that splits have in common.
//
// A run that is in n splits belongs to n*(n-1)/2 pairs, which is too many to keep. So it keeps only a sum for each
// set of splits that some run is in, and leakpairs.go derives the pairs from those.
type leakFinder struct {
	splits []*split
	// sets has those sums, each sorted by split. The key is the splits' indexes as varints.
	sets map[string][]leakSide

	// These are reused by add.
	sides []leakSide
	key   []byte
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

// leakSide counts one split's examples in some runs, and names one of them as a sample. Its fields and
// those of exampleRef are exported for the JSON of a Result.
type leakSide struct {
	Split    int
	Examples int64
	Sample   exampleRef
}

// exampleRef has the three parts of an example's id.
type exampleRef struct {
	RecordID textRef
	Family   family
	Ordinal  uint32
}

// compare orders examples by their records, as those were seen, and then by family and ordinal.
func (a exampleRef) compare(b exampleRef) int {
	return cmp.Or(a.RecordID.compare(b.RecordID), cmp.Compare(a.Family, b.Family), cmp.Compare(a.Ordinal, b.Ordinal))
}

func (a exampleRef) id(texts map[textRef]string) string {
	return fmt.Sprintf("%s/%s/%d", texts[a.RecordID], families[a.Family], a.Ordinal)
}

func newLeakFinder(splits []*split) *leakFinder {
	return &leakFinder{splits: splits, sets: map[string][]leakSide{}}
}

// add takes a run of examples that are the same data.
func (l *leakFinder) add(run []loadedEntry, segments []*mergedSegment) {
	sides := l.sidesOf(run, segments)
	if len(sides) > 1 {
		l.addSet(sides)
	}
}

// addSet adds the sides of some runs, which are sorted by split, to the sums of that set of splits.
func (l *leakFinder) addSet(sides []leakSide) {
	l.key = l.key[:0]
	for _, side := range sides {
		l.key = binary.AppendUvarint(l.key, uint64(side.Split))
	}
	if sums, ok := l.sets[string(l.key)]; ok {
		addSides(sums, sides)
		return
	}
	l.sets[string(l.key)] = slices.Clone(sides)
}

// sidesOf returns one side for each split in a run, sorted by split, with the split's first example as the sample.
// The result is valid until the next call.
func (l *leakFinder) sidesOf(run []loadedEntry, segments []*mergedSegment) []leakSide {
	l.sides = l.sides[:0]
	for i := range run {
		e := &run[i]
		s := segments[e.segment]
		l.sides = append(l.sides, leakSide{
			Split:    s.split.index,
			Examples: e.examples(),
			Sample:   exampleRef{RecordID: e.textRef(), Family: s.family, Ordinal: e.ordinal},
		})
	}
	slices.SortStableFunc(l.sides, func(a, b leakSide) int { return cmp.Compare(a.Split, b.Split) })

	// Sum the sides of each split, in place.
	sums := l.sides[:1]
	for _, side := range l.sides[1:] {
		last := &sums[len(sums)-1]
		if last.Split == side.Split {
			last.Examples += side.Examples
		} else {
			sums = append(sums, side)
		}
	}
	return sums
}

// addSides adds sides to the sums of the same splits. The samples must be the same data, so they all come from
// one run: the one whose sample in the first split is the earliest.
func addSides(sums, sides []leakSide) {
	isEarlier := sides[0].Sample.compare(sums[0].Sample) < 0
	for i, side := range sides {
		sums[i].Examples += side.Examples
		if isEarlier {
			sums[i].Sample = side.Sample
		}
	}
}

// mapNames returns the names that the overlap map has room for: those whose splits share the most examples.
func (l *leakFinder) mapNames() map[string]bool {
	shared := map[string]int64{}
	for _, sides := range l.sets {
		for _, side := range sides {
			shared[l.splits[side.Split].mapName()] += side.Examples
		}
	}
	names := slices.SortedFunc(maps.Keys(shared), func(a, b string) int {
		return cmp.Or(cmp.Compare(shared[b], shared[a]), cmp.Compare(a, b))
	})

	chosen := map[string]bool{}
	for _, name := range names[:min(len(names), maxMapNames)] {
		chosen[name] = true
	}
	return chosen
}

// addToOverlapMap counts each side's examples once in every column that has another of the splits.
func (l *leakFinder) addToOverlapMap(shared map[mapCell]int64, names map[string]bool, sides []leakSide) {
	splitsInColumn := map[string]int{}
	for _, side := range sides {
		if column := l.splits[side.Split].mapName(); names[column] {
			splitsInColumn[column]++
		}
	}
	for _, side := range sides {
		own := l.splits[side.Split]
		row := own.mapName()
		if own.referenceOnly || !names[row] {
			continue
		}
		for column, splits := range splitsInColumn {
			hasOtherSplit := column != row || splits > 1
			if hasOtherSplit {
				shared[mapCell{row: row, column: column}] += side.Examples
			}
		}
	}
}

// overlapMap returns the cells of the overlap map that are not zero, row by row.
func (l *leakFinder) overlapMap() []stats.Shared {
	names := l.mapNames()
	shared := map[mapCell]int64{}
	for _, sides := range l.sets {
		l.addToOverlapMap(shared, names, sides)
	}

	rowSizes := map[string]int64{}
	for _, s := range l.splits {
		rowSizes[s.mapName()] += s.examples
	}

	cells := []stats.Shared{}
	for _, cell := range slices.SortedFunc(maps.Keys(shared), mapCell.compare) {
		cells = append(cells, stats.Shared{
			Row:      cell.row,
			Column:   cell.column,
			Examples: shared[cell],
			Of:       rowSizes[cell.row],
		})
	}
	return cells
}
