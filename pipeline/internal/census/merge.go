package census

import (
	"cmp"
	"context"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/stats"
)

const (
	train = "train"
	// passMarks is how many marks Merge holds at once, unless one bucket has more.
	passMarks = 1 << 20
)

// Options are the choices for Merge.
type Options struct {
	Tokenizer string
	By        []string
	Leaks     bool
	Workers   int
}

// Dimensions lists what splits can be rolled up by.
func Dimensions() []string { return []string{"dataset", "subset", "split", "task", "source"} }

// CheckBy returns an error for a name that is none of the Dimensions.
func CheckBy(by []string) error {
	for _, name := range by {
		if !slices.Contains(Dimensions(), name) {
			return fault.Usagef("--by %q: choose from %s", name, strings.Join(Dimensions(), ", "))
		}
	}
	return nil
}

// split is a split of the corpus, as marks are compared across them.
type split struct {
	selection.Key
	index    int
	hidden   bool
	train    *split // its subset's, unless it is that itself
	examples int64
	// seenIn is the last run of marks that had one of this split's.
	seenIn int64
}

// merged is a cell of all the parts, with the rows that it counts towards.
type merged struct {
	*cell
	split      *split
	family     family // of a cell of examples
	shared     int64
	rows       []*row
	distinct   []*distinct
	predictors *predictors // of its subset and family, if there is a train split
}

// placed is a mark with its part.
type placed struct {
	mark
	part, order uint32
}

func (p *placed) ref() textRef { return textRef{p.part, p.text} }

type merger struct {
	Options
	tallies []*tally
	cells   []*merged
	splits  []*split

	splitRows, groupRows rowSet
	// The task tables' distinct examples, in all and by dataset.
	allDistinct     *distinctSet
	datasetDistinct map[string]*distinctSet

	run   int64 // counts the runs of marks with one key
	leaks leakFinder
	votes []vote
}

// Merge returns the figures of the parts, which must be in the order of their rows.
func Merge(ctx context.Context, parts []File, o Options) (*stats.Stats, error) {
	o.By = slices.DeleteFunc(Dimensions(), func(name string) bool { return !slices.Contains(o.By, name) })
	m := &merger{Options: o, splitRows: rowSet{}, groupRows: rowSet{}, allDistinct: new(distinctSet), datasetDistinct: map[string]*distinctSet{}}
	if err := m.readCells(ctx, parts); err != nil {
		return nil, err
	}
	m.connect()
	sizes := make([]int, buckets)
	for _, t := range m.tallies {
		for b := range sizes {
			sizes[b] += int(t.starts[b+1] - t.starts[b])
		}
	}
	var room []placed
	for from, to := 0, 0; from < buckets; from = to {
		size := sizes[from]
		for to = from + 1; to < buckets && size+sizes[to] <= passMarks; to++ {
			size += sizes[to]
		}
		room = slices.Grow(room[:0], size)
		if err := m.pass(ctx, from, sizes[from:to], room[:size]); err != nil {
			return nil, err
		}
	}
	return m.result(ctx)
}

func (m *merger) readCells(ctx context.Context, parts []File) (err error) {
	splits, places := map[selection.Key]*split{}, map[cellName]uint32{}
	for _, part := range parts {
		m.tallies = append(m.tallies, &tally{File: part})
	}
	var headers []header
	for i, t := range m.tallies {
		if len(headers) == 0 {
			next := m.tallies[i:min(i+store.Requests, len(parts))]
			if headers, err = parallel.Map(ctx, store.Requests, next, func(ctx context.Context, t *tally) (header, error) { return t.readHeader(ctx) }); err != nil {
				return err
			}
		}
		for _, c := range headers[0].Cells {
			if splits[c.Key] == nil {
				splits[c.Key] = &split{Key: c.Key, hidden: t.Hidden}
			}
			place, known := places[c.cellName]
			if !known {
				place, places[c.cellName] = uint32(len(m.cells)), uint32(len(m.cells))
				m.cells = append(m.cells, &merged{cell: newCell(c.cellName), split: splits[c.Key], family: family(bits.TrailingZeros32(uint32(c.Families)))})
			}
			sum := m.cells[place]
			sum.add(c)
			sum.shared = max(sum.shared, t.SharedCandidates)
			sum.split.examples += c.Examples
			t.cells = append(t.cells, place)
		}
		t.index, headers = uint32(i), headers[1:]
	}
	for i, key := range slices.SortedFunc(maps.Keys(splits), selection.Compare) {
		s := splits[key]
		if s.index, m.splits = i, append(m.splits, s); key.Split != train {
			s.train = splits[selection.Key{Dataset: key.Dataset, Subset: key.Subset, Split: train}]
		}
	}
	return nil
}

func (c *cell) add(other *cell) {
	c.Records += other.Records
	c.Turns += other.Turns
	c.Replies += other.Replies
	c.Tokens += other.Tokens
	c.Examples += other.Examples
	addCounts(c.Roles, other.Roles)
	addCounts(c.Prompts, other.Prompts)
	addCounts(c.Completions, other.Completions)
	addCounts(c.Candidates, other.Candidates)
}

