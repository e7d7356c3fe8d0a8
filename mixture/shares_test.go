package mixture

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestShares(t *testing.T) {
	weighted := func(weights ...float64) (r Recipe) {
		for _, weight := range weights {
			r.Sources = append(r.Sources, Source{Weight: &weight})
		}
		return r
	}
	three := make([]Source, 3)
	for name, c := range map[string]struct {
		recipe Recipe
		total  int64
		want   []int64
	}{
		"tenths":          {weighted(0.7, 0.2, 0.1), 10_000, []int64{7000, 2000, 1000}},
		"a tie of halves": {weighted(0.35, 0.15, 0.5), 10, []int64{4, 1, 5}},
		"thirds":          {weighted(1, 1, 1), 11, []int64{4, 4, 3}},
		"a zero":          {weighted(0, 1e-300, 1e300), 5, []int64{0, 0, 5}},
		"by size":         {Recipe{Sources: three}, 35, []int64{1, 9, 25}},
		"capped":          {Recipe{Sources: three, Cap: 900}, 19, []int64{1, 9, 9}},
		"square roots":    {Recipe{Sources: three, Temperature: 2}, 90, []int64{10, 30, 50}},
		"very cold":       {Recipe{Sources: three, Temperature: 1e-9}, 90, []int64{0, 0, 90}},
	} {
		if got := largestRemainder(c.total, c.recipe.shares([]int64{100, 900, 2500})); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestEveryPrefixIsWithinTwoRows(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	worst := 0.0
	for range 400 {
		totals, skew := make([]int64, 1+random.IntN(60)), 8*random.Float64()
		for i := range totals {
			totals[i] = int64(math.Exp(skew * random.Float64()))
		}
		s, taken := newScheduler(totals), make([]int64, len(totals))
		for row := range s.sum {
			i := s.next()
			s.take(i, 1)
			taken[i]++
			for i, total := range totals {
				worst = max(worst, math.Abs(float64(taken[i])-float64(total*(row+1))/float64(s.sum)))
			}
		}
		if !slices.Equal(taken, totals) || s.next() != -1 {
			t.Fatalf("took %v of %v", taken, totals)
		}
	}
	if worst >= 2 {
		t.Errorf("a source was %.2f rows from its share", worst)
	}
}
