package census

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/babizoo/babizoo/stats"
)

// describeLengths summarizes a map from each length to the number of examples that have it.
func describeLengths(counts map[int]int64) stats.Lengths {
	if len(counts) == 0 {
		return stats.Lengths{Histogram: []stats.Bin{}}
	}

	lengths := slices.Sorted(maps.Keys(counts))
	var tokens int64
	for _, length := range lengths {
		tokens += int64(length) * counts[length]
	}
	return stats.Lengths{
		Tokens:    tokens,
		Min:       lengths[0],
		P50:       percentile(lengths, counts, 50),
		P90:       percentile(lengths, counts, 90),
		P95:       percentile(lengths, counts, 95),
		P99:       percentile(lengths, counts, 99),
		Max:       lengths[len(lengths)-1],
		Histogram: histogram(lengths, counts),
	}
}

// percentile returns the smallest of the sorted lengths that at least p percent of the examples do not exceed.
// This is the nearest-rank method.
func percentile(lengths []int, counts map[int]int64, p int64) int {
	all := sumValues(counts)
	var seen int64
	for _, length := range lengths {
		seen += counts[length]
		if 100*seen >= p*all {
			return length
		}
	}
	return 0
}

// histogram puts the sorted lengths into the bins 0, 1, 2 to 3, 4 to 7 and so on. It leaves empty bins out.
func histogram(lengths []int, counts map[int]int64) []stats.Bin {
	var bins []stats.Bin
	for _, length := range lengths {
		if len(bins) == 0 || length > bins[len(bins)-1].To {
			end := 1 << bits.Len(uint(length)) // the next power of two
			bins = append(bins, stats.Bin{From: end / 2, To: end - 1})
		}
		bins[len(bins)-1].Examples += counts[length]
	}
	return bins
}
