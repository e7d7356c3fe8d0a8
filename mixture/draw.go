package mixture

import (
	"context"
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"github.com/babizoo/babizoo/internal/base/spill"
)

// ticket and rank are the random stream. Later releases must give the same rows in the same order, so
// neither may ever change.

// ticket is an example's random number. It depends on no other example, nor on how a corpus is stored.
func ticket(seed int64, source, id string) uint64 {
	return xxh3.HashStringSeed(source+"\x00"+id, uint64(seed))
}

// rank orders a source's examples in an epoch. It is that epoch's number of SplitMix64, seeded by the ticket.
func rank(ticket, epoch uint64) uint64 {
	z := ticket + (epoch+1)*0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// epochBits leaves the rest of a key's word to the source.
const epochBits = 48

// draw shuffles each source once for each epoch that it needs, and takes from the front until the next
// example would pass its quota.
func (m *mixer) draw(ctx context.Context) error {
	var shuffled spill.Sorter
	defer shuffled.Close()
	var tokens [8]byte
	err := m.eachSurveyed(ctx, func(e example) error {
		binary.LittleEndian.PutUint64(tokens[:], uint64(e.tokens))
		for epoch := uint64(0); !e.repeat && int64(epoch)*m.size(e.source) < e.source.quota; epoch++ {
			if err := shuffled.Add(spill.Key{uint64(e.source.index)<<epochBits | epoch, rank(e.ticket, epoch), e.place}, tokens[:]); err != nil {
				return err
			}
			if epoch%1024 == 1023 && ctx.Err() != nil {
				return ctx.Err()
			}
		}
		return nil
	})
	if m.surveyed.Close(); err != nil {
		return err
	}
	full := make([]bool, len(m.sources))
	err = shuffled.Each(ctx, func(key spill.Key, value []byte) error {
		s, tokens := m.sources[key[0]>>epochBits], int64(binary.LittleEndian.Uint64(value))
		if full[s.index] = full[s.index] || m.weigh(s.Taken+1, s.Tokens+tokens) > s.quota; full[s.index] {
			return nil
		}
		s.Taken, s.Tokens = s.Taken+1, s.Tokens+tokens
		return m.drawn.Append(s.index, spill.Pair{key[2], uint64(tokens)})
	})
	if err != nil {
		return err
	}
	return m.drawn.Flush()
}

// weigh returns what some rows count towards a share.
func (m *mixer) weigh(rows, tokens int64) int64 {
	if m.recipe.Tokens > 0 {
		return tokens
	}
	return rows
}

// scheduler says whose row comes next: that of the source furthest behind its share, and of two the first.
type scheduler struct {
	totals []int64
	sum    int64
	// behind is how far each source would be behind after one more row or token of another, times sum.
	behind, left []int64
}

func newScheduler(totals []int64) *scheduler {
	s := &scheduler{totals: totals}
	for _, total := range totals {
		s.sum, s.behind, s.left = s.sum+total, append(s.behind, total), append(s.left, total)
	}
	return s
}

// next returns -1 after the last row.
func (s *scheduler) next() int {
	chosen := -1
	for i, behind := range s.behind {
		if s.left[i] > 0 && (chosen < 0 || behind > s.behind[chosen]) {
			chosen = i
		}
	}
	return chosen
}

func (s *scheduler) took(source int, weight int64) {
	for i, total := range s.totals {
		s.behind[i] += total * weight
	}
	s.behind[source] -= s.sum * weight
	s.left[source] -= weight
}

// interleave gives each draw its position in the mixture, and returns for each piece its draws in the
// order in which it is read: the example's number, and the position.
func (m *mixer) interleave(ctx context.Context) (_ *spill.Lists, err error) {
	var totals []int64
	var draws []func() (spill.Pair, error)
	for i, s := range m.sources {
		totals, draws = append(totals, m.weigh(s.Taken, s.Tokens)), append(draws, m.drawn.Read(i))
	}
	var byPlace spill.Sorter
	defer byPlace.Close()
	turns := newScheduler(totals)
	for position := range uint64(m.plan.Rows) {
		i := turns.next()
		draw, err := draws[i]()
		if err == nil {
			err = byPlace.Add(spill.Key{draw[0], position}, nil)
		}
		if err == nil && position%1024 == 0 {
			err = ctx.Err()
		}
		if err != nil {
			return nil, err
		}
		turns.took(i, m.weigh(1, int64(draw[1])))
	}
	wanted, err := spill.NewLists()
	if err != nil {
		return nil, err
	}
	err = byPlace.Each(ctx, func(key spill.Key, _ []byte) error {
		return wanted.Append(int(key[0]>>32), spill.Pair{key[0] & (1<<32 - 1), key[1]})
	})
	if err == nil {
		err = wanted.Flush()
	}
	if err != nil {
		wanted.Close()
		return nil, err
	}
	return wanted, nil
}
