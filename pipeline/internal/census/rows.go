package census

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/stats"
	"github.com/babizoo/babizoo/unified"
)

// rowKey identifies a split's row, or a group's. A group has only the fields that the splits are grouped by.
type rowKey struct {
	selection.Key
	source string
	task   unified.Task
}

// groupKeys returns the groups that a segment counts towards. By task, a segment of records is in the group of
// each of its families.
func groupKeys(s segmentKey, by []string) []rowKey {
	if len(by) == 0 {
		return nil
	}

	var key rowKey
	for _, dimension := range by {
		switch dimension {
		case "dataset":
			key.Dataset = s.Dataset
		case "subset":
			key.Dataset = s.Dataset // a subset's name is unique only within its dataset
			key.Subset = s.Subset
		case "split":
			key.Split = s.Split
		case "source":
			key.source = s.Source
		}
	}
	if !slices.Contains(by, "task") {
		return []rowKey{key}
	}

	var keys []rowKey
	for f, task := range families {
		if s.Families.has(family(f)) {
			key.task = task
			keys = append(keys, key)
		}
	}
	return keys
}

// row collects the figures of a split or a group, which become one stats.Split.
type row struct {
	key rowKey

	// These come from the segments.
	sum              segment
	covers           []string
	examples         map[unified.Task]int64
	sharedCandidates int64
	heldOut          *stats.HeldOut // nil if none of its segments is held out

	// These come from the runs.
	distinctRecords  distinctCounter
	distinctExamples distinctByFamily
	vocabulary       distinctCounter
	overlap          stats.Count
	unseenTokens     int64
	replies          answerStats // of the replyFamilies
	annotations      answerStats // of all other families
}

// add adds the sums of a segment.
func (r *row) add(s *mergedSegment) {
	r.sum.add(&s.segment)
	r.covers = insertSorted(r.covers, s.Split)
	r.sharedCandidates = max(r.sharedCandidates, s.sharedCandidates)
	if !s.OfRecords {
		r.examples[families[s.family]] += s.Examples
		r.answersOf(s.family).examples += s.Examples
	}
	if s.isHeldOut() {
		if r.heldOut == nil {
			r.heldOut = new(stats.HeldOut)
		}
		r.heldOut.Examples += s.Examples
		r.heldOut.Records += s.Records
		r.heldOut.Tokens += s.Tokens
	}
}

// figures returns the finished row. Texts must have those of its top answers.
func (r *row) figures(texts map[textRef]string) stats.Split {
	answers := r.shownAnswers()
	return stats.Split{
		Source:  r.key.source,
		Dataset: r.key.Dataset,
		Subset:  r.key.Subset,
		Split:   r.key.Split,
		Task:    r.key.task,
		Covers:  r.covers,

		Records:  r.sum.Records,
		Turns:    r.sum.Turns,
		Replies:  r.sum.Replies,
		Examples: r.examples,

		Roles:       r.sum.Roles,
		Tokens:      r.sum.Tokens,
		Vocabulary:  r.vocabulary.count,
		Prompts:     describeLengths(r.sum.Prompts),
		Completions: describeLengths(r.sum.Completions),
		Candidates:  r.candidateFigures(),
		Answers:     answers.topFigures(texts),
		Gold:        r.sum.gold(),
		Duplicates: stats.Count{
			Examples: r.sum.Examples - r.distinctExamples.totals()[totalKey],
			Records:  r.sum.Records - r.distinctRecords.count,
		},

		HeldOut:      r.heldOutFigures(),
		Overlap:      r.overlap,
		UnseenTokens: r.unseenTokens,
		Baselines:    answers.baselineFigures(),
	}
}

func (r *row) candidateFigures() stats.Candidates {
	// A list of candidates has a length as a prompt has, so Tokens here is the number of all candidates.
	lengths := describeLengths(r.sum.Candidates)
	return stats.Candidates{
		Examples: sumValues(r.sum.Candidates),
		Total:    lengths.Tokens,
		Min:      lengths.Min,
		Max:      lengths.Max,
		Shared:   r.sharedCandidates,
	}
}

func (r *row) heldOutFigures() *stats.HeldOut {
	if r.heldOut == nil {
		return nil
	}
	heldOut := *r.heldOut
	heldOut.OverlapPercent = percent(r.overlap.Examples, heldOut.Examples)
	heldOut.UnseenPercent = percent(r.unseenTokens, heldOut.Tokens)
	return &heldOut
}

// percent returns a percentage, rounded to four decimals so that every machine writes the same digits.
func percent(part, whole int64) float64 {
	if whole == 0 {
		return 0
	}
	return math.Round(float64(part)*1e6/float64(whole)) / 1e4
}

// rowSet has the rows of one table.
type rowSet map[rowKey]*row

// row returns the row with the given key, which it creates if need be.
func (set rowSet) row(key rowKey) *row {
	if set[key] == nil {
		set[key] = &row{key: key, sum: newSegment(segmentKey{}), examples: map[unified.Task]int64{}}
	}
	return set[key]
}

// answerRefs locates the texts that figures needs.
func (set rowSet) answerRefs() []textRef {
	var refs []textRef
	for _, r := range set {
		for _, a := range r.shownAnswers().top {
			refs = append(refs, a.Text)
		}
	}
	return refs
}

// figures returns the finished rows, in order.
func (set rowSet) figures(texts map[textRef]string) []stats.Split {
	all := []stats.Split{}
	for _, r := range set.sorted() {
		all = append(all, r.figures(texts))
	}
	return all
}

func (set rowSet) sorted() []*row {
	return slices.SortedFunc(maps.Values(set), func(a, b *row) int { return compareRowKeys(a.key, b.key) })
}

func compareRowKeys(a, b rowKey) int {
	return cmp.Or(
		cmp.Compare(a.source, b.source),
		selection.Compare(a.Key, b.Key),
		cmp.Compare(familyOf(a.task), familyOf(b.task)),
	)
}
