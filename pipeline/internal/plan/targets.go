package plan

import (
	"cmp"
	"context"
	"path"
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

// checkSeries checks the files of one split. They must be a series of shards, such as train-00000.jsonl and
// train-00001.jsonl, or different sections, or a description must have given them their subset.
func (p *planner) checkSeries(group []*draft) {
	slices.SortStableFunc(group, compareFileNames)
	previous := group[0]
	for _, source := range group[1:] {
		series, number := filename.Shard(source.namingPath())
		previousSeries, previousNumber := filename.Shard(previous.namingPath())

		areShards := source.canBeShard() && previous.canBeShard()
		inOneSeries := areShards && series == previousSeries && previousNumber >= 0
		switch {
		case source.hasSubsetEntry() && previous.hasSubsetEntry():
		case previous.Section != "" && previous.Section != source.Section:
		case !inOneSeries || number == previousNumber:
			p.reportConflict(source, previous)
		case number > previousNumber+1:
			p.warn(source.input, "shard-gap",
				"the shard before this one is number %d: are those between them missing?", previousNumber)
		}
		if !source.dropped {
			previous = source
		}
	}
}

// canBeShard reports whether the source's format is one that tools cut into numbered files.
func (d *draft) canBeShard() bool { return d.IsJSON() || d.reader() != nil }

func (p *planner) reportConflict(source, other *draft) {
	if other.input.isStray && !source.input.isStray {
		source, other = other, source
	}
	conflict := source.input.Errorf("conflict",
		"this file and %s differ, and both are %s: for a build, leave one out or rename it",
		other.File.Shown, source.Target())
	if p.options.AllowConflicts {
		conflict.Severity = unified.Warning
		p.report(conflict)
		return
	}
	p.failFile(source.input, conflict)
}

// compareFileNames orders sources by their sections, and then by their files' paths, with a number at the end of a name
// taken as a number. The shards of one series go by their numbers alone, in whichever folders they lie.
func compareFileNames(a, b *draft) int {
	if a.Section != b.Section {
		return cmp.Compare(a.Section, b.Section)
	}
	seriesA, numberA := filename.Shard(a.namingPath())
	seriesB, numberB := filename.Shard(b.namingPath())
	byNumber := cmp.Compare(numberA, numberB)
	if !a.hasSubsetEntry() || !b.hasSubsetEntry() {
		return byNumber
	}
	byFolder := cmp.Compare(path.Dir(a.File.Path), path.Dir(b.File.Path))
	return cmp.Or(byFolder, cmp.Compare(seriesA, seriesB), byNumber, cmp.Compare(a.File.Path, b.File.Path))
}
