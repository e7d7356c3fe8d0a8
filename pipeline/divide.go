package pipeline

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/filename"
	"github.com/babizoo/babizoo/internal/data/input"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/unified"
)

// divide puts a source for each of its splits in the place of a file that has several.
func (j *job) divide(ctx context.Context, p *plan, finder *input.Finder) error {
	for _, whole := range p.where(func(s *source) bool { return s.Layout == adapters.JSONSplits && s.file.Fault == nil }) {
		if j.Split != "" && p.where(lacksSplit) == nil { // so it would overrule
			return fault.Usagef("--as-split does not apply to %s, which names its own splits", whole.file.Shown)
		}
		members, err := j.findMembers(ctx, whole, finder)
		if finding, ok := errors.AsType[*unified.Finding](err); ok {
			p.fail(whole, finding)
			continue
		} else if err != nil {
			return err
		}
		var divided []*source
		for _, member := range members {
			s := *whole
			s.Layout, s.Split, s.member = adapters.JSON, cmp.Or(filename.SplitName(member.Key), member.Key, "_"), &member
			if slices.ContainsFunc(divided, func(other *source) bool { return other.Split == s.Split }) {
				p.fail(&s, unified.Errorf(member.Start.Line, "conflict", "%q is the file's second list of the split %s", member.Key, s.Split))
			}
			divided = append(divided, &s)
		}
		at := slices.Index(p.sources, whole)
		p.sources = slices.Replace(p.sources, at, at+1, divided...)
	}
	return nil
}

func lacksSplit(s *source) bool {
	return s.holdsRecords() && s.Layout != adapters.JSONSplits && cmp.Or(s.Split, filename.Split(ownName(s.file))) == ""
}

func (j *job) findMembers(ctx context.Context, s *source, finder *input.Finder) ([]scan.Member, error) {
	fallback, err := input.Encoding(j.Encoding)
	if err != nil {
		return nil, err
	}
	text, err := finder.Decode(ctx, s.file, fallback)
	if err != nil {
		return nil, err
	}
	in, err := j.store.Open(ctx, text)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return scan.Members(in)
}
