package worker

import "github.com/babizoo/babizoo/unified"

// listedPerRule is how many findings of one rule in one file are listed before the rest are only counted.
const listedPerRule = 5

// Finding is a listed finding. It converts to a pipeline.Reported.
type Finding struct {
	unified.Finding
	// More counts the later findings of this rule in this file, which are not listed.
	More int
}

// FindingList gathers findings. It lists the first few of each rule in each file, so that its memory use does not
// grow with the data. The zero value is an empty list.
type FindingList struct {
	// KeepAll lists every finding.
	KeepAll bool
	Listed  []Finding

	indexes map[fileAndRule][]int // in Listed
}

type fileAndRule struct{ file, rule string }

// Add adds findings.
func (l *FindingList) Add(found ...unified.Finding) {
	for _, f := range found {
		l.Merge(Finding{Finding: f})
	}
}

// Merge adds a finding from another list, together with those that it counts.
func (l *FindingList) Merge(f Finding) {
	if l.KeepAll {
		l.Listed = append(l.Listed, f)
		return
	}

	key := fileAndRule{f.File, f.Rule}
	indexes := l.indexes[key]
	if len(indexes) == listedPerRule {
		last := &l.Listed[indexes[listedPerRule-1]]
		last.More += 1 + f.More
		return
	}

	if l.indexes == nil {
		l.indexes = map[fileAndRule][]int{}
	}
	l.indexes[key] = append(indexes, len(l.Listed))
	l.Listed = append(l.Listed, f)
}
