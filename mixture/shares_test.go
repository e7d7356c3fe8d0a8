package mixture

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func weighted(weights ...float64) Recipe {
	var r Recipe
	for _, weight := range weights {
		r.Sources = append(r.Sources, Source{Weight: &weight})
	}
	return r
}

func TestShares(t *testing.T) {
	sizes := []int64{100, 900, 2500}
	unweighted := make([]Source, len(sizes))
	tests := []struct {
		name   string
		recipe Recipe
		total  int64
		want   []int64
	}{
		{"tenths", weighted(0.7, 0.2, 0.1), 10_000, []int64{7000, 2000, 1000}},
		{"a tie of halves", weighted(0.35, 0.15, 0.5), 10, []int64{4, 1, 5}},
		{"thirds", weighted(1, 1, 1), 11, []int64{4, 4, 3}},
		{"a zero", weighted(0, 1e-300, 1e300), 5, []int64{0, 0, 5}},
		{"by size", Recipe{Sources: unweighted}, 35, []int64{1, 9, 25}},
		{"capped", Recipe{Sources: unweighted, Cap: 900}, 19, []int64{1, 9, 9}},
		{"square roots", Recipe{Sources: unweighted, Temperature: 2}, 90, []int64{10, 30, 50}},
		{"very cold", Recipe{Sources: unweighted, Temperature: 1e-9}, 90, []int64{0, 0, 90}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := largestRemainder(test.total, test.recipe.shares(sizes))
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("the quotas (-want +got):\n%s", diff)
			}
		})
	}
}
