package census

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
	"github.com/babizoo/babizoo/internal/base/progress"
	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/base/tokens"
	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/loose"
	"github.com/babizoo/babizoo/internal/data/mixed"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/stats"
	"github.com/babizoo/babizoo/unified"
)

// StoredOptions are the choices for CountStored.
type StoredOptions struct {
	Options
	// Selection limits the figures to some splits.
	Selection corpus.Selection
	// Match is "exact", the default, or "loose".
	Match string
	// Meter counts the bytes of the shards that have been read. It may be nil.
	Meter *progress.Meter
}

// storedCensus holds what the workers of one CountStored share. They do not change it.
type storedCensus struct {
	corpus     *corpus.Corpus
	location   string
	filter     selection.Filter
	tokenizer  *tokens.Counter
	linearizer *linearize.Linearizer
	meter      *progress.Meter
	index      *loose.Index // nil unless the count matches loosely
	tempDir    string       // for the count files
}

// shardCount is a shard to count, and the results of counting it.
type shardCount struct {
	shard         corpus.File
	number        int  // its index among the shards to count, which names its count files
	part          int  // its index in a loose index
	referenceOnly bool // see File.ReferenceOnly
	wantsSample   bool // it is the first selected shard of its dataset

	files  []File
	sample *unified.Record
	// selected has each split that a mixture's shard has rows of, and whether the selection takes it.
	selected map[selection.Key]bool
}

