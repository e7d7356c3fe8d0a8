package mixture

import (
	"context"
	"slices"

	"github.com/babizoo/babizoo/internal/base/spill"
)

// interleave gives each drawn example its position in the mixture. The validation split's follow the train split's.
//
// positions gets a list for each sourceShard. Its items are an example's number in the shard and a position, in the
// order in which the shard is read. An example that was drawn several times has an item for each.
func (m *mixer) interleave(ctx context.Context, drawn, positions *spill.Lists) error {
	byExample := m.newSorter()
	defer byExample.Close()
	byExample.Reserve(int(m.plan.Rows+m.plan.Validation), 0)

	if err := assignPositions(ctx, m.trainQueues(drawn), 0, byExample); err != nil {
		return err
	}
	if err := assignPositions(ctx, m.validationQueues(), uint64(m.plan.Rows), byExample); err != nil {
		return err
	}
	err := byExample.Each(ctx, func(key spill.Key, _ []byte) error {
		ref := exampleRef(key[0])
		position := key[1]
		return positions.Append(ref.shardIndex(), spill.Pair{ref.number(), position})
	})
	if err != nil {
		return err
	}
	return positions.Flush()
}

// queue is the rows that one source gives to a split.
type queue struct {
	rows   int64
	amount int64
	// next returns the exampleRef and the amount of the next row.
	next func() (spill.Pair, error)
}

func (m *mixer) trainQueues(drawn *spill.Lists) []queue {
	queues := make([]queue, len(m.sources))
	for i, s := range m.sources {
		queues[i] = queue{rows: s.taken.rows, amount: m.recipe.amount(s.taken), next: drawn.Read(i)}
	}
	return queues
}

// validationQueues go by rows, whatever the recipe's unit, as the size of that split does.
func (m *mixer) validationQueues() []queue {
	queues := make([]queue, len(m.sources))
	for i, s := range m.sources {
		left := s.validationRows
		next := func() (spill.Pair, error) {
			ref := left[0].ref
			left = left[1:]
			return spill.Pair{uint64(ref), 1}, nil
		}
		queues[i] = queue{rows: s.Validation, amount: s.Validation, next: next}
	}
	return queues
}

// assignPositions adds a key to byExample for each row of a split: the exampleRef, and then the position.
func assignPositions(ctx context.Context, queues []queue, first uint64, byExample *spill.Sorter) error {
	totals := make([]int64, len(queues))
	end := first
	for i, q := range queues {
		totals[i] = q.amount
		end += uint64(q.rows)
	}

	schedule := newScheduler(totals)
	for position := first; position < end; position++ {
		if position%stepsPerContextCheck == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		source := schedule.next()
		item, err := queues[source].next()
		if err != nil {
			return err
		}
		ref := item[0]
		amount := int64(item[1])

		if err := byExample.Add(spill.Key{ref, position}, nil); err != nil {
			return err
		}
		schedule.take(source, amount)
	}
	return nil
}

// scheduler says which source the next row comes from: the one that is furthest behind its share, and of two that
// are equally far the first. Its amounts are rows or tokens.
type scheduler struct {
	// totals is the amount that each source gives in all.
	totals []int64
	sum    int64
	// left is the amount that each source has yet to give.
	left []int64
	// behind is how far each source would be behind its share if another gave the next row or token. It is
	// multiplied by sum, which keeps it a whole number.
	behind []int64
}

func newScheduler(totals []int64) *scheduler {
	s := &scheduler{totals: totals, left: slices.Clone(totals), behind: slices.Clone(totals)}
	for _, total := range totals {
		s.sum += total
	}
	return s
}

// next returns the index of a source, or -1 after the last row.
func (s *scheduler) next() int {
	chosen := -1
	for i, behind := range s.behind {
		if s.left[i] <= 0 {
			continue
		}
		if chosen < 0 || behind > s.behind[chosen] {
			chosen = i
		}
	}
	return chosen
}

// take notes that a source has given a row of the given amount.
func (s *scheduler) take(source int, amount int64) {
	for i, total := range s.totals {
		s.behind[i] += total * amount
	}
	s.behind[source] -= s.sum * amount
	s.left[source] -= amount
}
