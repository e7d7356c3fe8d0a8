package census

import (
	"cmp"
	"context"
	"slices"

	"github.com/babizoo/babizoo/stats"
)

// maxListedLeaks is how many pairs of splits the list of leaks has at most.
const maxListedLeaks = 10_000

// leak is a pair of splits that have data in common. If one of them is a train split, it is b.
type leak struct {
	a, b  leakSide
	class leakClass
	// isOfTest says that a is a test split, whatever it is called.
	isOfTest bool
}

// leakClass sorts leaks by how much they matter, the worst first.
type leakClass int

const (
	acrossDatasets leakClass = iota
	heldOutInTrain           // within one dataset
	otherLeak
)

// newLeak takes the sides in the order of their splits.
func (l *leakFinder) newLeak(first, second leakSide) leak {
	// Of two train splits, b is the one that was not selected.
	onlyFirstIsTrain := l.splits[first.Split].Split == train && l.splits[second.Split].Split != train
	if onlyFirstIsTrain || l.splits[first.Split].referenceOnly {
		first, second = second, first
	}

	a := l.splits[first.Split]
	b := l.splits[second.Split]
	pair := leak{a: first, b: second, class: otherLeak, isOfTest: a.Split != train && a.Split != validation}
	switch {
	case a.Dataset != b.Dataset:
		pair.class = acrossDatasets
	case a.Split != train && b.Split == train:
		pair.class = heldOutInTrain
	}
	return pair
}

// compareForList puts the worst class first, and within it the largest leak.
func compareForList(x, y leak) int {
	if x.class != y.class {
		return cmp.Compare(x.class, y.class)
	}
	return compareSizes(x, y)
}

// compareForHeadline puts the leaks of test splits before larger ones of other splits.
func compareForHeadline(x, y leak) int {
	switch {
	case x.isOfTest == y.isOfTest:
		return compareSizes(x, y)
	case x.isOfTest:
		return -1
	}
	return 1
}

// compareSizes puts the larger leak first, and of two equal ones that of the earlier splits.
func compareSizes(x, y leak) int {
	if x.a.Examples != y.a.Examples {
		return cmp.Compare(y.a.Examples, x.a.Examples)
	}
	return cmp.Or(
		cmp.Compare(min(x.a.Split, x.b.Split), min(y.a.Split, y.b.Split)),
		cmp.Compare(max(x.a.Split, x.b.Split), max(y.a.Split, y.b.Split)),
	)
}

// eachPair calls visit for each pair of splits that have data in common. It adds up one split's pairs at a time, so its
// memory does not grow with their number.
func (l *leakFinder) eachPair(ctx context.Context, visit func(leak)) error {
	// tails has for each split the sets that it is in, each from that split on.
	tails := make([][][]leakSide, len(l.splits))
	for _, set := range l.sets {
		for i, side := range set {
			tails[side.Split] = append(tails[side.Split], set[i:])
		}
	}

	sums := make([][2]leakSide, len(l.splits)) // by the second split
	var partners []int
	for first, sets := range tails {
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, set := range sets {
			for _, other := range set[1:] {
				sides := [2]leakSide{set[0], other}
				sum := &sums[other.Split]
				if sum[0].Examples > 0 {
					addSides(sum[:], sides[:])
					continue
				}
				*sum = sides
				partners = append(partners, other.Split)
			}
		}

		for _, second := range partners {
			if !l.splits[first].referenceOnly || !l.splits[second].referenceOnly {
				visit(l.newLeak(sums[second][0], sums[second][1]))
			}
			sums[second][0].Examples = 0
		}
		partners = partners[:0]
	}
	return nil
}

// worstLeaks is what the figures say about the pairs.
type worstLeaks struct {
	// listed has the worst pairs, and unlisted counts the others.
	listed   []leak
	unlisted int64
	// betweenDatasets has the worst leak of each of the few pairs of datasets whose leaks are worst.
	betweenDatasets []leak
	// betweenSubsets has the worst leak, if there is any, from a held-out split into the train split of another subset
	// of its dataset. One into that of its own subset is overlap, and has a headline of that kind.
	betweenSubsets []leak
}

// findWorst goes through all pairs. It fills listed only if that is wanted.
func (l *leakFinder) findWorst(ctx context.Context, wantsList bool) (*worstLeaks, error) {
	worst := new(worstLeaks)
	err := l.eachPair(ctx, func(pair leak) {
		if wantsList {
			worst.list(pair)
		}
		switch {
		case pair.class == acrossDatasets:
			worst.betweenDatasets = l.keepWorst(worst.betweenDatasets, pair, maxLeakPairs)
		case pair.class == heldOutInTrain && l.splits[pair.a.Split].Subset != l.splits[pair.b.Split].Subset:
			worst.betweenSubsets = l.keepWorst(worst.betweenSubsets, pair, 1)
		}
	})
	worst.trimList()
	return worst, err
}

// list adds a pair. The list may grow to twice its length before it is sorted and cut, which is as fast as a heap.
func (w *worstLeaks) list(pair leak) {
	hasBeenCut := w.unlisted > 0
	if hasBeenCut && compareForList(pair, w.listed[maxListedLeaks-1]) > 0 {
		w.unlisted++
		return
	}
	w.listed = append(w.listed, pair)
	if len(w.listed) == 2*maxListedLeaks {
		w.trimList()
	}
}

func (w *worstLeaks) trimList() {
	slices.SortFunc(w.listed, compareForList)
	if excess := len(w.listed) - maxListedLeaks; excess > 0 {
		w.unlisted += int64(excess)
		w.listed = w.listed[:maxListedLeaks]
	}
}

// keepWorst adds a leak to the few worst, which are sorted, and among which no pair of datasets is twice.
func (l *leakFinder) keepWorst(worst []leak, pair leak, limit int) []leak {
	if len(worst) == limit && compareForHeadline(pair, worst[limit-1]) > 0 {
		return worst
	}
	rival := slices.IndexFunc(worst, func(other leak) bool { return l.datasetsOf(other) == l.datasetsOf(pair) })
	switch {
	case rival < 0:
		worst = append(worst, pair)
	case compareForHeadline(pair, worst[rival]) < 0:
		worst[rival] = pair
	default:
		return worst
	}
	slices.SortFunc(worst, compareForHeadline)
	return worst[:min(len(worst), limit)]
}

func (l *leakFinder) datasetsOf(pair leak) [2]string {
	a := l.splits[pair.a.Split].Dataset
	b := l.splits[pair.b.Split].Dataset
	return [2]string{min(a, b), max(a, b)}
}

// sampleRefs locates the texts that the ids of the listed samples need.
func (w *worstLeaks) sampleRefs() []textRef {
	var refs []textRef
	for _, pair := range w.listed {
		refs = append(refs, pair.a.Sample.RecordID, pair.b.Sample.RecordID)
	}
	return refs
}

func (l *leakFinder) figures(pairs []leak, texts map[textRef]string) []stats.Leak {
	leaks := []stats.Leak{}
	for _, pair := range pairs {
		leaks = append(leaks, stats.Leak{A: l.sideFigures(pair.a, texts), B: l.sideFigures(pair.b, texts)})
	}
	return leaks
}

func (l *leakFinder) sideFigures(side leakSide, texts map[textRef]string) stats.Side {
	s := l.splits[side.Split]
	return stats.Side{
		Dataset:  s.Dataset,
		Subset:   s.Subset,
		Split:    s.Split,
		Examples: side.Examples,
		Of:       s.examples,
		Sample:   side.Sample.id(texts),
	}
}
