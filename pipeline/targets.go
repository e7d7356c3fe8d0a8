package pipeline

import (
	"cmp"
	"slices"

	"github.com/babizoo/babizoo/internal/base/filename"
	"github.com/babizoo/babizoo/unified"
)

func shardNumber(s *source) int {
	_, number := filename.Shard(s.file.Path)
	return number
}

// settleTargets deals with sources that claim one split or resource.
func (p *plan) settleTargets(validating bool) {
	rivals := map[string][]*source{}
	var targets []string
	for _, s := range p.live() {
		earlier := rivals[s.target()]
		if earlier == nil {
			targets = append(targets, s.target())
		}
		if i := slices.IndexFunc(earlier, func(other *source) bool { return other.sha256 == s.sha256 }); i >= 0 {
			s.twin = earlier[i]
			p.drop(s, "the same bytes as "+s.twin.file.Shown)
			continue
		}
		rivals[s.target()] = append(earlier, s)
	}
	for _, target := range targets {
		switch group := rivals[target]; {
		case !group[0].holdsRecords():
			// Two lists of one name each serve their own files, so both stay, named by their content.
			for i := 0; len(group) > 1 && i < len(group); i++ {
				group[i].Resource += "-" + group[i].sha256[:8]
			}
		case len(group) > 1:
			p.settleShards(group, validating)
		}
	}
}

// settleShards lets numbered JSON files of one series follow each other. Any other rivals are an error.
func (p *plan) settleShards(group []*source, validating bool) {
	slices.SortStableFunc(group, func(a, b *source) int { return cmp.Compare(shardNumber(a), shardNumber(b)) })
	for i, s := range group[1:] {
		before := group[i]
		series, number := filename.Shard(s.file.Path)
		beforeSeries, beforeNumber := filename.Shard(before.file.Path)
		switch {
		case !s.isJSON() || !before.isJSON() || series != beforeSeries || beforeNumber < 0 || number == beforeNumber:
			conflict := s.file.Errorf("conflict", "this file and %s differ, and both are %s: "+
				"for a build, leave one out or rename it", before.file.Shown, s.target())
			if validating { // each may be valid
				conflict.Severity = unified.Warning
			}
			p.findings = append(p.findings, *conflict)
		case number > beforeNumber+1:
			p.warn(s.file, "shard-gap", "the shard before this one is number %d: are those between them missing?", beforeNumber)
		}
	}
}
