package mixture

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/base/spill"
	"github.com/babizoo/babizoo/unified"
)

const validationSplit = "validation"

// recordTicket returns a record's random number, which is the same in every source. So two sources of one dataset give
// the validation split rows of the same records.
func recordTicket(seed int64, r *unified.Record) uint64 { return ticket(seed, "", r.ID) }

// chooseValidation gives each source its rows of the validation split, once it has its quota. A source's records are
// shuffled, and their rows taken in order. All the rest of a record is lost to the train split, so as few as possible
// are touched.
func (m *mixer) chooseValidation(ctx context.Context, found *candidates) error {
	shuffled := m.newSorter()
	defer shuffled.Close()

	var encoded []byte
	err := found.each(ctx, func(c candidate) error {
		c.id = nil
		encoded = c.encode(encoded[:0])
		return shuffled.Add(spill.Key{uint64(m.sourceOf(c.ref).index), c.recordTicket, uint64(c.ref)}, encoded)
	}, nil)
	if err != nil {
		return err
	}

	wanted := m.validationQuotas()
	isTaken := map[uint64]bool{} // by candidate.data
	err = shuffled.Each(ctx, func(key spill.Key, value []byte) error {
		c := decodeCandidate(exampleRef(key[2]), value)
		s := m.sourceOf(c.ref)
		if int64(len(s.validationRows)) < wanted[s.index] && !isTaken[c.data] {
			isTaken[c.data] = true
			c.id = nil
			s.validationRows = append(s.validationRows, c)
		}
		return nil
	})
	if err != nil {
		return err
	}

	for _, s := range m.sources {
		if have := int64(len(s.validationRows)); have < wanted[s.index] {
			return m.recipe.origin.errorAt(keyPath("validation"),
				"the share of %s is %s, and it has %s that repeat no other; lower the number",
				s.Name, human.Count(wanted[s.index], "row"), human.Number(have))
		}
		slices.SortStableFunc(s.validationRows, func(a, b candidate) int { return cmp.Compare(a.ticket, b.ticket) })
	}
	return nil
}

// validationQuotas returns how many rows each source gives to the validation split. They are in proportion to the rows
// that its quota stands for.
func (m *mixer) validationQuotas() []int64 {
	shares := make([]*big.Rat, len(m.sources))
	allRows := new(big.Rat)
	for i, s := range m.sources {
		shares[i] = new(big.Rat).Mul(big.NewRat(s.quota, s.size), big.NewRat(s.available.rows, 1))
		allRows.Add(allRows, shares[i])
	}

	rows := m.recipe.Validation
	if isFraction := rows < 1; isFraction {
		rows, _ = allRows.Mul(allRows, decimal(rows, asWritten)).Float64()
	}
	return largestRemainder(max(int64(math.Round(rows)), 1), shares)
}

// holdOutValidation adds the chosen rows and their records to the filters.
func (m *mixer) holdOutValidation(ctx context.Context, f *filters, progress *progress) error {
	f.validationRows = map[exampleRef]bool{}
	isChosenRecord := map[uint64]bool{}
	isChosenShard := make([]bool, len(m.sourceShards))
	for _, s := range m.sources {
		for _, c := range s.validationRows {
			f.validationRows[c.ref] = true
			isChosenRecord[c.recordTicket] = true
			isChosenShard[c.ref.shardIndex()] = true
		}
	}

	reading := heldOutReading{
		takes: func(r *unified.Record) bool { return isChosenRecord[recordTicket(m.recipe.Seed, r)] },
	}
	for i, s := range m.sourceShards {
		if isChosenShard[i] {
			reading.shards = append(reading.shards, s.shard)
		} else {
			progress.add(s.Bytes)
		}
	}

	// Two rows can become equal by being shortened, so these are compared as they are written.
	var err error
	reading.wordings, err = m.questionWordings(m.recipe.MaxTokens)
	if err != nil {
		return err
	}
	f.validation, err = m.readHeldOut(ctx, reading, progress)
	return err
}
