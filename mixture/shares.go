package mixture

import (
	"context"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/babizoo/babizoo/internal/base/human"
)

// apportion counts what each source has, and settles what is due from it.
func (m *mixer) apportion(ctx context.Context) error {
	for _, p := range m.pieces {
		p.source.Contaminated += p.counts.Contaminated
		p.source.Unfit += p.counts.Unfit
	}
	err := m.eachSurveyed(ctx, func(e example) error {
		if e.repeat {
			e.source.Duplicates++
		} else {
			e.source.Available++
			e.source.tokens += e.tokens
		}
		return nil
	})
	if err != nil {
		return err
	}
	r := &m.recipe
	var sizes []int64
	for _, s := range m.sources {
		if s.Examples = s.Available + s.dropped(); s.Examples == 0 {
			return r.origin.errorf(at("sources", s.index, "task"), "the source is empty: the selected records have no such examples")
		} else if s.Available == 0 {
			return r.origin.errorf(at("sources", s.index), "the source is empty: of its %s, %s", human.Count(s.Examples, "example"), s.whyDropped())
		}
		sizes = append(sizes, m.size(s))
	}
	quotas := sizes
	if total := r.Size + r.Tokens; total > 0 {
		quotas = largestRemainder(total, r.shares(sizes))
	} else if r.Sources[0].Weight != nil || r.Temperature != 0 || r.Cap != 0 {
		m.plan.warn("without size or tokens every example is taken once, so weight, temperature and cap do nothing")
	}
	for i, s := range m.sources {
		s.quota = quotas[i]
		if most := new(big.Rat).Mul(decimal(r.MaxEpochs, -1), big.NewRat(sizes[i], 1)); r.MaxEpochs > 0 && big.NewRat(s.quota, 1).Cmp(most) > 0 {
			return r.origin.errorf(at("max_epochs"), "the share of %s is %s, and it has %s: that is %.4g epochs; lower the size or its share",
				s.Name, human.Count(s.quota, m.unit()), human.Number(sizes[i]), float64(s.quota)/float64(sizes[i]))
		}
	}
	return nil
}

// size returns what a source has, in the unit of the shares.
func (m *mixer) size(s *source) int64 {
	if m.recipe.Tokens > 0 {
		return s.tokens
	}
	return s.Available
}

func (m *mixer) unit() string {
	if m.recipe.Tokens > 0 {
		return "token"
	}
	return "row"
}

// decimal returns a number as it is written with so many digits after the first, or with -1 as the user
// wrote it: 0.7 is seven tenths, which the nearest float is not.
func decimal(x float64, digits int) *big.Rat {
	exact, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'e', digits, 64))
	return exact
}

// shares returns the sources' shares, up to a common factor.
func (r *Recipe) shares(sizes []int64) (shares []*big.Rat) {
	capped := func(size int64) int64 {
		if r.Cap > 0 {
			return min(size, r.Cap)
		}
		return size
	}
	largest := capped(slices.Max(sizes))
	for i, s := range r.Sources {
		switch size := capped(sizes[i]); {
		case s.Weight != nil:
			shares = append(shares, decimal(*s.Weight, -1))
		case r.Temperature == 0 || r.Temperature == 1:
			shares = append(shares, big.NewRat(size, 1))
		default: // processors differ in the last digits of a power
			shares = append(shares, decimal(math.Pow(float64(size)/float64(largest), 1/r.Temperature), 11))
		}
	}
	return shares
}

// largestRemainder cuts a total into whole parts. Of equal remainders, the first is rounded up.
func largestRemainder(total int64, shares []*big.Rat) []int64 {
	sum := new(big.Rat)
	for _, share := range shares {
		sum.Add(sum, share)
	}
	parts, remainders, order := make([]int64, len(shares)), make([]*big.Rat, len(shares)), make([]int, len(shares))
	left := total
	for i, share := range shares {
		due := big.NewRat(total, 1)
		due.Quo(due.Mul(due, share), sum)
		parts[i] = new(big.Int).Quo(due.Num(), due.Denom()).Int64()
		remainders[i], order[i], left = due.Sub(due, big.NewRat(parts[i], 1)), i, left-parts[i]
	}
	slices.SortStableFunc(order, func(a, b int) int { return remainders[b].Cmp(remainders[a]) })
	for _, i := range order[:left] {
		parts[i]++
	}
	return parts
}
