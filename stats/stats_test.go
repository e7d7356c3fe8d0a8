package stats_test

import (
	"fmt"
	"strings"
	"testing"

	ct "github.com/babizoo/babizoo/internal/corpustest"
	"github.com/babizoo/babizoo/stats"
	"github.com/babizoo/babizoo/unified"
)

func TestMergeAndTables(t *testing.T) {
	part := func(subset string, n int64) stats.Split {
		return stats.Split{Dataset: "d", Subset: subset, Split: "train", Records: n, Turns: 2 * n, Replies: n, Examples: map[unified.Task]int64{"MRC": n, "FB": 1}}
	}
	merged := stats.Merge([]stats.Split{part("s10", 1), part("s2", 1000), {}, part("s2", 234)})
	ct.Equal(t, merged.Splits[0], `{"dataset": "d", "subset": "s2", "split": "train", "records": 1234, "turns": 2468, "replies": 1234,
		"examples": {"MRC": 1234, "FB": 2}}`)
	for format, want := range map[string]string{
		"json":     `"tasks": { "ID": 0, "MRC": 1235, "ER": 0,`,
		"table":    "NLI QA REC FB Total 0 1,235 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 3 1,238",
		"markdown": "| d | s10 | train | 1 | 2 | 1 | 2 | MRC FB |",
	} {
		var text strings.Builder
		ct.Must(t, merged.Write(&text, format))
		if got := strings.Join(strings.Fields(text.String()), " "); !strings.Contains(got, want) {
			t.Errorf("%s: %s", format, got)
		}
	}
}

func ExampleSplit_Add() {
	var counts stats.Split
	counts.Add(&unified.Record{Dataset: "mine", Dialog: []unified.Turn{
		{Roles: []string{unified.User}},
		{Roles: []string{unified.System}, Tasks: []unified.Task{unified.TaskQA}},
	}})
	fmt.Println(counts.Turns, counts.Replies, stats.Merge([]stats.Split{counts}).Tasks["total"])
	// Output: 2 1 1
}
