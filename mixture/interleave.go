package mixture

import (
	"context"
	"slices"

	"github.com/babizoo/babizoo/internal/base/spill"
)

// interleave gives each drawn example its position in the mixture.
//
// positions gets a list for each sourceShard. Its items are an example's number in the shard and a position, in the
// order in which the shard is read. An example that was drawn several times has an item for each.
func (m *mixer) interleave(ctx context.Context, drawn, positions *spill.Lists) error {
	byExample := m.newSorter()
	defer byExample.Close()

	if err := m.assignPositions(ctx, drawn, byExample); err != nil {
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

// assignPositions adds a key to byExample for each row of the mixture: the exampleRef, and then the position.
func (m *mixer) assignPositions(ctx context.Context, drawn *spill.Lists, byExample *spill.Sorter) error {
	totals := make([]int64, len(m.sources))
	nextDrawn := make([]func() (spill.Pair, error), len(m.sources))
	for i, s := range m.sources {
		totals[i] = m.recipe.amount(s.Taken, s.Tokens)
		nextDrawn[i] = drawn.Read(i)
	}

	schedule := newScheduler(totals)
	for position := range uint64(m.plan.Rows) {
		if position%stepsPerContextCheck == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		source := schedule.next()
		item, err := nextDrawn[source]()
		if err != nil {
			return err
		}
		ref := item[0]
		tokens := int64(item[1])

		if err := byExample.Add(spill.Key{ref, position}, nil); err != nil {
			return err
		}
		schedule.take(source, m.recipe.amount(1, tokens))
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
