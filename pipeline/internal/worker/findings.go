package worker

import (
	"slices"

	"github.com/babizoo/babizoo/unified"
)

// listedPerRule is how many findings of one rule in one file are listed before the rest are only counted.
const listedPerRule = 5

// Finding is a listed finding. It converts to a pipeline.Reported.
type Finding struct {
	unified.Finding
	// More counts the later findings of this rule in this file, which are not listed.
	More int
}

// Listing says which findings a FindingList lists. The zero value lists the first few of each rule in each file.
type Listing struct {
	// Extra is how many findings it lists beyond those.
	Extra int
	// Ignore names rules whose findings are neither listed nor counted.
	Ignore []string
}

// FindingList gathers findings. It lists some and counts the rest, so that its memory use does not grow with the data.
// The zero value is an empty list.
type FindingList struct {
	Listing
	Listed []Finding

	groups map[findingKind]findingGroup
	extra  int // how many of Listed are beyond the first few of their kind
}

// findingKind is what the findings that are counted together have in common.
type findingKind struct {
	file, rule string
	severity   unified.Severity
}

// findingGroup describes the listed findings of one kind.
type findingGroup struct {
	count int
	last  int // the index in Listed
}

// Add adds findings.
func (l *FindingList) Add(found ...unified.Finding) {
	for _, f := range found {
		l.Merge(Finding{Finding: f})
	}
}

// Merge adds a finding from another list, together with those that it counts.
func (l *FindingList) Merge(f Finding) {
	if slices.Contains(l.Ignore, f.Rule) {
		return
	}

	kind := findingKind{file: f.File, rule: f.Rule, severity: f.Severity}
	group := l.groups[kind]
	if group.count >= listedPerRule {
		if l.extra == l.Extra {
			l.Listed[group.last].More += 1 + f.More
			return
		}
		l.extra++
	}

	if l.groups == nil {
		l.groups = map[findingKind]findingGroup{}
	}
	l.groups[kind] = findingGroup{count: group.count + 1, last: len(l.Listed)}
	l.Listed = append(l.Listed, f)
}
