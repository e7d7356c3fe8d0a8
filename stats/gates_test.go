package stats_test

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/stats"
)

func statsOf(splits ...stats.Split) *stats.Stats {
	return &stats.Stats{Splits: splits}
}

// heldOutSplit returns a test split of 1,000 examples, of which 7 are in train.
func heldOutSplit(records int64, overlapPercent float64) stats.Split {
	return stats.Split{
		Dataset: "d",
		Split:   "test",
		Records: records,
		Overlap: stats.Count{Examples: 7},
		HeldOut: &stats.HeldOut{Examples: 1000, OverlapPercent: overlapPercent},
	}
}

func TestOverlapping(t *testing.T) {
	tests := []struct {
		name      string
		limit     float64
		wantLines int
	}{
		{name: "no overlap is allowed", limit: 0, wantLines: 1},
		{name: "just over the limit", limit: 0.69, wantLines: 1},
		{name: "exactly at the limit", limit: 0.7, wantLines: 0},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			lines, err := statsOf(heldOutSplit(1, 0.7)).Overlapping(test.limit)
			if err != nil {
				t.Fatal(err)
			}
			if len(lines) != test.wantLines {
				t.Errorf("got the lines %q, want %d", lines, test.wantLines)
			}
		})
	}
}

func TestOverlappingFails(t *testing.T) {
	tests := []struct {
		name  string
		split stats.Split
		limit float64
		want  string
	}{
		{name: "a negative limit", split: heldOutSplit(1, 0.7), limit: -1, want: "from 0 to 100"},
		{name: "a limit above 100", split: heldOutSplit(1, 0.7), limit: 101, want: "from 0 to 100"},
		{name: "a limit that is no number", split: heldOutSplit(1, 0.7), limit: math.NaN(), want: "from 0 to 100"},
		{name: "no held-out split", split: stats.Split{Split: "train"}, limit: 1, want: "nothing to check"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := statsOf(test.split).Overlapping(test.limit)
			if err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got the error %v, want %q in it", err, test.want)
			}
		})
	}
}

func TestCompare(t *testing.T) {
	const (
		recordsLine = "d/test: records: 200 -> 190 (-5%)"
		overlapLine = "d/test: held_out.overlap_percent: 0.1 -> 0.4 (+0.3 points)"
	)
	tests := []struct {
		name         string
		old, current stats.Split
		tolerance    float64
		want         []string
	}{
		{
			name:    "no tolerance",
			old:     heldOutSplit(200, 0.1),
			current: heldOutSplit(190, 0.4),
			want:    []string{recordsLine, overlapLine},
		},
		{
			name:      "a percentage exactly at the tolerance",
			old:       heldOutSplit(200, 0.1),
			current:   heldOutSplit(190, 0.4),
			tolerance: 0.3,
			want:      []string{recordsLine},
		},
		{
			name:      "a count exactly at the tolerance",
			old:       heldOutSplit(200, 0.1),
			current:   heldOutSplit(190, 0.4),
			tolerance: 5,
		},
		{
			name:    "another split",
			old:     questionSplit("d", "s", "test", 2, "yes"),
			current: questionSplit("d", "s", "train", 1, "yes"),
			want:    []string{"d/s/train: new, with 1 example", "d/s/test: gone, with 2 examples"},
		},
		{
			name:    "another role",
			old:     stats.Split{Dataset: "d", Roles: map[string]int64{"USER": 3}},
			current: stats.Split{Dataset: "d", Roles: map[string]int64{"ROLE1": 3}},
			want:    []string{"d: roles.ROLE1: 0 -> 3 (from nothing)", "d: roles.USER: 3 -> 0 (-100%)"},
		},
		{
			name:    "no baselines any more",
			old:     stats.Split{Dataset: "d", Baselines: &stats.Baselines{Majority: 12.5}},
			current: stats.Split{Dataset: "d"},
			want: []string{
				"d: baselines.majority: 12.5 -> none (its train split came or went)",
				"d: baselines.lookup: 0 -> none (its train split came or went)",
			},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			lines, err := statsOf(test.current).Compare(statsOf(test.old), test.tolerance)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(test.want, lines); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}
