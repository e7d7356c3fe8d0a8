package pipeline

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/base/tokens"
	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/internal/data/mixed"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/pipeline/internal/census"
	"github.com/babizoo/babizoo/stats"
	"github.com/babizoo/babizoo/unified"
)

// StatsOptions are the choices for Stats. Those that Options has too mean the same.
type StatsOptions struct {
	// Tokenizer is "words", the default, "cl100k_base" or "o200k_base".
	Tokenizer string
	// By rolls the splits up by any of "dataset", "subset", "split", "task" and, in a mixture, "source".
	By []string
	// Leaks lists each two splits that have data in common.
	Leaks     bool
	Selection corpus.Selection
	Workers   int
	Progress  func(Progress)
}

// survey is one call of Stats.
type survey struct {
	corpus     *corpus.Corpus
	location   string
	filter     selection.Filter
	tokenizer  *tokens.Counter
	linearizer *linearize.Linearizer
	scratch    string
	meter      meter
}

// surveyed is a shard, and what came of counting it.
type surveyed struct {
	corpus.File
	number int
	hidden bool
	parts  []census.Part
	first  *unified.Record
	keys   map[selection.Key]bool // in a mixture: the splits of its rows, and whether they are selected
}

// Stats reads the corpus or mixture at location and returns its figures: with the zero options, those that Build
// writes. A selected split is compared with its subset's train split, whether that is selected or not.
// Hashes go through temporary files, so memory does not follow the corpus.
func Stats(ctx context.Context, location string, o StatsOptions) (_ *stats.Stats, err error) {
	s := &survey{location: filepath.ToSlash(location), filter: selection.Filter(o.Selection), meter: meter{report: o.Progress}}
	if err := census.CheckBy(o.By); err != nil {
		return nil, err
	}
	if o.Workers < 0 {
		return nil, fault.Usagef("the number of workers cannot be negative")
	}
	if s.tokenizer, err = tokens.New(o.Tokenizer); err != nil {
		return nil, err
	}
	if s.linearizer, err = linearize.New(linearize.Options{}); err != nil {
		return nil, err
	}
	if s.corpus, err = corpus.Open(ctx, location); err != nil {
		return nil, err
	}
	shards, err := s.choose(o)
	if err != nil {
		return nil, err
	}
	if s.scratch, err = os.MkdirTemp("", "babizoo-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(s.scratch)
	var total int64
	for i, shard := range shards {
		shard.number, total = i, total+shard.Bytes
	}
	s.meter.add(0, total)
	if err := parallel.Each(ctx, o.Workers, shards, s.count); err != nil {
		return nil, err
	}
	var parts []census.Part
	var samples []*unified.Record
	var keys []selection.Key
	for _, shard := range shards {
		keys = slices.AppendSeq(keys, maps.Keys(shard.keys))
		if parts = append(parts, shard.parts...); shard.first != nil {
			samples = append(samples, shard.first)
		}
	}
	if err := s.filter.Check(keys); err != nil && keys != nil {
		return nil, err
	}
	figures, err := census.Merge(ctx, parts, census.Options{Tokenizer: o.Tokenizer, By: o.By, Leaks: o.Leaks, Workers: o.Workers})
	if err == nil {
		figures.Samples = samples
	}
	return figures, err
}

// choose returns the selected shards, and those of their subsets' train splits.
func (s *survey) choose(o StatsOptions) (shards []*surveyed, err error) {
	if s.corpus.Manifest.Kind == mixed.Kind {
		for _, f := range mixtureShards(s.corpus) {
			shards = append(shards, &surveyed{File: f})
		}
		return shards, nil
	}
	if slices.Contains(o.By, "source") {
		return nil, fault.Usagef("--by source is for a mixture")
	}
	selected, err := s.corpus.Shards(o.Selection)
	if err != nil {
		return nil, err
	}
	all, err := s.corpus.Shards(corpus.Selection{})
	paths, subsets, sampled := map[string]bool{}, map[[2]string]bool{}, map[string]bool{}
	for _, f := range selected {
		paths[f.Path], subsets[[2]string{f.Dataset, f.Subset}] = true, true
	}
	for _, f := range all {
		if !paths[f.Path] && (f.Split != "train" || !subsets[[2]string{f.Dataset, f.Subset}]) {
			continue
		}
		shard := &surveyed{File: f, hidden: !paths[f.Path]}
		if shards = append(shards, shard); !shard.hidden && !sampled[f.Dataset] {
			shard.first, sampled[f.Dataset] = new(unified.Record), true
		}
	}
	return shards, err
}

func (s *survey) count(ctx context.Context, shard *surveyed) error {
	counter := census.NewCounter(s.tokenizer, func(write func(io.Writer) error) error { return s.save(ctx, shard, write) })
	count := s.countRecords
	if shard.Kind == corpus.KindSequences {
		count = s.countMixed
	}
	if err := count(ctx, shard, counter); err != nil {
		return err
	}
	s.meter.add(shard.Bytes, 0)
	return counter.Flush()
}

func (s *survey) countRecords(ctx context.Context, shard *surveyed, counter *census.Counter) error {
	for r, err := range s.corpus.Read(ctx, shard.File) {
		if err != nil {
			return err
		}
		if shard.first != nil && shard.first.Dialog == nil {
			shard.first = r
		}
		for _, err := range counted(counter, s.linearizer)(r) {
			if err != nil {
				return about(r, err)
			}
		}
	}
	return nil
}

func (s *survey) save(ctx context.Context, shard *surveyed, write func(io.Writer) error) error {
	part := census.Part{
		Store: store.Local(), Name: fmt.Sprintf("%s/%d-%d", filepath.ToSlash(s.scratch), shard.number, len(shard.parts)),
		SharedCandidates: sharedCandidates(&s.corpus.Manifest, shard.File), Hidden: shard.hidden,
	}
	shard.parts = append(shard.parts, part)
	return store.Put(ctx, part.Store, part.Name, false, write)
}

// sharedCandidates returns the size of the list of all replies that goes with a shard of records.
func sharedCandidates(m *corpus.Manifest, shard corpus.File) (rows int64) {
	list := dialog.CandidateList(shard.Uses)
	for i := 0; list != "" && i < len(m.Files); i++ {
		if f := &m.Files[i]; f.Dataset == shard.Dataset && f.Resource == list {
			rows += f.Rows
		}
	}
	return rows
}
