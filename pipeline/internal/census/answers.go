package census

import (
	"cmp"
	"slices"

	"github.com/babizoo/babizoo/stats"
)

// topAnswers is how many of its most frequent answers a row shows.
const topAnswers = 5

// answerCount is a completion of one family, and the number of examples that have it. A Result has the exported
// fields.
type answerCount struct {
	Count  int64
	Text   textRef // its first occurrence
	Family family
	runID  int64 // the run of its entries, which identifies it
}

// add counts an entry of the run runID. If a still holds an earlier run's answer, it starts afresh.
func (a *answerCount) add(runID int64, e *loadedEntry, f family) {
	if a.runID != runID {
		*a = answerCount{runID: runID, Text: e.textRef(), Family: f}
	}
	a.Count += int64(e.count)
}

// compare puts the more frequent answer first or, in a tie, the one that was seen first.
func (a answerCount) compare(b answerCount) int {
	return cmp.Or(cmp.Compare(b.Count, a.Count), a.Text.compare(b.Text))
}

// answerStats is what a row knows about the completions of some of its families.
type answerStats struct {
	examples  int64
	current   answerCount   // of the current run
	top       []answerCount // sorted
	baselines stats.Baselines
}

// answersOf returns where the row counts the completions of a family.
func (r *row) answersOf(f family) *answerStats {
	if replyFamilies.has(f) {
		return &r.replies
	}
	return &r.annotations
}

// shownAnswers returns what the row's top answers and baselines are taken from. Annotations would distort the
// figures of the replies, so they are shown only where there are no replies.
func (r *row) shownAnswers() *answerStats {
	if r.replies.examples > 0 {
		return &r.replies
	}
	return &r.annotations
}

// reduceAnswers takes the occurrences of one completion, and updates the top answers and the majority baseline.
func (m *merger) reduceAnswers(run []loadedEntry) {
	// Several entries can count towards one row, so all are added before any row ranks the answer.
	for i := range run {
		s := m.segments[run[i].segment]
		for _, r := range s.rows {
			r.answersOf(s.family).current.add(m.runID, &run[i], s.family)
		}
	}
	for i := range run {
		s := m.segments[run[i].segment]
		for _, r := range s.rows {
			answers := r.answersOf(s.family)
			answers.rank(answers.current)
		}
	}
	m.updateMajority(run)
}

// rank puts an answer among the top ones, if it belongs there and is not there yet.
func (a *answerStats) rank(answer answerCount) {
	if len(a.top) == topAnswers && answer.compare(a.top[topAnswers-1]) >= 0 {
		return
	}
	index, found := slices.BinarySearchFunc(a.top, answer, answerCount.compare)
	if found {
		return
	}
	a.top = slices.Insert(a.top, index, answer)
	a.top = a.top[:min(len(a.top), topAnswers)]
}

func (a *answerStats) topFigures(texts map[textRef]string) []stats.Answer {
	answers := []stats.Answer{}
	for _, answer := range a.top {
		answers = append(answers, stats.Answer{
			Text:     texts[answer.Text],
			Task:     families[answer.Family],
			Examples: answer.Count,
		})
	}
	return answers
}

// baselineFigures returns nil if the baselines were tried on no example.
func (a *answerStats) baselineFigures() *stats.Baselines {
	if a.baselines.Examples == 0 {
		return nil
	}
	b := a.baselines
	b.Majority = percent(b.MajorityRight, b.Examples)
	b.Lookup = percent(b.LookupRight, b.Examples)
	return &b
}
