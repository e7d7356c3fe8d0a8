package stats_test

import (
	"strings"
	"testing"

	"github.com/babizoo/babizoo/stats"
	"github.com/babizoo/babizoo/unified"
)

// unsafeText would be taken for a formula, markup or a terminal command by any format that failed to escape it.
const unsafeText = `=1+1 </td><img src="x.png"><script>document.title="taken"</script> | *a* \input{x} 50% _b_ ` +
	"\x1b[2J"

// questionSplit returns the figures of a split of n records, each with one question that has the given answer.
func questionSplit(dataset, subset, split string, n int64, answer string) stats.Split {
	lengths := stats.Lengths{
		Tokens:    2 * n,
		Min:       2,
		P50:       2,
		P90:       2,
		P95:       2,
		P99:       2,
		Max:       2,
		Histogram: []stats.Bin{{From: 2, To: 3, Examples: n}},
	}
	return stats.Split{
		Dataset:     dataset,
		Subset:      subset,
		Split:       split,
		Records:     n,
		Turns:       2 * n,
		Replies:     n,
		Examples:    map[unified.Task]int64{unified.TaskQA: n},
		Roles:       map[string]int64{"USER": n, "SYSTEM": n},
		Tokens:      4 * n,
		Vocabulary:  4,
		Prompts:     lengths,
		Completions: lengths,
		Answers:     []stats.Answer{{Text: answer, Task: unified.TaskQA, Examples: n}},
	}
}

// awkwardStats returns figures in which an answer, a role and the name of a subset are hard to print.
func awkwardStats() *stats.Stats {
	heldOut := questionSplit("babi", "en-qa1", "test", 9, "hall")
	heldOut.Roles["NARRATOR"] = 9
	heldOut.HeldOut = &stats.HeldOut{Examples: 9, Records: 9, Tokens: 36, OverlapPercent: 100}
	heldOut.Overlap = stats.Count{Examples: 9, Records: 9}
	heldOut.Baselines = &stats.Baselines{Examples: 9, MajorityRight: 9, LookupRight: 9, Majority: 100, Lookup: 100}

	wideName := "=" + strings.Repeat("語", 60)
	oddNames := questionSplit("dialogzoo", wideName, "train", 1, "-2")
	oddNames.Roles = map[string]int64{"@\x1b\n": 1, "SYSTEM": 1}

	return &stats.Stats{
		Tokenizer: "words",
		Covers:    []string{"test", "train"},
		Findings:  []stats.Finding{{Kind: "duplicates", Message: oddNames.Dataset + "/" + wideName + " repeats."}},
		Tasks:     questionTotals(1292),
		Distinct:  questionTotals(1202),
		Datasets: []stats.Dataset{
			{Dataset: "babi", Covers: []string{"test", "train"}, Tasks: questionTotals(1289)},
			{Dataset: "dialogzoo", Covers: []string{"train"}, Tasks: questionTotals(1)},
			{Dataset: "movie_dialog", Covers: []string{"test"}, Tasks: questionTotals(1)},
			{Dataset: "wikimovies", Covers: []string{"test"}, Tasks: questionTotals(1)},
		},
		Splits: []stats.Split{
			heldOut,
			questionSplit("babi", "en-qa1", "train", 1200, "hall"),
			questionSplit("babi", "en-qa2", "test", 80, "hall"),
			oddNames,
			questionSplit("movie_dialog", "task1_qa", "test", 1, "Ann"),
			questionSplit("wikimovies", "full", "test", 1, unsafeText),
		},
		Shared: []stats.Shared{{Row: "babi/test", Column: "babi/train", Examples: 89, Of: 89}},
		Samples: []*unified.Record{{
			ID: "wikimovies/full/test/0",
			Dialog: []unified.Turn{
				{Roles: []string{"USER"}, Utterance: "who?"},
				{Roles: []string{"SYSTEM"}, Utterance: unsafeText, Tasks: []unified.Task{unified.TaskQA}},
			},
		}},
	}
}

func questionTotals(n int64) stats.Totals {
	return stats.Totals{"QA": n, "total": n}
}

// addLeak gives the figures of awkwardStats a list of leaks.
func addLeak(s *stats.Stats) {
	side := func(dataset, subset string) stats.Side {
		id := dataset + "/" + subset + "/test/0/QA/0"
		return stats.Side{Dataset: dataset, Subset: subset, Split: "test", Examples: 1, Of: 1, Sample: id}
	}
	s.Leaks = []stats.Leak{{A: side("movie_dialog", "task1_qa"), B: side("wikimovies", "full")}}
}

// written returns the figures in a format.
func written(t *testing.T, s *stats.Stats, format string) string {
	t.Helper()
	var out strings.Builder
	if err := s.Write(&out, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}
