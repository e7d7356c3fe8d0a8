// Package stats counts records, turns and examples, and draws tables of the counts.
package stats

import (
	"context"
	"fmt"
	"slices"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/ordered"
	"github.com/babizoo/babizoo/internal/selection"
	"github.com/babizoo/babizoo/unified"
)

// Stats is the content of stats.json.
type Stats struct {
	FormatVersion int     `json:"format_version"`
	Tasks         Totals  `json:"tasks"`
	Splits        []Split `json:"splits"`
}

// Split counts one split, or any stretch of it.
type Split struct {
	Dataset string `json:"dataset"`
	Subset  string `json:"subset"`
	Split   string `json:"split"`
	Records int64  `json:"records"`
	Turns   int64  `json:"turns"`
	// Replies counts the turns for which unified.Turn.IsReply holds.
	Replies  int64                  `json:"replies"`
	Examples map[unified.Task]int64 `json:"examples"`
}

// Totals is DialogZoo's task table: the examples of each family, and their sum under "total".
type Totals map[string]int64

const total = "total"

// MarshalJSON writes the families in the table's order.
func (t Totals) MarshalJSON() ([]byte, error) {
	text := []byte("{")
	for _, task := range unified.Tasks() {
		text = fmt.Appendf(text, "%q:%d,", task, t[string(task)])
	}
	return fmt.Appendf(text, "%q:%d}", total, t[total]), nil
}

// Add counts a record. The first one names the split.
func (s *Split) Add(r *unified.Record) {
	if s.Examples == nil {
		s.Dataset, s.Subset, s.Split, s.Examples = r.Dataset, r.Subset, r.Split, map[unified.Task]int64{}
	}
	s.Records++
	s.Turns += int64(len(r.Dialog))
	for _, task := range r.Tasks {
		s.Examples[task]++
	}
	for i := range r.Dialog {
		turn := &r.Dialog[i]
		if turn.IsReply() {
			s.Replies++
		}
		for _, task := range turn.Tasks {
			s.Examples[task]++
		}
	}
}

func (s *Split) key() selection.Key {
	return selection.Key{Dataset: s.Dataset, Subset: s.Subset, Split: s.Split}
}

// Merge sums counts that were taken apart, in any order. Splits without records are left out.
func Merge(parts []Split) *Stats {
	all := &Stats{FormatVersion: corpus.FormatVersion, Tasks: Totals{}, Splits: []Split{}}
	places := map[selection.Key]int{}
	for _, part := range parts {
		if part.Records == 0 {
			continue
		}
		place, seen := places[part.key()]
		if !seen {
			place, places[part.key()] = len(all.Splits), len(all.Splits)
			all.Splits = append(all.Splits, Split{Dataset: part.Dataset, Subset: part.Subset, Split: part.Split, Examples: map[unified.Task]int64{}})
		}
		sum := &all.Splits[place]
		sum.Records += part.Records
		sum.Turns += part.Turns
		sum.Replies += part.Replies
		for task, n := range part.Examples {
			sum.Examples[task] += n
			all.Tasks[string(task)] += n
			all.Tasks[total] += n
		}
	}
	slices.SortFunc(all.Splits, func(a, b Split) int { return selection.Compare(a.key(), b.key()) })
	return all
}

// Options says what Compute counts, and how.
type Options struct {
	Selection corpus.Selection
	// Workers is how many shards are read at once; 0 means one per CPU.
	Workers int
}

// Compute counts the records of a corpus, by reading them.
func Compute(ctx context.Context, c *corpus.Corpus, o Options) (*Stats, error) {
	shards, err := c.Shards(o.Selection)
	if err != nil {
		return nil, err
	}
	parts, err := ordered.Map(ctx, o.Workers, shards, func(ctx context.Context, shard corpus.File) (counts Split, _ error) {
		for r, err := range c.Read(ctx, shard) {
			if err != nil {
				return counts, err
			}
			counts.Add(r)
		}
		return counts, nil
	})
	if err != nil {
		return nil, err
	}
	return Merge(parts), nil
}
