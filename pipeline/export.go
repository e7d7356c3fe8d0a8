package pipeline

import (
	"context"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/pipeline/internal/census"
	"github.com/babizoo/babizoo/pipeline/internal/export"
	"github.com/babizoo/babizoo/stats"
	"github.com/babizoo/babizoo/unified"
)

// exported is a subset with what came of writing it.
type exported struct {
	export.Subset
	files  []corpus.File
	counts []stats.Split
}

// export writes another tool's format. Its files can span shards, so a worker takes a whole subset.
func (j *job) export(ctx context.Context, location, out string, format export.Format) (_ Summary, err error) {
	if err := j.claim(ctx, []string{location}, out); err != nil {
		return Summary{}, err
	}
	defer func() { j.release(ctx, err) }()
	p, err := j.plan(ctx, []string{location})
	if err != nil {
		return Summary{}, err
	}
	var subsets []*exported
	var total int64
	for i, part := range p.parts {
		if i == 0 || part.Dataset != p.parts[i-1].Dataset || part.Subset != p.parts[i-1].Subset {
			subsets = append(subsets, &exported{Subset: export.Subset{Corpus: part.file.Corpus}})
		}
		s := subsets[len(subsets)-1]
		s.Shards, total = append(s.Shards, part.stored), total+part.size()
	}
	if err := j.checkExpressible(ctx, subsets, format); err != nil {
		return Summary{}, err
	}
	j.meter.add(0, total)
	err = parallel.Each(ctx, j.Workers, subsets, func(ctx context.Context, s *exported) error {
		j.connect(ctx, s)
		return format.Write(ctx, &s.Subset)
	})
	if err != nil {
		return Summary{}, err
	}

	m := j.newManifest(p.parts)
	var summary Summary
	var counts []stats.Split
	for _, s := range subsets {
		m.Files, counts = append(m.Files, s.files...), append(counts, s.counts...)
		summary.Examples += s.Examples
		summary.Omitted += s.Omitted
	}
	if summary.Stats, summary.Files = census.Sum(counts), int64(len(m.Files)); summary.Files == 0 {
		return summary, j.nothingToWrite(summary)
	}
	sortFiles(m)
	for i := 1; i < len(m.Files); i++ {
		if a, b := m.Files[i-1], m.Files[i]; a.Path == b.Path {
			return summary, fault.Usagef("%s/%s and %s/%s would both be written to %s; select one at a time", a.Dataset, a.Subset, b.Dataset, b.Subset, a.Path)
		}
	}
	return summary, j.folder.Commit(ctx, m)
}

// connect gives a subset its means of reading and writing.
func (j *job) connect(ctx context.Context, s *exported) {
	s.Records = func(shards ...corpus.File) iter.Seq2[*unified.Record, error] {
		return func(yield func(*unified.Record, error) bool) {
			for _, shard := range shards {
				s.counts = append(s.counts, stats.Split{})
				for r, err := range s.Corpus.Read(ctx, shard) {
					if err == nil {
						census.Count(&s.counts[len(s.counts)-1], r)
					}
					if !yield(r, err) || err != nil {
						return
					}
				}
				j.meter.add(shard.Bytes, 0)
			}
		}
	}
	s.Put = func(entry corpus.File, fill func(io.Writer) (int64, error)) error {
		f, err := j.folder.Stage(ctx, entry, fill)
		if f.Rows > 0 {
			s.files = append(s.files, f)
		}
		return err
	}
}

// checkExpressible looks at each subset's first record, to refuse before any work is done.
func (j *job) checkExpressible(ctx context.Context, subsets []*exported, format export.Format) error {
	reasons, err := parallel.Map(ctx, j.Workers, subsets, func(ctx context.Context, s *exported) (string, error) {
		for r, err := range s.Corpus.Read(ctx, s.Shards[0]) {
			if err != nil {
				return "", err
			}
			return format.Refuses(s.Shards[0], r), nil
		}
		return "", nil
	})
	if err != nil {
		return err
	}
	var refused, able []string
	flawed := map[string]bool{}
	for i, s := range subsets {
		if first := s.Shards[0]; reasons[i] != "" {
			refused, flawed[first.Dataset] = append(refused, first.Dataset+"/"+first.Subset+": "+reasons[i]), true
		}
	}
	if refused == nil {
		return nil
	}
	for i, s := range subsets {
		if first := s.Shards[0]; !flawed[first.Dataset] {
			able = append(able, first.Dataset)
		} else if reasons[i] == "" {
			able = append(able, first.Dataset+"/"+first.Subset)
		}
	}
	advice := ""
	if able != nil {
		advice = "\nFor what " + j.kind + " can express, pass --select " + strings.Join(slices.Compact(able), ",")
	}
	return fault.Usagef("the format %s cannot express\n  %s\nThe formats seq, chat, parlai, cams and text can.%s", j.kind, strings.Join(refused, "\n  "), advice)
}
