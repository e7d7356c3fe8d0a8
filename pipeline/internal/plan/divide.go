package plan

import (
	"cmp"
	"context"
	"slices"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/filename"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/unified"
)

// divideSplits replaces the source of a file that holds several splits by a source for each of them.
func (p *planner) divideSplits(ctx context.Context) error {
	wholes := p.where(func(s *draft) bool {
		return s.Layout == adapters.JSONSplits && s.input.Fault == nil && s.reader() == nil
	})
	for _, whole := range wholes {
		// If no file lacks a split, --as-split overrules them all, and would make one split of this file's.
		if p.options.Split != "" && len(p.where(lacksSplit)) == 0 {
			return fault.Usagef("--as-split does not apply to %s, which names its own splits", whole.File.Shown)
		}

		members, err := p.findMembers(ctx, whole)
		if finding := findings.As(err); finding != nil {
			p.fail(whole, finding)
			continue
		}
		if err != nil {
			return err
		}

		whole.input.sources = p.sourcesOfMembers(whole, members)
		at := slices.Index(p.sources, whole)
		p.sources = slices.Replace(p.sources, at, at+1, whole.input.sources...)
	}
	return nil
}

func lacksSplit(source *draft) bool {
	if !source.HoldsRecords() || source.Layout == adapters.JSONSplits || source.input.isStray {
		return false
	}
	return source.Split == "" && source.input.splits().Sure() == ""
}

func (p *planner) findMembers(ctx context.Context, source *draft) ([]scan.Member, error) {
	text, err := p.finder.Decode(ctx, source.input.File, p.fallback)
	if err != nil {
		return nil, err
	}
	in, err := p.finder.Store.Open(ctx, text)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return scan.Members(in)
}

func (p *planner) sourcesOfMembers(whole *draft, members []scan.Member) []*draft {
	var sources []*draft
	seen := map[string]bool{}
	for _, member := range members {
		source := *whole
		source.Layout = adapters.JSON
		source.Split = cmp.Or(filename.SplitName(member.Key), member.Key, "_")
		source.member = &member
		source.hasSeveralSplits = len(members) > 1

		if seen[source.Split] {
			p.fail(&source, unified.Errorf(member.Start.Line, "conflict",
				"%q is the file's second list of the split %s", member.Key, source.Split))
		}
		seen[source.Split] = true
		sources = append(sources, &source)
	}
	return sources
}
