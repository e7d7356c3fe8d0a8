package census

import (
	"context"
	"slices"

	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/spill"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/fingerprint"
)

// Range is a range of hashes: the buckets from First up to but not including End.
type Range struct {
	First, End int
}

// Ranges divides all hashes into the given number of ranges, or into as many as there can be.
func Ranges(count int) []Range { return Range{End: numBuckets}.divide(count) }

func (r Range) divide(count int) []Range {
	size := r.End - r.First
	count = min(count, size)
	ranges := make([]Range, count)
	for i := range ranges {
		ranges[i] = Range{First: r.First + i*size/count, End: r.First + (i+1)*size/count}
	}
	return ranges
}

// missingRanges returns what none of the results covers. It cuts the ranges so that each worker can have one.
func missingRanges(results []*Result, workers int) []Range {
	var isCovered [numBuckets]bool
	for _, result := range results {
		for bucket := result.Range.First; bucket < result.Range.End; bucket++ {
			isCovered[bucket] = true
		}
	}

	var missing []Range
	for first := 0; first < numBuckets; {
		end := first
		for end < numBuckets && !isCovered[end] {
			end++
		}
		missing = append(missing, Range{First: first, End: end}.divide(workers)...)
		first = end + 1
	}
	return missing
}

// Reduce does the share of Merge that one range of hashes has. It makes one request for each file.
func Reduce(ctx context.Context, files []File, r Range, o Options) (*Result, error) {
	return reduceRange(ctx, files, r, o, store.Requests)
}

// reduceRange is Reduce with a limit on the files that are read at once.
func reduceRange(ctx context.Context, files []File, r Range, o Options, requests int) (*Result, error) {
	m := newMerger(files, o)
	m.link()

	sorter := &spill.Sorter{Folder: o.TempDir}
	defer sorter.Close()
	sorter.Reserve(countEntries(files, r), bodyBytes)
	err := parallel.Each(ctx, requests, m.files, func(ctx context.Context, f *fileReader) error {
		return sortEntries(ctx, f, r, sorter)
	})
	if err != nil {
		return nil, err
	}
	if err := m.reduceRuns(ctx, sorter); err != nil {
		return nil, err
	}
	return m.export(r), nil
}

func countEntries(files []File, r Range) int {
	count := 0
	for i := range files {
		for _, entries := range files[i].Index.Entries[r.First:r.End] {
			count += entries
		}
	}
	return count
}

// An entry is sorted by its hash, and then by a word of these three: its kind, its file, and its place in the file. So
// a run is adjacent, and in the order in which its entries were first seen.
const (
	kindShift = 60
	fileShift = 32
	fileMask  = 1<<(kindShift-fileShift) - 1
)

func sortEntries(ctx context.Context, f *fileReader, r Range, sorter *spill.Sorter) error {
	var place uint64
	var body [bodyBytes]byte
	return f.eachEntry(ctx, r, func(kind entryKind, e *entry) error {
		place++
		order := uint64(kind)<<kindShift | uint64(f.number)<<fileShift | place
		e.encodeBody(body[:])
		return sorter.Add(spill.Key{e.hash.Hi, e.hash.Lo, order}, body[:])
	})
}

// loadedEntry is an entry in the merge.
type loadedEntry struct {
	entry
	file uint32 // a fileReader's number
}

func (e *loadedEntry) textRef() textRef {
	return textRef{File: e.file, Offset: e.text}
}

// reduceRuns cuts the sorted entries into runs, and reduces each.
func (m *merger) reduceRuns(ctx context.Context, sorter *spill.Sorter) error {
	var run []loadedEntry
	var runKind entryKind
	err := sorter.Each(ctx, func(key spill.Key, body []byte) error {
		kind := entryKind(key[2] >> kindShift)
		e := loadedEntry{file: uint32(key[2] >> fileShift & fileMask)}
		e.hash = fingerprint.Hash{Hi: key[0], Lo: key[1]}
		e.decodeBody(body)

		if len(run) > 0 && (e.hash != run[0].hash || kind != runKind) {
			m.reduceRun(runKind, run)
			run = run[:0]
		}
		run = append(run, e)
		runKind = kind
		return nil
	})
	if err == nil && len(run) > 0 {
		m.reduceRun(runKind, run)
	}
	return err
}

// reduceRun gives the run a new id, notes that id in each split that the run has an entry of, and reduces it.
func (m *merger) reduceRun(kind entryKind, run []loadedEntry) {
	m.runID++
	for i := range run {
		m.segments[run[i].segment].split.lastRunID = m.runID
	}

	switch kind {
	case recordEntry:
		m.reduceRecords(run)
	case exampleEntry:
		m.reduceExamples(run)
	case tokenEntry:
		m.reduceTokens(run)
	case answerEntry:
		m.reduceAnswers(run)
	default:
		m.reduceLookups(run)
	}
}

// completeResults returns the given results, and those of all other hashes.
func completeResults(ctx context.Context, files []File, o Options, given []*Result) ([]*Result, error) {
	workers := parallel.Workers(o.Workers)
	requests := max(1, store.Requests/workers)
	reduce := func(ctx context.Context, r Range) (*Result, error) { return reduceRange(ctx, files, r, o, requests) }
	computed, err := parallel.Map(ctx, workers, missingRanges(given, workers), reduce)
	return slices.Concat(given, computed), err
}
