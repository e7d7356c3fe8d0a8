package census

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/stats"
)

// The names of the splits that are treated specially.
const (
	train      = "train"
	validation = "validation"
)

// Options are the choices for Merge.
type Options struct {
	// Tokenizer names the tokenizer that the Counters used. Empty means "words".
	Tokenizer string
	// By lists the dimensions to group the splits by, in any order.
	By []string
	// Leaks asks for the list of the pairs of splits that have data in common.
	Leaks bool
	// Workers is the number of goroutines that sort, as parallel.Each takes it.
	Workers int
}

// dimensions lists what splits can be grouped by, in the order in which the result names them.
func dimensions() []string {
	return []string{"dataset", "subset", "split", "task", "source"}
}

// checkBy returns a usage error for a name that is not one of the dimensions.
func checkBy(by []string) error {
	for _, name := range by {
		if !slices.Contains(dimensions(), name) {
			return fault.Usagef("--by %q: choose from %s", name, strings.Join(dimensions(), ", "))
		}
	}
	return nil
}

// merger is the state of one Merge.
type merger struct {
	Options
	files    []*fileReader
	segments []*mergedSegment
	splits   []*split // sorted by key

	splitRows rowSet
	groupRows rowSet
	// These count the distinct examples for the task tables: in all, and in each dataset.
	allDistinct     distinctByFamily
	datasetDistinct map[string]*distinctByFamily

	// runID numbers the current run, from 1. Whatever holds state for one run also holds that run's id, and takes
	// the state as empty once the id is out of date. So nothing has to be cleared between runs.
	runID int64
	leaks *leakFinder
	votes []vote // reused by reduceLookups
}

// split is what the merge knows of a split as a whole.
type split struct {
	selection.Key
	index         int // in merger.splits
	referenceOnly bool
	examples      int64
	// train is the train split of the same subset. It is nil if there is none, or if this is that split.
	train *split
	// lastRunID is the latest run that has an entry of this split.
	lastRunID int64
}

// mergedSegment is the sum of the segments that have one key, with links to all that its entries count towards.
type mergedSegment struct {
	segment
	split            *split
	sharedCandidates int64
	rows             []*row // none if the split is only a reference

	// The rest applies only to a segment of examples.
	family   family
	distinct []*distinctCounter // in its rows and in the task tables
	baseline *baselineModel     // nil if its subset has no train split
}

// isHeldOut reports whether the segment has a train split to be compared with.
func (s *mergedSegment) isHeldOut() bool {
	return s.split.train != nil
}

// Merge combines count files into figures. The files must be in the order of the rows that they count.
func Merge(ctx context.Context, files []File, o Options) (*stats.Stats, error) {
	m := newMerger(files, o)
	if err := m.readSegments(ctx); err != nil {
		return nil, err
	}
	m.linkBaselines()
	m.linkRows()
	m.leaks = newLeakFinder(m.splits)
	if err := m.reduceEntries(ctx); err != nil {
		return nil, err
	}
	return m.result(ctx)
}

func newMerger(files []File, o Options) *merger {
	m := &merger{
		Options:         o,
		splitRows:       rowSet{},
		groupRows:       rowSet{},
		datasetDistinct: map[string]*distinctByFamily{},
	}
	// Put the dimensions in their fixed order, each once.
	m.By = slices.DeleteFunc(dimensions(), func(name string) bool { return !slices.Contains(o.By, name) })
	for i, file := range files {
		m.files = append(m.files, &fileReader{File: file, index: uint32(i)})
	}
	return m
}

