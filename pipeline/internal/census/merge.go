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
	// Workers is the number of ranges that are reduced at once, as parallel.Each takes it.
	Workers int
	// TempDir takes the files that entries are sorted through; "" means $TMPDIR.
	TempDir string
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

// merger reduces the runs of one range, or adds up the results of all.
type merger struct {
	Options
	files    []*fileReader
	segments []*mergedSegment
	splits   []*split // sorted by key
	models   []*baselineModel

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

// Merge combines count files into figures. The files must be in the order of the rows that they count. It takes any
// results that Reduce has given for the same files and options, and reduces the other hashes itself.
func Merge(ctx context.Context, files []File, o Options, reduced ...*Result) (*stats.Stats, error) {
	results, err := completeResults(ctx, files, o, reduced)
	if err != nil {
		return nil, err
	}

	m := newMerger(files, o)
	if err := m.readSums(ctx); err != nil {
		return nil, err
	}
	m.link()
	for _, result := range results {
		m.include(result)
	}
	return m.figures(ctx)
}

// newMerger returns a merger with the segments and splits of the files. Their sums are still 0.
func newMerger(files []File, o Options) *merger {
	m := &merger{
		Options:         o,
		splitRows:       rowSet{},
		groupRows:       rowSet{},
		datasetDistinct: map[string]*distinctByFamily{},
	}
	// Put the dimensions in their fixed order, each once.
	m.By = slices.DeleteFunc(dimensions(), func(name string) bool { return !slices.Contains(o.By, name) })

	splits := map[selection.Key]*split{}
	indexes := map[segmentKey]uint32{}
	for i := range files {
		f := &fileReader{File: &files[i], number: uint32(i)}
		m.files = append(m.files, f)
		m.addSegments(f, splits, indexes)
	}

	for i, key := range slices.SortedFunc(maps.Keys(splits), selection.Compare) {
		s := splits[key]
		s.index = i
		if key.Split != train {
			s.train = splits[selection.Key{Dataset: key.Dataset, Subset: key.Subset, Split: train}]
		}
		m.splits = append(m.splits, s)
	}
	return m
}

// addSegments adds the segments of one file to m.segments. The two maps have the splits so far, and the indexes
// of the merged segments.
func (m *merger) addSegments(f *fileReader, splits map[selection.Key]*split, indexes map[segmentKey]uint32) {
	for _, key := range f.Index.Segments {
		if splits[key.Key] == nil {
			splits[key.Key] = &split{Key: key.Key, referenceOnly: f.ReferenceOnly}
		}
		index, known := indexes[key]
		if !known {
			index = uint32(len(m.segments))
			indexes[key] = index
			m.segments = append(m.segments, &mergedSegment{
				segment: newSegment(key),
				split:   splits[key.Key],
				family:  key.Families.first(),
			})
		}
		f.mergedSegments = append(f.mergedSegments, index)

		merged := m.segments[index]
		merged.sharedCandidates = max(merged.sharedCandidates, f.SharedCandidates)
	}
}

// readSums adds up the segments of all files.
func (m *merger) readSums(ctx context.Context) error {
	read := func(ctx context.Context, f *fileReader) ([]*segment, error) { return f.readSums(ctx) }

	// The files may be in a bucket, so several are read at once. A batch bounds how many segments are in memory.
	for batch := range slices.Chunk(m.files, store.Requests) {
		segments, err := parallel.Map(ctx, store.Requests, batch, read)
		if err != nil {
			return err
		}
		for i, f := range batch {
			for j, s := range segments[i] {
				merged := m.segments[f.mergedSegments[j]]
				merged.add(s)
				merged.split.examples += s.Examples
			}
		}
	}
	return nil
}

// link gives the segments all that their entries count towards.
func (m *merger) link() {
	m.linkBaselines()
	m.linkRows()
	m.leaks = newLeakFinder(m.splits)
}

// linkRows creates the rows, adds each segment's sums to its rows, and links it to them.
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

// figures returns the statistics, once the results of all ranges are included.
func (m *merger) figures(ctx context.Context) (*stats.Stats, error) {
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