// connect gives each cell its rows.
func (m *merger) connect() {
	type trainedName struct {
		*split
		family
	}
	trained := map[trainedName]*predictors{}
	for _, c := range m.cells {
		if from := cmp.Or(c.split.train, c.split); from.Split == train && !c.OfRecords {
			name := trainedName{from, c.family}
			c.predictors = cmp.Or(trained[name], new(predictors))
			trained[name] = c.predictors
		}
		if c.split.hidden {
			continue
		}
		c.rows = []*row{m.splitRows.row(rowName{Key: c.Key})}
		for _, name := range groupNames(c.cellName, m.By) {
			c.rows = append(c.rows, m.groupRows.row(name))
		}
		if m.datasetDistinct[c.Dataset] == nil {
			m.datasetDistinct[c.Dataset] = new(distinctSet)
		}
		if !c.OfRecords {
			c.distinct = []*distinct{&m.allDistinct[c.family], &m.datasetDistinct[c.Dataset][c.family]}
		}
		for _, r := range c.rows {
			if r.add(c); !c.OfRecords {
				c.distinct = append(c.distinct, &r.distinct[c.family])
			}
		}
	}
	m.leaks.start(m.splits)
}

// pass reads some buckets of all parts into the room, and folds each run of marks with one key.
func (m *merger) pass(ctx context.Context, from int, sizes []int, room []placed) error {
	loaded := make([][]placed, len(sizes))
	for i, size := range sizes {
		loaded[i], room = room[:size], room[size:]
	}
	places, taken := make([][]uint32, len(m.tallies)), make([]uint32, len(sizes)) // in each bucket, of each part's marks
	for _, t := range m.tallies {
		places[t.index] = slices.Clone(taken)
		for i := range taken {
			taken[i] += t.starts[from+i+1] - t.starts[from+i]
		}
	}
	err := parallel.Each(ctx, store.Requests, m.tallies, func(ctx context.Context, t *tally) error {
		return t.readMarks(ctx, from, from+len(sizes), func(bucket int, next mark) {
			place := &places[t.index][bucket-from]
			loaded[bucket-from][*place] = placed{next, t.index, *place}
			*place++
		})
	})
	if err != nil {
		return err
	}
	err = parallel.Each(ctx, m.Workers, loaded, func(_ context.Context, marks []placed) error {
		slices.SortFunc(marks, func(a, b placed) int {
			if a.key != b.key {
				return a.key.Compare(b.key)
			}
			return cmp.Compare(a.order, b.order)
		})
		return nil
	})
	if err != nil {
		return err
	}
	folds := [kinds]func([]placed){m.foldRecord, m.foldExample, m.foldWord, m.foldAnswer, m.foldLookup}
	for i, marks := range loaded {
		fold := folds[(from+i)/bucketsPerKind]
		for start, end := 0, 0; start < len(marks); start = end {
			for m.run++; end < len(marks) && marks[end].key == marks[start].key; end++ {
				m.cells[marks[end].cell].split.seenIn = m.run
			}
			fold(marks[start:end])
		}
	}
	return nil
}

// inTrain reports whether the present run has a mark of the train split that the cell is compared with.
func (m *merger) inTrain(c *merged) bool {
	return c.split.train != nil && c.split.train.seenIn == m.run
}

func (m *merger) foldRecord(run []placed) {
	for i := range run {
		c := m.cells[run[i].cell]
		for _, r := range c.rows {
			if r.records.add(m.run, 1); m.inTrain(c) {
				r.overlap.Records += int64(run[i].count)
			}
		}
	}
}

func (m *merger) foldExample(run []placed) {
	for i := range run {
		c := m.cells[run[i].cell]
		for _, d := range c.distinct {
			d.add(m.run, int64(run[i].other))
		}
		for _, r := range c.rows {
			if m.inTrain(c) {
				r.overlap.Examples += run[i].examples()
			}
		}
	}
	if len(run) > 1 {
		m.leaks.add(run, m.cells)
	}
}

func (m *mark) examples() int64 { return int64(m.count) * int64(m.other) }

func (m *merger) foldWord(run []placed) {
	for i := range run {
		c := m.cells[run[i].cell]
		for _, r := range c.rows {
			if r.words.add(m.run, 1); c.split.train != nil && !m.inTrain(c) {
				r.unseen += int64(run[i].count)
			}
		}
	}
}

// distinct counts each run once, by its largest mark.
type distinct struct{ count, run, largest int64 }

type distinctSet [32]distinct

func (d *distinct) add(run, n int64) {
	if d.run != run {
		d.run, d.largest = run, 0
	}
	if n > d.largest {
		d.count, d.largest = d.count+n-d.largest, n
	}
}

func (s *distinctSet) totals() stats.Totals {
	totals := stats.Totals{}
	for f, task := range families {
		if s[f].count > 0 {
			addTotal(totals, task, s[f].count)
		}
	}
	return totals
}

func (m *merger) result(ctx context.Context) (*stats.Stats, error) {
	m.scoreMajority()
	m.leaks.flush()
	texts := map[textRef]string{}
	for _, r := range slices.Concat(m.splitRows.sorted(), m.groupRows.sorted()) {
		for _, a := range r.shown().top {
			texts[a.first] = ""
		}
	}
	if m.Leaks {
		m.leaks.wantSamples(texts)
	}
	if err := readTexts(ctx, m.tallies, texts); err != nil {
		return nil, err
	}
	s := withTaskTables(m.splitRows.figures(texts))
	s.Tokenizer, s.Distinct, s.Shared = cmp.Or(m.Tokenizer, "words"), m.allDistinct.totals(), m.leaks.overlapMap()
	for i := range s.Datasets {
		s.Datasets[i].Distinct = m.datasetDistinct[s.Datasets[i].Dataset].totals()
	}
	for i := range s.Splits {
		s.Splits[i].Covers = nil
	}
	if len(m.By) > 0 {
		s.By, s.Groups = m.By, m.groupRows.figures(texts)
	}
	s.Leaks = m.leaks.list(texts)
	if s.Findings = headlines(s); !m.Leaks {
		s.Leaks = nil
	}
	return s, nil
}
