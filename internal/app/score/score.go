package score

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/internal/base/shape"
	"github.com/babizoo/babizoo/internal/base/spill"
	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/internal/data/fingerprint"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// Options are the choices for File.
type Options struct {
	// Selection picks the splits to report. All predictions are checked.
	Selection corpus.Selection
	// Hits are the k of hits@k.
	Hits    []int
	Workers int
	Stdin   io.Reader
}

// asked is an example as it waits for its prediction.
type asked struct {
	Gold   Gold         `json:"gold"`
	Task   unified.Task `json:"task"`
	Shard  int          `json:"shard"`
	Record int          `json:"record"` // within the shard
}

var askedShape, predictionShape = shape.Of[asked](), shape.Of[prediction]()

// scorer is one call of File. It joins examples and predictions through temporary files.
type scorer struct {
	Options
	file   string
	faults faults
	shards []corpus.File
	rows   map[rowKey]*Row
	// byID has each example before its predictions, and byDialog the verdicts of each row and record.
	byID, byDialog spill.Sorter
}

type rowKey struct {
	selection.Key
	annotation unified.Task // "" for the replies
}

// File scores the predictions in a file against the corpus at location.
func File(ctx context.Context, location, name string, o Options) (*Report, error) {
	if slices.ContainsFunc(o.Hits, func(k int) bool { return k < 1 }) || o.Workers < 0 {
		return nil, fault.Usagef("--hits and --workers take numbers from 1")
	}
	c, err := corpus.Open(ctx, location)
	if err == nil {
		_, err = c.Shards(o.Selection)
	}
	if err != nil {
		return nil, err
	}
	s := &scorer{Options: o, rows: map[rowKey]*Row{}}
	defer s.byID.Close()
	defer s.byDialog.Close()
	s.Hits = slices.Compact(slices.Sorted(slices.Values(o.Hits)))
	if err := s.addPredictions(ctx, c, name); err != nil {
		if finding, ok := errors.AsType[*unified.Finding](err); ok {
			finding.File = cmp.Or(finding.File, s.file)
		}
		return nil, err
	}
	for _, step := range []func() error{
		func() error { return s.addExamples(ctx, c) },
		func() error { return s.judge(ctx) },
		func() error { return s.faults.err(s.file) },
		func() error { return s.countDialogs(ctx) },
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return s.report()
}

func keyOf(f corpus.File) selection.Key {
	return selection.Key{Dataset: f.Dataset, Subset: f.Subset, Split: f.Split}
}

// addPredictions also chooses the shards: those of the splits that the ids start with.
func (s *scorer) addPredictions(ctx context.Context, c *corpus.Corpus, name string) (err error) {
	if s.shards, err = c.Shards(corpus.Selection{}); err != nil {
		return err
	}
	attempted, count := map[string]bool{}, 0
	for _, f := range s.shards {
		attempted[keyOf(f).String()] = false
	}
	var packed []byte
	err = s.readPredictions(ctx, name, s.Stdin, func(p *prediction) error {
		if steps := strings.SplitN(p.ID, "/", 4); len(steps) == 4 {
			split := strings.Join(steps[:3], "/")
			if _, known := attempted[split]; known {
				attempted[split] = true
			}
		}
		hash := fingerprint.Text(p.ID, 0)
		count++
		packed = shape.Pack(predictionShape, packed[:0], p)
		return s.byID.Add(spill.Key{hash.Hi, hash.Lo, uint64(count)}, packed)
	})
	if err == nil && count+s.faults.count == 0 {
		err = unified.Errorf(0, "no-input", "the file holds no predictions")
	}
	s.shards = slices.DeleteFunc(s.shards, func(f corpus.File) bool { return !attempted[keyOf(f).String()] })
	return err
}

func (s *scorer) addExamples(ctx context.Context, c *corpus.Corpus) error {
	l, err := linearize.New(linearize.Options{})
	if err != nil {
		return err
	}
	return parallel.Each(ctx, s.Workers, s.shards, func(ctx context.Context, f corpus.File) error {
		next := asked{Shard: slices.IndexFunc(s.shards, func(other corpus.File) bool { return other.Path == f.Path })}
		var packed []byte
		for record, err := range c.Read(ctx, f) {
			if err != nil {
				return err
			}
			for e, err := range l.Examples(record) {
				if err == nil {
					next.Gold, next.Task = GoldOf(&e), e.Task
					hash := fingerprint.Text(e.ID, 0)
					packed = shape.Pack(askedShape, packed[:0], &next)
					err = s.byID.Add(spill.Key{hash.Hi, hash.Lo, 0}, packed)
				}
				if err != nil {
					return err
				}
			}
			next.Record++
		}
		return nil
	})
}

func (s *scorer) judge(ctx context.Context) error {
	var (
		id      [2]uint64
		example *asked
		answer  *prediction
	)
	settle := func() error {
		if example == nil {
			return nil
		}
		return s.count(example, answer)
	}
	err := s.byID.Each(ctx, func(key spill.Key, value []byte) error {
		if [2]uint64(key[:2]) != id {
			if err := settle(); err != nil {
				return err
			}
			id, example, answer = [2]uint64(key[:2]), nil, nil
		}
		if key[2] == 0 {
			example = new(asked)
			shape.Unpack(askedShape, value, example)
			return nil
		}
		p := new(prediction)
		switch shape.Unpack(predictionShape, value, p); {
		case example == nil:
			s.faults.add(unified.Errorf(p.Line, "unknown-id", "the corpus has no example %.200q; ids are those of its sequences, and end like /MRC/0", p.ID))
		case answer != nil:
			s.faults.add(unified.Errorf(p.Line, "duplicate-id", "%.200q has a prediction on line %d already", p.ID, answer.Line))
		default:
			answer = p
		}
		return nil
	})
	return cmp.Or(err, settle())
}

// A dialog's wrong replies sort first, so its first verdict is the dialog's.
const wrong, right uint64 = 0, 1

var replyTasks = dialog.ReplyTasks()

// count adds an example to its row. p is nil if it has no prediction.
func (s *scorer) count(e *asked, p *prediction) error {
	key := rowKey{Key: keyOf(s.shards[e.Shard])}
	if !slices.Contains(replyTasks, e.Task) {
		key.annotation = e.Task
	}
	row := s.rows[key]
	if row == nil {
		row = &Row{Dataset: key.Dataset, Subset: key.Subset, Split: key.Split, Kinds: map[string]*Share{}, number: len(s.rows), hits: make([]int64, len(s.Hits))}
		s.rows[key] = row
	}
	if !slices.Contains(row.Tasks, e.Task) {
		row.Tasks = append(row.Tasks, e.Task)
	}
	rank := -1
	if p == nil {
		row.Missing++
	} else if rank = slices.IndexFunc(p.Replies, e.Gold.Right); p.Ranked != nil {
		row.ranked = true
	}
	for i, k := range s.Hits {
		if 0 <= rank && rank < k {
			row.hits[i]++
		}
	}
	kind := cmp.Or(string(e.Gold.Kind), "text")
	if row.Kinds[kind] == nil {
		row.Kinds[kind] = new(Share)
	}
	row.Kinds[kind].Add(rank == 0)
	row.Add(rank == 0)
	verdict := wrong
	if rank == 0 {
		verdict = right
	}
	return s.byDialog.Add(spill.Key{uint64(row.number), uint64(e.Shard)<<32 | uint64(e.Record), verdict}, nil)
}

func (s *scorer) countDialogs(ctx context.Context) error {
	rows := make([]*Row, len(s.rows))
	for _, row := range s.rows {
		rows[row.number] = row
	}
	var last *spill.Key
	return s.byDialog.Each(ctx, func(key spill.Key, _ []byte) error {
		if last == nil || last[0] != key[0] || last[1] != key[1] {
			rows[key[0]].Dialogs.Add(key[2] == right)
			last = &key
		}
		return nil
	})
}
