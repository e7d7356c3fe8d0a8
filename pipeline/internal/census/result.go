package census

import (
	"maps"
	"slices"
)

// Result is what the runs of one range add to the figures. Its fields are exported for JSON.
//
// Its lists have no keys. All mergers of the same files and options have the same rows and models, in the same order.
type Result struct {
	Range Range
	// Sums has a number for each of merger.sums, and Answers a list for each of merger.answers.
	Sums    []int64
	Answers [][]answerCount
	// Majorities has an item for each of merger.models.
	Majorities []majorityResult
	// Leaks are the sets of the leakFinder.
	Leaks [][]leakSide
}

// majorityResult is the part of a baselineModel that outlasts a run.
type majorityResult struct {
	Answer  answerCount   `json:",omitzero"`
	Hits    []majorityHit `json:",omitempty"`
	Trained bool          `json:",omitzero"`
}

// rows returns the rows of both tables, in order.
func (m *merger) rows() []*row { return slices.Concat(m.splitRows.sorted(), m.groupRows.sorted()) }

// sums returns all the figures that runs add to.
func (m *merger) sums() []*int64 {
	sums := m.allDistinct.sums()
	for _, dataset := range slices.Sorted(maps.Keys(m.datasetDistinct)) {
		sums = append(sums, m.datasetDistinct[dataset].sums()...)
	}
	for _, r := range m.rows() {
		sums = append(sums, r.distinctExamples.sums()...)
		sums = append(sums,
			&r.distinctRecords.count,
			&r.vocabulary.count,
			&r.overlap.Records,
			&r.overlap.Examples,
			&r.unseenTokens,
			&r.replies.baselines.LookupRight,
			&r.annotations.baselines.LookupRight,
		)
	}
	return sums
}

func (d *distinctByFamily) sums() []*int64 {
	sums := make([]*int64, len(families))
	for f := range families {
		sums[f] = &d[f].count
	}
	return sums
}

// answers returns all that has top answers.
func (m *merger) answers() []*answerStats {
	var all []*answerStats
	for _, r := range m.rows() {
		all = append(all, &r.replies, &r.annotations)
	}
	return all
}

// export returns what the runs so far have added.
func (m *merger) export(r Range) *Result {
	result := &Result{Range: r}
	for _, sum := range m.sums() {
		result.Sums = append(result.Sums, *sum)
	}
	for _, answers := range m.answers() {
		result.Answers = append(result.Answers, answers.top)
	}
	for _, model := range m.models {
		majority := majorityResult{Answer: model.majority, Hits: model.majorityHits, Trained: model.trained}
		result.Majorities = append(result.Majorities, majority)
	}
	for _, key := range slices.Sorted(maps.Keys(m.leaks.sets)) {
		result.Leaks = append(result.Leaks, m.leaks.sets[key])
	}
	return result
}

// include adds the result of a range. The order of the ranges makes no difference.
func (m *merger) include(result *Result) {
	for i, sum := range m.sums() {
		*sum += result.Sums[i]
	}
	for i, answers := range m.answers() {
		for _, answer := range result.Answers[i] {
			answers.rank(answer)
		}
	}
	for i, model := range m.models {
		majority := result.Majorities[i]
		model.trained = model.trained || majority.Trained
		if majority.Answer.compare(model.majority) < 0 {
			model.majority = majority.Answer
			model.majorityHits = majority.Hits
		}
	}
	for _, sides := range result.Leaks {
		m.leaks.addSet(sides)
	}
}
