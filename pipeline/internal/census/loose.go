package census

import (
	"cmp"
	"context"
	"slices"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/loose"
)

// This file prepares a count that matches loosely. All records go into one index first. Each example then gets the
// fingerprint of the first item that it matches, so the merge needs no rule of its own.

// The values of StoredOptions.Match.
const (
	matchExact = "exact"
	matchLoose = "loose"
)

func (s *storedCensus) checkMatch(match string) error {
	switch {
	case match != "" && match != matchExact && match != matchLoose:
		return fault.Usagef("--match %q: choose from exact, loose", match)
	case match == matchLoose && s.corpus.Manifest.Kind == layout.KindMixture:
		return fault.Usagef(`--match loose compares records, and a mixture has none; its recipe can say "match: loose"`)
	}
	return nil
}

// indexShards sets s.index, and gives each shard the number of its part. Train comes last, so that a train example is
// matched with a held-out one if it can be.
func (s *storedCensus) indexShards(ctx context.Context, counts []*shardCount, workers int) error {
	rank := func(count *shardCount) int {
		if count.shard.Split == train {
			return 1
		}
		return 0
	}
	ordered := slices.SortedStableFunc(slices.Values(counts), func(a, b *shardCount) int {
		return cmp.Compare(rank(a), rank(b))
	})
	for i, count := range ordered {
		count.part = i
	}

	parts, err := parallel.Map(ctx, workers, ordered, s.indexShard)
	if err != nil {
		return err
	}
	s.index = loose.Join(loose.Options{}, parts...)
	return nil
}

func (s *storedCensus) indexShard(ctx context.Context, count *shardCount) (*loose.Part, error) {
	part := loose.NewPart(loose.Options{})
	for record, err := range s.corpus.Read(ctx, count.shard) {
		if err != nil {
			return nil, err
		}
		part.Add(record)
	}
	part.Finish()
	s.meter.Add(count.shard.Bytes)
	return part, nil
}

// matchLoosely has the Counter take its fingerprints from an index, one of whose parts has the records that it is
// given.
func (c *Counter) matchLoosely(index *loose.Index, part int) {
	c.finder = index.NewFinder()
	c.place = loose.Place{Part: part, Record: -1}
}

// hashRecord sets the fingerprints of the current record.
func (c *Counter) hashRecord() {
	exact := c.hasher.Record(c.current.record)
	c.current.hash = exact
	c.current.copyHash = exact
	if c.finder != nil {
		c.place.Record++
		c.finder.Read(c.current.record, &c.place)
		c.current.hash = c.finder.RecordHash(exact)
		c.current.copyHash = c.finder.CopyHash(exact)
	}
}
