package census

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"github.com/babizoo/babizoo/stats"
)

// heldClasses bounds the leakFinder's memory.
const heldClasses = 1 << 14

// leakFinder counts what each two splits have in common. DBLL has the same question in dozens of splits, so
// it first sums the runs that are in the same set of splits, and only then goes through the set's pairs.
type leakFinder struct {
	splits  []*split
	classes map[string][]member
	pairs   map[[2]int][2]member
	shared  map[[2]string]int64

	members []member
	name    []byte
}

// member is a split's part in some runs, with the example that stands for them.
type member struct {
	split    int
	examples int64
	sample   sample
}

type sample struct {
	record  textRef
	family  family
	ordinal uint32
}

func (s sample) compare(other sample) int {
	return cmp.Or(s.record.compare(other.record), cmp.Compare(s.family, other.family), cmp.Compare(s.ordinal, other.ordinal))
}

func (l *leakFinder) start(splits []*split) {
	l.splits, l.classes, l.pairs, l.shared = splits, map[string][]member{}, map[[2]int][2]member{}, map[[2]string]int64{}
}

func (l *leakFinder) add(run []placed, cells []*merged) {
	l.members, l.name = l.members[:0], l.name[:0]
	for i := range run {
		c := cells[run[i].cell]
		l.members = append(l.members, member{c.split.index, run[i].examples(), sample{run[i].ref(), c.family, run[i].ordinal}})
	}
	slices.SortStableFunc(l.members, func(a, b member) int { return cmp.Compare(a.split, b.split) })
	members := l.members[:1]
	for _, next := range l.members[1:] {
		if last := &members[len(members)-1]; last.split == next.split {
			last.examples += next.examples
		} else {
			members = append(members, next)
		}
	}
	if len(members) == 1 {
		return
	}
	for _, m := range members {
		l.name = binary.AppendUvarint(l.name, uint64(m.split))
	}
	if class := l.classes[string(l.name)]; class != nil {
		join(class, members)
		return
	}
	if l.classes[string(l.name)] = slices.Clone(members); len(l.classes) == heldClasses {
		l.flush()
	}
}

// join adds members to those of the same splits. The samples stay those of one run: the earliest in the first split.
func join(sums, members []member) {
	earlier := members[0].sample.compare(sums[0].sample) < 0
	for i, m := range members {
		if sums[i].examples += m.examples; earlier {
			sums[i].sample = m.sample
		}
	}
}

func (s *split) mapName() string { return s.Dataset + "/" + s.Split }

func (l *leakFinder) flush() {
	for _, class := range l.classes {
		columns := map[string]int{}
		for _, m := range class {
			columns[l.splits[m.split].mapName()]++
		}
		for i, a := range class {
			if own := l.splits[a.split]; !own.hidden {
				row := own.mapName()
				for column, splits := range columns {
					if column != row || splits > 1 {
						l.shared[[2]string{row, column}] += a.examples
					}
				}
			}
			for _, b := range class[i+1:] {
				name := [2]int{a.split, b.split}
				pair, known := l.pairs[name]
				if known {
					join(pair[:], []member{a, b})
				} else {
					pair = [2]member{a, b}
				}
				l.pairs[name] = pair
			}
		}
	}
	clear(l.classes)
	maps.DeleteFunc(l.pairs, func(name [2]int, _ [2]member) bool { return l.splits[name[0]].hidden && l.splits[name[1]].hidden })
}

func (l *leakFinder) wantSamples(texts map[textRef]string) {
	for _, pair := range l.pairs {
		texts[pair[0].sample.record], texts[pair[1].sample.record] = "", ""
	}
}

// list returns the pairs, the worst first.
func (l *leakFinder) list(texts map[textRef]string) []stats.Leak {
	side := func(m member) stats.Side {
		s := l.splits[m.split]
		return stats.Side{
			Dataset: s.Dataset, Subset: s.Subset, Split: s.Split, Examples: m.examples, Of: s.examples,
			Sample: fmt.Sprintf("%s/%s/%d", texts[m.sample.record], families[m.sample.family], m.sample.ordinal),
		}
	}
	leaks := []stats.Leak{}
	for _, name := range slices.SortedFunc(maps.Keys(l.pairs), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }) {
		leak := stats.Leak{A: side(l.pairs[name][0]), B: side(l.pairs[name][1])}
		if leak.A.Split == train && leak.B.Split != train || l.splits[name[0]].hidden {
			leak.A, leak.B = leak.B, leak.A
		}
		leaks = append(leaks, leak)
	}
	slices.SortStableFunc(leaks, func(a, b stats.Leak) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(b.A.Examples, a.A.Examples))
	})
	return leaks
}

// rank puts pairs across datasets first, and within a dataset held-out data that is in a train split.
func rank(leak stats.Leak) int {
	switch {
	case leak.A.Dataset != leak.B.Dataset:
		return 0
	case leak.A.Split != train && leak.B.Split == train:
		return 1
	}
	return 2
}

func (l *leakFinder) overlapMap() []stats.Shared {
	sizes := map[string]int64{}
	for _, s := range l.splits {
		sizes[s.mapName()] += s.examples
	}
	cells := []stats.Shared{}
	for _, name := range slices.SortedFunc(maps.Keys(l.shared), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		cells = append(cells, stats.Shared{Row: name[0], Column: name[1], Examples: l.shared[name], Of: sizes[name[0]]})
	}
	return cells
}
