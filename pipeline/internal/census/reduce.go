package census

import "github.com/babizoo/babizoo/stats"

// This file reduces the runs of records, examples and tokens. Those of answers are in answers.go, and those of
// the lookup baseline in baselines.go.

// isInTrain reports whether the current run has an entry of the train split that s is compared with.
func (m *merger) isInTrain(s *mergedSegment) bool {
	return s.isHeldOut() && s.split.train.lastRunID == m.runID
}

// reduceRecords takes the copies of one record, and counts distinct and overlapping records.
func (m *merger) reduceRecords(run []loadedEntry) {
	for i := range run {
		e := &run[i]
		s := m.segments[e.segment]
		overlaps := m.isInTrain(s)
		for _, r := range s.rows {
			r.distinctRecords.add(m.runID, 1)
			if overlaps {
				r.overlap.Records += int64(e.count)
			}
		}
	}
}

// reduceExamples takes examples that are the same data, and counts distinct, overlapping and leaked examples.
func (m *merger) reduceExamples(run []loadedEntry) {
	for i := range run {
		e := &run[i]
		s := m.segments[e.segment]
		for _, distinct := range s.distinct {
			distinct.add(m.runID, int64(e.extra))
		}
		if m.isInTrain(s) {
			for _, r := range s.rows {
				r.overlap.Examples += e.examples()
			}
		}
	}
	if len(run) > 1 {
		m.leaks.add(run, m.segments)
	}
}

// reduceTokens takes the occurrences of one token, and counts the vocabulary and the unseen tokens.
func (m *merger) reduceTokens(run []loadedEntry) {
	for i := range run {
		e := &run[i]
		s := m.segments[e.segment]
		unseen := s.isHeldOut() && !m.isInTrain(s)
		for _, r := range s.rows {
			r.vocabulary.add(m.runID, 1)
			if unseen {
				r.unseenTokens += int64(e.count)
			}
		}
	}
}

// distinctCounter counts distinct things. Each run adds to it once, however many entries the run has.
type distinctCounter struct {
	count int64
	runID int64
	added int64 // what the run runID has added so far
}

// add notes an entry that stands for n distinct things. That is 1, except for a whole record's examples of one
// family. Equal records can differ in how many examples they have, and then the largest number counts.
func (d *distinctCounter) add(runID, n int64) {
	if d.runID != runID {
		d.runID = runID
		d.added = 0
	}
	if n > d.added {
		d.count += n - d.added
		d.added = n
	}
}

// distinctByFamily counts the distinct examples of each family.
type distinctByFamily [maxFamilies]distinctCounter

func (d *distinctByFamily) totals() stats.Totals {
	totals := stats.Totals{}
	for f, task := range families {
		if d[f].count > 0 {
			addTotal(totals, task, d[f].count)
		}
	}
	return totals
}
