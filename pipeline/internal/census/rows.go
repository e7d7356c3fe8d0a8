package census

import (
	"cmp"
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/stats"
	"github.com/babizoo/babizoo/unified"
)

// rowName names a split, or a group by some of these fields.
type rowName struct {
	selection.Key
	source string
	task   unified.Task
}

// groupNames returns the groups of a cell. By task, a record is in that of each of its families.
func groupNames(c cellName, by []string) (names []rowName) {
	var name rowName
	for _, dimension := range by {
		switch dimension {
		case "dataset":
			name.Dataset = c.Dataset
		case "subset":
			name.Dataset, name.Subset = c.Dataset, c.Subset
		case "split":
			name.Split = c.Split
		case "source":
			name.source = c.Source
		}
	}
	if len(by) > 0 && !slices.Contains(by, "task") {
		return []rowName{name}
	}
	for f := 0; f < len(families) && len(by) > 0; f++ {
		if name.task = families[f]; c.Families&(1<<f) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// row gathers the figures of a split or a group.
type row struct {
	name     rowName
	sum      *cell
	covers   []string
	examples map[unified.Task]int64
	shared   int64
	heldOut  *stats.HeldOut

	records, words distinct
	distinct       distinctSet
	overlap        stats.Count
	unseen         int64
	replies, rest  answers
}

type rowSet map[rowName]*row

func (set rowSet) row(name rowName) *row {
	if set[name] == nil {
		set[name] = &row{name: name, sum: newCell(cellName{}), examples: map[unified.Task]int64{}}
	}
	return set[name]
}

func (set rowSet) sorted() []*row {
	return slices.SortedFunc(maps.Values(set), func(a, b *row) int {
		return cmp.Or(cmp.Compare(a.name.source, b.name.source), selection.Compare(a.name.Key, b.name.Key),
			cmp.Compare(familyOf(a.name.task), familyOf(b.name.task)))
	})
}

func (set rowSet) figures(texts map[textRef]string) []stats.Split {
	all := []stats.Split{}
	for _, r := range set.sorted() {
		all = append(all, r.figures(texts))
	}
	return all
}

func (r *row) add(c *merged) {
	r.sum.add(c.cell)
	r.covers, r.shared = include(r.covers, c.Split), max(r.shared, c.shared)
	if !c.OfRecords {
		r.examples[families[c.family]] += c.Examples
		r.answersOf(c.family).examples += c.Examples
	}
	if c.split.train != nil {
		r.heldOut = cmp.Or(r.heldOut, new(stats.HeldOut))
		r.heldOut.Examples += c.Examples
		r.heldOut.Records += c.Records
		r.heldOut.Tokens += c.Tokens
	}
}

// percent is rounded, so that every machine writes the same digits.
func percent(part, whole int64) float64 {
	if whole == 0 {
		return 0
	}
	return math.Round(float64(part)*1e6/float64(whole)) / 1e4
}

func (r *row) figures(texts map[textRef]string) stats.Split {
	s := stats.Split{
		Source: r.name.source, Dataset: r.name.Dataset, Subset: r.name.Subset, Split: r.name.Split, Task: r.name.task, Covers: r.covers,
		Records: r.sum.Records, Turns: r.sum.Turns, Replies: r.sum.Replies, Examples: r.examples,
		Roles: r.sum.Roles, Tokens: r.sum.Tokens, Vocabulary: r.words.count,
		Prompts: lengths(r.sum.Prompts), Completions: lengths(r.sum.Completions), Answers: []stats.Answer{},
		Duplicates: stats.Count{Examples: r.sum.Examples - r.distinct.totals()["total"], Records: r.sum.Records - r.records.count},
		HeldOut:    r.heldOut, Overlap: r.overlap, UnseenTokens: r.unseen,
	}
	choices := lengths(r.sum.Candidates)
	s.Candidates = stats.Candidates{Total: choices.Tokens, Min: choices.Min, Max: choices.Max, Shared: r.shared}
	for _, n := range r.sum.Candidates {
		s.Candidates.Examples += n
	}
	if h := s.HeldOut; h != nil {
		h.OverlapPercent, h.UnseenPercent = percent(s.Overlap.Examples, h.Examples), percent(s.UnseenTokens, h.Tokens)
	}
	shown := r.shown()
	for _, a := range shown.top {
		s.Answers = append(s.Answers, stats.Answer{Text: texts[a.first], Task: families[a.family], Examples: a.count})
	}
	if b := shown.baselines; b.Examples > 0 {
		b.Majority, b.Lookup = percent(b.MajorityRight, b.Examples), percent(b.LookupRight, b.Examples)
		s.Baselines = &b
	}
	return s
}

// lengths describes a count of examples by length. A bin of the histogram runs from one power of two to
// just under the next.
func lengths(counts map[int]int64) stats.Lengths {
	l := stats.Lengths{Histogram: []stats.Bin{}}
	var all, seen int64
	for _, n := range counts {
		all += n
	}
	for _, length := range slices.Sorted(maps.Keys(counts)) {
		for rank, field := range map[int64]*int{50: &l.P50, 90: &l.P90, 95: &l.P95, 99: &l.P99} {
			if seen*100 < rank*all {
				*field = length
			}
		}
		if seen == 0 {
			l.Min = length
		}
		if last := len(l.Histogram) - 1; last < 0 || length > l.Histogram[last].To {
			end := 1 << bits.Len(uint(length))
			l.Histogram = append(l.Histogram, stats.Bin{From: end / 2, To: end - 1})
		}
		l.Histogram[len(l.Histogram)-1].Examples += counts[length]
		l.Max, l.Tokens, seen = length, l.Tokens+int64(length)*counts[length], seen+counts[length]
	}
	return l
}