// CountStored returns the figures of the corpus or mixture at location. The count files go to a temporary
// folder, which it removes.
func CountStored(ctx context.Context, location string, o StoredOptions) (*stats.Stats, error) {
	s, err := openStored(ctx, location, o)
	if err != nil {
		return nil, err
	}
	if err := s.checkMatch(o.Match); err != nil {
		return nil, err
	}
	counts, err := s.chooseShards(o)
	if err != nil {
		return nil, err
	}

	s.tempDir, err = os.MkdirTemp("", "babizoo-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(s.tempDir)

	if err := s.countShards(ctx, counts, o); err != nil {
		return nil, err
	}
	if err := s.checkMixtureSelection(counts); err != nil {
		return nil, err
	}

	var files []File
	var samples []*unified.Record
	for _, count := range counts {
		files = append(files, count.files...)
		if count.sample != nil {
			samples = append(samples, count.sample)
		}
	}
	o.Tokenizer = s.tokenizer.Name() // a path must not reach the figures
	figures, err := Merge(ctx, files, o.Options)
	if err != nil {
		return nil, err
	}
	Annotate(figures, s.corpus.Manifest.Files)
	figures.Samples = samples
	if o.Match == matchLoose {
		figures.Match = matchLoose
	}
	return figures, nil
}

func (s *storedCensus) countShards(ctx context.Context, counts []*shardCount, o StoredOptions) error {
	var totalBytes int64
	for i, count := range counts {
		count.number = i
		totalBytes += count.shard.Bytes
	}

	if o.Match == matchLoose {
		s.meter.Start(2 * totalBytes)
		if err := s.indexShards(ctx, counts, o.Workers); err != nil {
			return err
		}
		defer func() { s.index = nil }() // The merge needs the memory.
	} else {
		s.meter.Start(totalBytes)
	}
	return parallel.Each(ctx, o.Workers, counts, s.countShard)
}

// openStored checks the options, and opens the corpus or mixture.
func openStored(ctx context.Context, location string, o StoredOptions) (*storedCensus, error) {
	if err := checkBy(o.By); err != nil {
		return nil, err
	}
	if o.Workers < 0 {
		return nil, fault.Usagef("the number of workers cannot be negative")
	}
	tokenizer, err := tokens.New(ctx, o.Tokenizer, "")
	if err != nil {
		return nil, err
	}
	linearizer, err := linearize.New(linearize.Options{Tokenizer: o.Tokenizer})
	if err != nil {
		return nil, err
	}
	opened, err := corpus.Open(ctx, location)
	if err != nil {
		return nil, err
	}
	return &storedCensus{
		corpus:     opened,
		location:   filepath.ToSlash(location),
		filter:     selection.Filter(o.Selection),
		tokenizer:  tokenizer,
		linearizer: linearizer,
		meter:      o.Meter,
	}, nil
}

// chooseShards returns the shards to count, in the manifest's order. Any shard of a mixture can hold rows of any
// split, so all are counted, and the selection is applied to their rows.
func (s *storedCensus) chooseShards(o StoredOptions) ([]*shardCount, error) {
	if s.corpus.Manifest.Kind == layout.KindMixture {
		var counts []*shardCount
		for _, shard := range s.corpus.Manifest.Files {
			if shard.Kind == corpus.KindSequences {
				counts = append(counts, &shardCount{shard: shard})
			}
		}
		return counts, nil
	}
	if slices.Contains(o.By, "source") {
		return nil, fault.Usagef("--by source is for a mixture")
	}
	return chooseRecordShards(s.corpus, o.Selection)
}

// chooseRecordShards returns the selected shards of a corpus, and those of their subsets' train splits.
func chooseRecordShards(c *corpus.Corpus, wanted corpus.Selection) ([]*shardCount, error) {
	selected, err := c.Shards(wanted)
	if err != nil {
		return nil, err
	}
	all, err := c.Shards(corpus.Selection{})
	if err != nil {
		return nil, err
	}

	selectedPaths := map[string]bool{}
	trainSplits := map[selection.Key]bool{}
	for _, shard := range selected {
		selectedPaths[shard.Path] = true
		trainSplits[selection.Key{Dataset: shard.Dataset, Subset: shard.Subset, Split: train}] = true
	}

	var counts []*shardCount
	sampled := map[string]bool{} // by dataset
	for _, shard := range all {
		key := selection.Key{Dataset: shard.Dataset, Subset: shard.Subset, Split: shard.Split}
		switch {
		case selectedPaths[shard.Path]:
			counts = append(counts, &shardCount{shard: shard, wantsSample: !sampled[shard.Dataset]})
			sampled[shard.Dataset] = true
		case trainSplits[key]:
			counts = append(counts, &shardCount{shard: shard, referenceOnly: true})
		}
	}
	return counts, nil
}

// checkMixtureSelection returns an error if the selection names something that no row of a mixture belongs to.
// Unlike those of a corpus, a mixture's splits are known only once its rows have been read.
func (s *storedCensus) checkMixtureSelection(counts []*shardCount) error {
	var keys []selection.Key
	for _, count := range counts {
		keys = slices.AppendSeq(keys, maps.Keys(count.selected))
	}
	if len(keys) == 0 {
		return nil
	}
	return s.filter.Check(keys)
}

// countShard reads one shard, and writes its count files.
func (s *storedCensus) countShard(ctx context.Context, count *shardCount) error {
	counter := NewCounter(s.tokenizer, func(index Index, write func(io.Writer) error) error {
		return s.saveCountFile(ctx, count, index, write)
	})
	if s.index != nil {
		counter.matchLoosely(s.index, count.part)
	}
	countRows := s.countRecords
	if count.shard.Kind == corpus.KindSequences {
		countRows = s.countMixtureRows
	}
	if err := countRows(ctx, count, counter); err != nil {
		return err
	}
	s.meter.Add(count.shard.Bytes)
	return counter.Flush()
}

func (s *storedCensus) countRecords(ctx context.Context, count *shardCount, counter *Counter) error {
	for record, err := range s.corpus.Read(ctx, count.shard) {
		if err != nil {
			return err
		}
		if count.wantsSample && count.sample == nil {
			count.sample = record
		}
		if err := counter.Record(s.linearizer, record); err != nil {
			return findings.WithRecordID(record, err)
		}
	}
	return nil
}

func (s *storedCensus) countMixtureRows(ctx context.Context, count *shardCount, counter *Counter) error {
	count.selected = map[selection.Key]bool{}
	number := 0
	for row, err := range mixed.Rows(ctx, s.corpus, count.shard) {
		if err != nil {
			return err
		}
		number++
		if count.shard.Split == validation { // It is compared with the mixture's train split.
			row.Split = validation
		}

		// Matching patterns is slow, so it is done once for each split.
		key := selection.Key{Dataset: row.Dataset, Subset: row.Subset, Split: row.Split}
		selected, known := count.selected[key]
		if !known {
			selected = s.filter.Takes(key)
			count.selected[key] = selected
		}
		if !selected {
			continue
		}

		if err := counter.Row(&row.Example, row.Source); err != nil {
			if finding := findings.As(err); finding != nil {
				finding.File = store.Join(s.location, count.shard.Path)
				finding.Line = number
			}
			return err
		}
	}
	return nil
}

func (s *storedCensus) saveCountFile(
	ctx context.Context, count *shardCount, index Index, write func(io.Writer) error,
) error {
	file := File{
		Store:            store.Local(),
		Name:             fmt.Sprintf("%s/%d-%d", filepath.ToSlash(s.tempDir), count.number, len(count.files)),
		Index:            index,
		SharedCandidates: SharedCandidates(&s.corpus.Manifest, count.shard),
		ReferenceOnly:    count.referenceOnly,
	}
	count.files = append(count.files, file)
	return store.Put(ctx, file.Store, file.Name, false, write)
}

// SharedCandidates returns the size of the list of all replies that goes with a shard of records, or 0 if it has
// no such list.
func SharedCandidates(m *corpus.Manifest, shard corpus.File) int64 {
	list := dialog.CandidateList(shard.Uses)
	if list == "" {
		return 0
	}
	var rows int64
	for i := range m.Files {
		file := &m.Files[i]
		if file.Dataset == shard.Dataset && file.Resource == list {
			rows += file.Rows
		}
	}
	return rows
}
