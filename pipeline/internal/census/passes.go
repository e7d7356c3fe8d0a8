package census

import (
	"cmp"
	"context"
	"slices"

	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/store"
)

// maxPassEntries is how many entries Merge holds at once, unless a single bucket has more.
const maxPassEntries = 1 << 20

// reduceEntries reads all entries, a few buckets at a time, and reduces each run.
func (m *merger) reduceEntries(ctx context.Context) error {
	sizes := make([]int, numBuckets)
	for _, f := range m.files {
		for bucket := range sizes {
			sizes[bucket] += int(f.bucketSize(bucket))
		}
	}

	var memory []loadedEntry // reused by every pass
	for first := 0; first < numBuckets; {
		count, entries := nextPass(sizes[first:])
		memory = slices.Grow(memory[:0], entries)[:entries]
		buckets := cutIntoBuckets(memory, sizes[first:first+count])
		if err := m.pass(ctx, first, buckets); err != nil {
			return err
		}
		first += count
	}
	return nil
}

// nextPass takes the sizes of the remaining buckets, and returns how many of them the next pass loads, and how
// many entries those have.
func nextPass(sizes []int) (buckets, entries int) {
	for _, size := range sizes {
		if buckets > 0 && entries+size > maxPassEntries {
			break
		}
		buckets++
		entries += size
	}
	return buckets, entries
}

// cutIntoBuckets cuts memory into slices of the given sizes.
func cutIntoBuckets(memory []loadedEntry, sizes []int) [][]loadedEntry {
	buckets := make([][]loadedEntry, len(sizes))
	for i, size := range sizes {
		buckets[i] = memory[:size]
		memory = memory[size:]
	}
	return buckets
}

// pass loads, sorts and reduces consecutive buckets, beginning with first.
func (m *merger) pass(ctx context.Context, first int, buckets [][]loadedEntry) error {
	if err := m.loadBuckets(ctx, first, buckets); err != nil {
		return err
	}
	err := parallel.Each(ctx, m.Workers, buckets, func(_ context.Context, bucket []loadedEntry) error {
		sortBucket(bucket)
		return nil
	})
	if err != nil {
		return err
	}
	for i, bucket := range buckets {
		m.reduceBucket(kindOfBucket(first+i), bucket)
	}
	return nil
}

// loadBuckets fills the buckets from all files. Each file has its own range of each bucket, so the files can be
// read concurrently, and the entries still end up in the order in which they were first seen.
func (m *merger) loadBuckets(ctx context.Context, first int, buckets [][]loadedEntry) error {
	positions := make([][]uint32, len(m.files)) // where each file's range of each bucket starts
	next := make([]uint32, len(buckets))
	for _, f := range m.files {
		positions[f.index] = slices.Clone(next)
		for i := range next {
			next[i] += f.bucketSize(first + i)
		}
	}
	return parallel.Each(ctx, store.Requests, m.files, func(ctx context.Context, f *fileReader) error {
		return f.readBuckets(ctx, first, buckets, positions[f.index])
	})
}

// sortBucket makes equal hashes adjacent, and keeps them in their order. Comparing the field order is much faster
// than a stable sort.
func sortBucket(bucket []loadedEntry) {
	slices.SortFunc(bucket, func(a, b loadedEntry) int {
		if a.hash != b.hash {
			return a.hash.Compare(b.hash)
		}
		return cmp.Compare(a.order, b.order)
	})
}

// reduceBucket reduces each run of a sorted bucket.
func (m *merger) reduceBucket(kind entryKind, bucket []loadedEntry) {
	reduce := [numKinds]func(run []loadedEntry){
		recordEntry:  m.reduceRecords,
		exampleEntry: m.reduceExamples,
		tokenEntry:   m.reduceTokens,
		answerEntry:  m.reduceAnswers,
		lookupEntry:  m.reduceLookups,
	}[kind]

	for len(bucket) > 0 {
		run := m.startRun(bucket)
		reduce(run)
		bucket = bucket[len(run):]
	}
}

// startRun returns the run at the start of the sorted entries. It gives the run a new id, and notes that id in
// each split that the run has an entry of.
func (m *merger) startRun(entries []loadedEntry) []loadedEntry {
	m.runID++
	end := 0
	for end < len(entries) && entries[end].hash == entries[0].hash {
		m.segments[entries[end].segment].split.lastRunID = m.runID
		end++
	}
	return entries[:end]
}
