package census

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/stats"
)

// The percentages from which a figure makes a headline.
const (
	manyDuplicates = 10
	goodBaseline   = 50
	manyUnseen     = 5
)

// fewExamples is the size of a split below which its baselines are noise.
const fewExamples = 100

type headlineList []stats.Finding

func (f *headlineList) add(kind, format string, args ...any) {
	*f = append(*f, stats.Finding{Kind: kind, Message: fmt.Sprintf(format, args...)})
}

func share(part, whole int64) string {
	return fmt.Sprintf("%s of %s (%s)", human.Number(part), human.Count(whole, "example"), human.Percent(part, whole))
}

// headlines words what a user of the corpus should know first.
func headlines(s *stats.Stats) []stats.Finding {
	f := headlineList{}
	f.overlap(s)
	f.leaks(s.Leaks)
	if all, distinct := s.Tasks["total"], s.Distinct["total"]; percent(all-distinct, all) >= manyDuplicates {
		f.add("duplicates", "%s repeat another; %s are distinct.", share(all-distinct, all), human.Number(distinct))
	}
	for _, split := range worst(s.Splits, 2, manyDuplicates, func(s *stats.Split) float64 { return percent(s.Duplicates.Examples, examples(s)) }) {
		f.add("duplicates", "%s: %s repeat another of the same split.", keyOf(split), share(split.Duplicates.Examples, examples(split)))
	}
	for _, split := range worst(s.Splits, 3, goodBaseline, func(s *stats.Split) float64 {
		if b := s.Baselines; b != nil && b.Examples >= fewExamples {
			return max(b.Lookup, b.Majority)
		}
		return 0
	}) {
		b := split.Baselines
		how, right := "looking the last user turn up in train", b.LookupRight
		if b.MajorityRight >= right {
			how, right = "train's most frequent answer", b.MajorityRight
		}
		f.add("shortcut", "%s: %s gets %s right.", keyOf(split), how, share(right, b.Examples))
	}
	for _, split := range worst(s.Splits, 2, manyUnseen, func(s *stats.Split) float64 { return cmp.Or(s.HeldOut, new(stats.HeldOut)).UnseenPercent }) {
		f.add("unseen", "%s: %s of its tokens are not in its train split.", keyOf(split), human.Percent(split.UnseenTokens, split.Tokens))
	}
	return f
}

func examples(s *stats.Split) (all int64) {
	for _, n := range s.Examples {
		all += n
	}
	return all
}

// worst returns the worst split of each of the n worst datasets, if its score is at least the given one. The
// subsets of one dataset tend to share a fault, and would crowd the others out.
func worst(splits []stats.Split, n int, least float64, score func(*stats.Split) float64) (chosen []*stats.Split) {
	for i := range splits {
		s := &splits[i]
		switch last := len(chosen) - 1; {
		case score(s) < least || score(s) == 0:
		case last < 0 || chosen[last].Dataset != s.Dataset:
			chosen = append(chosen, s)
		case score(s) > score(chosen[last]):
			chosen[last] = s
		}
	}
	slices.SortStableFunc(chosen, func(a, b *stats.Split) int { return cmp.Compare(score(b), score(a)) })
	return chosen[:min(n, len(chosen))]
}

func (f *headlineList) overlap(s *stats.Stats) {
	var compared, overlapping, all, shared int64
	for _, split := range s.Splits {
		if split.HeldOut != nil {
			compared, all, shared = compared+1, all+split.HeldOut.Examples, shared+split.Overlap.Examples
			overlapping += min(split.Overlap.Examples, 1)
		}
	}
	// A validation split is often cut from train, and a paper reports the test split.
	named := worst(s.Splits, 4, 0, func(s *stats.Split) float64 {
		if s.Overlap.Examples > 0 && s.Split != "validation" {
			return 100 + s.HeldOut.OverlapPercent
		}
		return cmp.Or(s.HeldOut, new(stats.HeldOut)).OverlapPercent
	})
	for _, split := range named {
		f.add("overlap", "%s: %s are in its train split.", keyOf(split), share(split.Overlap.Examples, examples(split)))
	}
	if overlapping > int64(len(named)) {
		f.add("overlap", "In all, %s of %s overlap their train split, by %s.",
			human.Number(overlapping), human.Count(compared, "held-out split"), share(shared, all))
	}
}

// leaks names the largest leak between each two datasets, and the largest from one subset into another's train.
func (f *headlineList) leaks(leaks []stats.Leak) {
	const most = 5
	leaks = slices.DeleteFunc(slices.Clone(leaks), func(l stats.Leak) bool {
		return l.A.Dataset == l.B.Dataset && (l.A.Subset == l.B.Subset || l.A.Split == train || l.B.Split != train)
	})
	slices.SortStableFunc(leaks, func(a, b stats.Leak) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(notTest(a), notTest(b)), cmp.Compare(b.A.Examples, a.A.Examples))
	})
	named := map[[2]string]bool{}
	for _, l := range leaks {
		pair := [2]string{min(l.A.Dataset, l.B.Dataset), max(l.A.Dataset, l.B.Dataset)}
		if l.A.Dataset == l.B.Dataset {
			pair = [2]string{}
		}
		if !named[pair] && (len(named) < most-1 || pair == [2]string{}) {
			named[pair] = true
			f.add("leak", "%s/%s/%s: %s are also in %s/%s/%s.", l.A.Dataset, l.A.Subset, l.A.Split, share(l.A.Examples, l.A.Of), l.B.Dataset, l.B.Subset, l.B.Split)
		}
	}
}

func notTest(l stats.Leak) int {
	if l.A.Split == train || l.A.Split == "validation" {
		return 1
	}
	return 0
}