// readSegments reads the headers of all files, and fills in m.segments and m.splits.
func (m *merger) readSegments(ctx context.Context) error {
	splits := map[selection.Key]*split{}
	indexes := map[segmentKey]uint32{}
	readHeader := func(ctx context.Context, f *fileReader) ([]*segment, error) { return f.readHeader(ctx) }

	// The files may be in a bucket, so several are read at once. A batch bounds how many headers are in memory.
	for batch := range slices.Chunk(m.files, store.Requests) {
		segments, err := parallel.Map(ctx, store.Requests, batch, readHeader)
		if err != nil {
			return err
		}
		for i, f := range batch {
			m.addSegments(f, segments[i], splits, indexes)
		}
	}

	for i, key := range slices.SortedFunc(maps.Keys(splits), selection.Compare) {
		s := splits[key]
		s.index = i
		if key.Split != train {
			s.train = splits[selection.Key{Dataset: key.Dataset, Subset: key.Subset, Split: train}]
		}
		m.splits = append(m.splits, s)
	}
	return nil
}

// addSegments adds the segments of one file to m.segments. The two maps have the splits so far, and the indexes
// of the merged segments.
func (m *merger) addSegments(
	f *fileReader, segments []*segment, splits map[selection.Key]*split, indexes map[segmentKey]uint32,
) {
	for _, s := range segments {
		if splits[s.Key] == nil {
			splits[s.Key] = &split{Key: s.Key, referenceOnly: f.ReferenceOnly}
		}
		index, known := indexes[s.segmentKey]
		if !known {
			index = uint32(len(m.segments))
			indexes[s.segmentKey] = index
			m.segments = append(m.segments, &mergedSegment{
				segment: newSegment(s.segmentKey),
				split:   splits[s.Key],
				family:  s.Families.first(),
			})
		}
		f.mergedSegments = append(f.mergedSegments, index)

		merged := m.segments[index]
		merged.add(s)
		merged.sharedCandidates = max(merged.sharedCandidates, f.SharedCandidates)
		merged.split.examples += s.Examples
	}
}

// linkRows creates the rows, adds each segment's sums to its rows, and links it to them for the passes.
func (m *merger) linkRows() {
	for _, s := range m.segments {
		if s.split.referenceOnly {
			continue
		}

		s.rows = []*row{m.splitRows.row(rowKey{Key: s.Key})}
		for _, key := range groupKeys(s.segmentKey, m.By) {
			s.rows = append(s.rows, m.groupRows.row(key))
		}
		for _, r := range s.rows {
			r.add(s)
		}

		if m.datasetDistinct[s.Dataset] == nil {
			m.datasetDistinct[s.Dataset] = new(distinctByFamily)
		}
		if s.OfRecords {
			continue
		}
		s.distinct = []*distinctCounter{&m.allDistinct[s.family], &m.datasetDistinct[s.Dataset][s.family]}
		for _, r := range s.rows {
			s.distinct = append(s.distinct, &r.distinctExamples[s.family])
		}
	}
}

// result returns the figures, once all runs have been reduced.
func (m *merger) result(ctx context.Context) (*stats.Stats, error) {
	m.scoreMajority()
	worst, err := m.leaks.findWorst(ctx, m.Leaks)
	if err != nil {
		return nil, err
	}

	refs := slices.Concat(m.splitRows.answerRefs(), m.groupRows.answerRefs(), worst.sampleRefs())
	texts, err := readTexts(ctx, m.files, refs)
	if err != nil {
		return nil, err
	}

	s := newStats(m.splitRows.figures(texts))
	s.Tokenizer = cmp.Or(m.Tokenizer, "words")
	s.Distinct = m.allDistinct.totals()
	s.Shared = m.leaks.overlapMap()
	for i := range s.Datasets {
		dataset := &s.Datasets[i]
		dataset.Distinct = m.datasetDistinct[dataset.Dataset].totals()
	}
	for i := range s.Splits {
		s.Splits[i].Covers = nil // a split covers only itself
	}
	if len(m.By) > 0 {
		s.By = m.By
		s.Groups = m.groupRows.figures(texts)
	}

	// The headlines name the worst leaks even if the list was not asked for. They need no sample ids.
	s.Findings = headlines(s, m.leaks.figures(slices.Concat(worst.betweenDatasets, worst.betweenSubsets), nil))
	if m.Leaks {
		s.Leaks = m.leaks.figures(worst.listed, texts)
		s.MoreLeaks = worst.unlisted
	}
	return s, nil
}
