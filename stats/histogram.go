package stats

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// histogram has consecutive bins. Unlike Lengths.Histogram it includes the empty ones, so that it can be drawn.
type histogram []Bin

// newHistogram takes bins in any order, adds up those with the same range, and fills the gaps with empty bins.
func newHistogram(bins []Bin) histogram {
	if len(bins) == 0 {
		return nil
	}
	bins = slices.Clone(bins)
	slices.SortFunc(bins, func(a, b Bin) int { return cmp.Compare(a.From, b.From) })

	h := histogram{{From: bins[0].From, To: bins[0].To}}
	for _, bin := range bins {
		for h[len(h)-1].To < bin.From {
			from := h[len(h)-1].To + 1
			h = append(h, Bin{From: from, To: 2*from - 1})
		}
		h[len(h)-1].Examples += bin.Examples
	}
	return h
}

// tallest returns the number of examples in the fullest bin.
func (h histogram) tallest() int64 {
	var tallest int64
	for _, bin := range h {
		tallest = max(tallest, bin.Examples)
	}
	return tallest
}

// sparkline draws the histogram with one character for each bin, between its bounds, such as "4 ▁█_▃ 63".
func (h histogram) sparkline() string {
	bars := []rune("▁▂▃▄▅▆▇█")
	tallest := h.tallest()

	var line strings.Builder
	for _, bin := range h {
		if bin.Examples == 0 {
			line.WriteRune('_')
		} else {
			line.WriteRune(bars[bin.Examples*int64(len(bars)-1)/tallest])
		}
	}
	return fmt.Sprintf("%d %s %d", h[0].From, line.String(), h[len(h)-1].To)
}
