package mixture

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestEveryPrefixIsWithinTwoRows(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for range 400 {
		// There are up to 60 sources, whose sizes differ by a factor of up to 3,000.
		totals := make([]int64, 1+random.IntN(60))
		skew := 8 * random.Float64()
		for i := range totals {
			totals[i] = int64(math.Exp(skew * random.Float64()))
		}
		checkSchedule(t, totals)
	}
}

func checkSchedule(t *testing.T, totals []int64) {
	t.Helper()
	s := newScheduler(totals)
	taken := make([]int64, len(totals))
	for row := range s.sum {
		chosen := s.next()
		s.take(chosen, 1)
		taken[chosen]++

		for i, total := range totals {
			share := float64(total*(row+1)) / float64(s.sum)
			if math.Abs(float64(taken[i])-share) >= 2 {
				t.Fatalf("of %v, source %d has %d of the first %d rows, want about %.2f",
					totals, i, taken[i], row+1, share)
			}
		}
	}

	if !slices.Equal(taken, totals) {
		t.Fatalf("took %v, want %v", taken, totals)
	}
	if got := s.next(); got != -1 {
		t.Fatalf("got source %d after the last row, want -1", got)
	}
}
