package mixture

import (
	"context"

	"github.com/zeebo/xxh3"

	"github.com/babizoo/babizoo/internal/base/spill"
)

// ticket returns an example's random number. It depends on no other example, nor on how a corpus is stored.
//
// Later releases must give the same rows in the same order, so neither ticket nor rank may ever change.
func ticket(seed int64, source, id string) uint64 {
	return xxh3.HashStringSeed(source+"\x00"+id, uint64(seed))
}

// rank orders a source's examples in an epoch, which counts from 0. It is that epoch's output of the generator
// SplitMix64, seeded by the ticket.
func rank(ticket, epoch uint64) uint64 {
	z := ticket + (epoch+1)*0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

const (
	// epochBits is how many bits of a word hold the epoch. The bits above them hold the source's index.
	epochBits = 48
	// stepsPerContextCheck is how often a tight loop looks whether its context has ended.
	stepsPerContextCheck = 1024
)

// draw shuffles each source once for each epoch that it needs, and takes its quota from the front. It closes found.
//
// drawn gets a list for each source. Its items are the exampleRef and the amount of each drawn example, in order.
func (m *mixer) draw(ctx context.Context, found *candidates, drawn *spill.Lists) error {
	shuffled := m.newSorter()
	defer shuffled.Close()

	if m.options.DryRun {
		for _, s := range m.sources {
			s.skipWholeEpochs()
		}
	}
	shuffled.Reserve(int(m.countShuffled()), usualCountsBytes)
	if err := m.shuffle(ctx, found, shuffled); err != nil {
		return err
	}
	found.close() // This frees its memory and disk space for the next step.

	if err := m.takeQuotas(ctx, shuffled, drawn); err != nil {
		return err
	}
	return drawn.Flush()
}

// skipWholeEpochs counts the epochs in which the source gives all that it has, whatever the order. So a plan alone
// takes no more work for many epochs than for one.
func (s *source) skipWholeEpochs() {
	s.firstEpoch = s.quota / max(s.size, 1)
	s.taken.add(s.available, s.firstEpoch)
}

// countShuffled returns how many entries shuffle will add.
func (m *mixer) countShuffled() int64 {
	var entries int64
	for _, s := range m.sources {
		if s.quota == 0 || s.size == 0 {
			continue
		}
		epochs := 1 + (s.quota-1)/s.size
		entries += s.available.rows * (epochs - s.firstEpoch)
	}
	return entries
}

// shuffle adds each candidate to shuffled once for each epoch. The key is the source with the epoch, then the rank,
// and then the exampleRef. The value is the row's counts.
func (m *mixer) shuffle(ctx context.Context, found *candidates, shuffled *spill.Sorter) error {
	var counts []byte
	return found.each(ctx, func(c candidate) error {
		s := m.sourceOf(c.ref)
		counts = c.counts.encode(counts[:0])

		for epoch := uint64(s.firstEpoch); int64(epoch)*s.size < s.quota; epoch++ {
			key := spill.Key{uint64(s.index)<<epochBits | epoch, rank(c.ticket, epoch), uint64(c.ref)}
			if err := shuffled.Add(key, counts); err != nil {
				return err
			}
			if (epoch+1)%stepsPerContextCheck == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
		}
		return nil
	}, nil)
}

// takeQuotas takes each source's shuffled examples until the next would pass its quota, and counts them in the
// source's taken.
func (m *mixer) takeQuotas(ctx context.Context, shuffled *spill.Sorter, drawn *spill.Lists) error {
	// A source stays full, though a later and shorter example might fit.
	isFull := make([]bool, len(m.sources))
	return shuffled.Each(ctx, func(key spill.Key, value []byte) error {
		ref := exampleRef(key[2])
		var counts rowCounts
		counts.decode(value)

		s := m.sourceOf(ref)
		if m.recipe.amount(s.taken)+m.recipe.amount(counts) > s.quota {
			isFull[s.index] = true
		}
		if isFull[s.index] {
			return nil
		}

		s.taken.add(counts, 1)
		return drawn.Append(s.index, spill.Pair{uint64(ref), uint64(m.recipe.amount(counts))})
	})
}
