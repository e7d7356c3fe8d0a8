package score

import (
	"cmp"
	"context"
	"slices"

	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/internal/base/spill"
	"github.com/babizoo/babizoo/unified"
)

// rowKey identifies a Row. The task families whose completion is a reply share one row for each split. Every other
// family has a row of its own.
type rowKey struct {
	split selection.Key
	task  unified.Task // "" for the replies
}

func compareRowKeys(a, b rowKey) int {
	return cmp.Or(selection.Compare(a.split, b.split), cmp.Compare(a.task, b.task))
}

// countPair adds an example to its row. It does nothing for a pair without an example.
func (s *scorer) countPair(p pair) error {
	if p.example == nil {
		return nil
	}
	row := s.rowOf(p.example)
	right := row.addExample(p.example, p.prediction, s.options.Hits)
	return s.byDialog.Add(dialogKey(row, p.example, right), nil)
}

// rowOf returns the row that counts an example, and creates it if need be.
func (s *scorer) rowOf(e *example) *Row {
	key := rowKey{split: splitOf(s.shards[e.Shard])}
	if !slices.Contains(s.replyTasks, e.Task) {
		key.task = e.Task
	}
	if row, ok := s.rows[key]; ok {
		return row
	}

	row := &Row{
		Dataset:   key.split.Dataset,
		Subset:    key.split.Subset,
		Split:     key.split.Split,
		Kinds:     map[string]*Share{},
		index:     len(s.rows),
		hitCounts: make([]int64, len(s.options.Hits)),
	}
	s.rows[key] = row
	return row
}

// addExample counts an example, and reports whether its best reply is right. p is nil if it has no prediction.
// hits lists the values of k for hits@k.
func (r *Row) addExample(e *example, p *prediction, hits []int) bool {
	if !slices.Contains(r.Tasks, e.Task) {
		r.Tasks = append(r.Tasks, e.Task)
	}

	rank := -1 // of the first right reply, from 0
	if p == nil {
		r.Missing++
	} else {
		rank = slices.IndexFunc(p.Replies, e.Gold.Right)
		r.ranked = r.ranked || p.Ranked != nil
	}
	for i, k := range hits {
		if 0 <= rank && rank < k {
			r.hitCounts[i]++
		}
	}

	right := rank == 0
	kind := cmp.Or(string(e.Gold.Kind), "text")
	if r.Kinds[kind] == nil {
		r.Kinds[kind] = new(Share)
	}
	r.Kinds[kind].Add(right)
	r.Add(right)
	return right
}

// The outcomes of an example. Wrong ones sort first, so a dialog is wholly right if its first outcome is.
const (
	outcomeWrong uint64 = iota
	outcomeRight
)

// dialogKey returns a key of scorer.byDialog: the row, the record, and the outcome.
func dialogKey(row *Row, e *example, right bool) spill.Key {
	record := uint64(e.Shard)<<32 | uint64(e.Record)
	outcome := outcomeWrong
	if right {
		outcome = outcomeRight
	}
	return spill.Key{uint64(row.index), record, outcome}
}

// countDialogs counts, for each row, the records whose examples are all right.
func (s *scorer) countDialogs(ctx context.Context) error {
	rows := make([]*Row, len(s.rows))
	for _, row := range s.rows {
		rows[row.index] = row
	}

	var previous spill.Key
	started := false
	return s.byDialog.Each(ctx, func(key spill.Key, _ []byte) error {
		sameDialog := started && key[0] == previous[0] && key[1] == previous[1]
		if !sameDialog {
			rows[key[0]].Dialogs.Add(key[2] == outcomeRight)
		}
		previous = key
		started = true
		return nil
	})
}
