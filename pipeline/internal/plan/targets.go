package plan

import (
	"cmp"
	"context"
	"slices"

	"github.com/babizoo/babizoo/internal/base/filename"
	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/unified"
)

// resolveTargets deals with several sources that would fill one split or one resource.
func (p *planner) resolveTargets(context.Context) error {
	for _, group := range p.groupByTarget() {
		switch {
		case len(group) == 1:
		case group[0].HoldsRecords():
			p.checkSeries(group)
		default:
			// Two lists of one name each serve their own files, so both stay.
			for _, resource := range group {
				resource.Resource = dialog.WithChecksum(resource.Resource, resource.File.SHA256)
			}
		}
	}
	return nil
}

// groupByTarget groups the sources, in their order. It drops one that has the same bytes as another of its group.
func (p *planner) groupByTarget() [][]*draft {
	var groups [][]*draft
	groupOf := map[string]int{}
	type content struct{ target, checksum string }
	firstWith := map[content]*draft{}
	for _, source := range p.remaining() {
		id := content{target: source.Target(), checksum: source.File.SHA256}
		if twin := firstWith[id]; twin != nil {
			source.twin = twin
			p.drop(source, "the same bytes as "+twin.File.Shown)
			continue
		}
		firstWith[id] = source

		at, known := groupOf[source.Target()]
		if !known {
			groupOf[source.Target()] = len(groups)
			groups = append(groups, []*draft{source})
			continue
		}
		groups[at] = append(groups[at], source)
	}
	return groups
}

// checkSeries checks the files of one split. They must be a series of JSON files, such as train-00000.jsonl and
// train-00001.jsonl.
func (p *planner) checkSeries(group []*draft) {
	slices.SortStableFunc(group, compareFileNumbers)
	for i, source := range group[1:] {
		previous := group[i]
		series, number := filename.Shard(source.File.Path)
		previousSeries, previousNumber := filename.Shard(previous.File.Path)

		inOneSeries := source.IsJSON() && previous.IsJSON() && series == previousSeries && previousNumber >= 0
		switch {
		case !inOneSeries || number == previousNumber:
			p.reportConflict(source, previous)
		case number > previousNumber+1:
			p.warn(source.input, "shard-gap",
				"the shard before this one is number %d: are those between them missing?", previousNumber)
		}
	}
}

func (p *planner) reportConflict(source, other *draft) {
	conflict := source.input.Errorf("conflict",
		"this file and %s differ, and both are %s: for a build, leave one out or rename it",
		other.File.Shown, source.Target())
	if p.options.AllowConflicts {
		conflict.Severity = unified.Warning
	}
	p.report(conflict)
}

// compareFileNumbers orders sources by the numbers that end their files' names.
func compareFileNumbers(a, b *draft) int {
	_, numberA := filename.Shard(a.File.Path)
	_, numberB := filename.Shard(b.File.Path)
	return cmp.Compare(numberA, numberB)
}
