package census

import (
	"cmp"
	"slices"
)

// baselineModel is what the two baselines learn about one family from one train split. The majority baseline
// always answers with train's most frequent completion. The lookup baseline answers with the most frequent one
// after the same last user turn.
type baselineModel struct {
	// current counts the current run's completion in train, and majority is the most frequent one so far.
	current  answerCount
	majority answerCount
	// majorityHits are the examples of that completion in the held-out splits. They are scored only at the end,
	// since a later run can replace the majority.
	majorityHits []majorityHit

	// lookup is the prediction for the user turn of the run lookupRunID.
	lookup      vote
	lookupRunID int64
	// trained is set once train has a lookupEntry of this family. The rows of a mixture have none, and so a
	// mixture has no baselines.
	trained bool
}

// majorityHit counts the examples of a held-out segment that have the majority's completion.
type majorityHit struct {
	Segment  uint32
	Examples int64
}

// linkBaselines gives the segments of one subset and family a model to share, if the subset has a train split.
func (m *merger) linkBaselines() {
	type modelKey struct {
		train  *split
		family family
	}
	models := map[modelKey]*baselineModel{}
	for _, s := range m.segments {
		trainSplit := s.split.train
		if s.Split == train {
			trainSplit = s.split
		}
		if trainSplit == nil || s.OfRecords {
			continue
		}
		key := modelKey{train: trainSplit, family: s.family}
		if models[key] == nil {
			models[key] = new(baselineModel)
			m.models = append(m.models, models[key])
		}
		s.baseline = models[key]
	}
}

// updateMajority takes the occurrences of one completion, and makes it the majority answer of each train split
// in which it is the most frequent so far.
func (m *merger) updateMajority(run []loadedEntry) {
	for i := range run {
		s := m.segments[run[i].segment]
		if s.Split != train {
			continue
		}
		model := s.baseline
		model.current.add(m.runID, &run[i], s.family)
		if model.current.compare(model.majority) < 0 {
			model.majority = model.current
			model.majorityHits = model.majorityHits[:0]
		}
	}

	for i := range run {
		s := m.segments[run[i].segment]
		if s.isHeldOut() && s.baseline.majority.runID == m.runID {
			s.baseline.addHit(&run[i])
		}
	}
}

// addHit counts an entry of the majority's completion. Those of one segment come one after another, as a rule.
func (b *baselineModel) addHit(e *loadedEntry) {
	last := len(b.majorityHits) - 1
	if last >= 0 && b.majorityHits[last].Segment == e.segment {
		b.majorityHits[last].Examples += int64(e.count)
		return
	}
	b.majorityHits = append(b.majorityHits, majorityHit{Segment: e.segment, Examples: int64(e.count)})
}

// scoreMajority counts the examples that the baselines were tried on, and those that the majority got right.
func (m *merger) scoreMajority() {
	for i, s := range m.segments {
		if !s.isHeldOut() || s.OfRecords || !s.baseline.trained {
			continue
		}
		var right int64
		for _, hit := range s.baseline.majorityHits {
			if hit.Segment == uint32(i) {
				right += hit.Examples
			}
		}
		for _, r := range s.rows {
			baselines := &r.answersOf(s.family).baselines
			baselines.Examples += s.Examples
			baselines.MajorityRight += right
		}
	}
}

// vote counts how often one completion follows the current run's user turn in a train split.
type vote struct {
	segment    *mergedSegment
	completion uint64 // a lookupEntry's extra
	count      int64
	order      int // of its first entry in the run
}

// beats reports whether v is more frequent than other or, in a tie, was seen first.
func (v vote) beats(other vote) bool {
	if v.count != other.count {
		return v.count > other.count
	}
	return v.order < other.order
}

// reduceLookups takes all completions that follow one user turn. It finds what each train split predicts for
// the turn, and counts the held-out examples for which that is right.
func (m *merger) reduceLookups(run []loadedEntry) {
	m.predictLookups(run)
	for i := range run {
		e := &run[i]
		s := m.segments[e.segment]
		predicted := s.isHeldOut() && s.baseline.lookupRunID == m.runID
		if !predicted || s.baseline.lookup.completion != e.extra {
			continue
		}
		for _, r := range s.rows {
			r.answersOf(s.family).baselines.LookupRight += int64(e.count)
		}
	}
}

// predictLookups sets the prediction of each model whose train split has the run's user turn.
func (m *merger) predictLookups(run []loadedEntry) {
	m.votes = m.votes[:0]
	for i := range run {
		e := &run[i]
		s := m.segments[e.segment]
		if s.Split == train {
			m.votes = append(m.votes, vote{segment: s, completion: e.extra, count: int64(e.count), order: i})
		}
	}

	// Each count file has its own entry for a completion. Sorting makes those adjacent, so that they can be summed.
	slices.SortFunc(m.votes, func(a, b vote) int {
		return cmp.Or(
			cmp.Compare(a.segment.split.index, b.segment.split.index),
			cmp.Compare(a.completion, b.completion),
			cmp.Compare(a.order, b.order),
		)
	})
	var sum vote
	for _, v := range m.votes {
		if v.segment == sum.segment && v.completion == sum.completion {
			sum.count += v.count
		} else {
			sum = v
		}
		model := v.segment.baseline
		if model.lookupRunID != m.runID || sum.beats(model.lookup) {
			model.lookup = sum
			model.lookupRunID = m.runID
			model.trained = true
		}
	}
}
