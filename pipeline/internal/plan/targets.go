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
	p.checkShardCounts()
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
		switch {
		case source.hasSubsetEntry() && previous.hasSubsetEntry():
		case previous.Section != "" && previous.Section != source.Section:
		case !source.canFollow(previous):
			p.reportConflict(source, previous)
		case source.leavesGapAfter(previous):
			p.warn(source.input, "shard-gap",
				"the shard before this one is number %d: are those between them missing?", previous.shard().Number)
		}
		if !source.dropped {
			previous = source
		}
	}
}

// checkShardCounts warns of a series that lacks shards at its start or its end. A shard that was dropped for having
// the bytes of another is still there.
func (p *planner) checkShardCounts() {
	type series struct {
		target, name string
		total        int
	}
	var order []series
	shards := map[series][]*draft{}
	for _, source := range p.sources {
		isThere := !source.dropped || source.twin != nil || source.isEmpty
		if !isThere || !source.HoldsRecords() || source.IsStored() || !source.canBeShard() {
			continue
		}
		shard := source.shard()
		key := series{target: source.Target(), name: shard.Series, total: shard.Total}
		if shards[key] == nil {
			order = append(order, key)
		}
		shards[key] = append(shards[key], source)
	}

	for _, key := range order {
		first := slices.MinFunc(shards[key], compareFileNames)
		last := slices.MaxFunc(shards[key], compareFileNames)
		span := last.shard().Number - first.shard().Number + 1
		switch {
		case first.hasSeveralSplits:
		case span < key.total:
			p.warn(last.input, "shard-gap", "its name says that there are %d shards, but only those from %d to %d "+
				"are here: are the others missing?", key.total, first.shard().Number, last.shard().Number)
		case first.shard().IsPadded && first.shard().Number > 1:
			p.warn(first.input, "shard-gap",
				"the first shard is number %d: are those before it missing?", first.shard().Number)
		}
	}
}

func (d *draft) shard() filename.Shard { return filename.ShardOf(d.namingPath()) }

// canFollow reports whether the source is a later shard of the same series as another.
func (d *draft) canFollow(previous *draft) bool {
	own := d.shard()
	other := previous.shard()
	if own.IsUnique && other.IsUnique {
		return path.Base(d.File.Path) != path.Base(previous.File.Path)
	}
	areShards := d.canBeShard() && previous.canBeShard() && other.Number >= 0
	return areShards && own.Series == other.Series && own.Total == other.Total && own.Number != other.Number
}

// leavesGapAfter reports whether numbers are missing between an earlier shard and this one.
func (d *draft) leavesGapAfter(previous *draft) bool {
	const earliestYear = 1900
	own := d.shard()
	isDate := own.Number >= earliestYear && !own.IsPadded && own.Total == 0
	return !own.IsUnique && !isDate && own.Number > previous.shard().Number+1
}

// canBeShard reports whether the source's format is one that tools cut into numbered files, or its name a shard's.
func (d *draft) canBeShard() bool { return d.IsJSON() || d.reader() != nil || d.shard().IsMarked() }

func (p *planner) reportConflict(source, other *draft) {
	if other.input.isStray && !source.input.isStray {
		source, other = other, source
	}
	conflict := source.input.Errorf("conflict",
		"this file and %s differ, and both are %s: for a build, leave one out, rename it, "+
			"or give each its subset in a babizoo.yaml",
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
	shardA := a.shard()
	shardB := b.shard()
	byNumber := cmp.Compare(shardA.Number, shardB.Number)
	byPath := cmp.Compare(a.File.Path, b.File.Path)
	switch {
	case a.hasSubsetEntry() && b.hasSubsetEntry():
		byFolder := cmp.Compare(path.Dir(a.File.Path), path.Dir(b.File.Path))
		return cmp.Or(byFolder, cmp.Compare(shardA.Series, shardB.Series), byNumber, byPath)
	case shardA.IsUnique && shardB.IsUnique:
		return cmp.Or(byNumber, cmp.Compare(path.Base(a.File.Path), path.Base(b.File.Path)))
	}
	return byNumber
}
