package linearize_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// outcome is what a budget does to a record that has one example.
type outcome struct {
	Lines string // those between the instruction and the cue, joined by slashes
	Tally linearize.Tally
}

// outcomesOfShrinking lowers the budget word by word from the example's full length, and returns each new outcome.
func outcomesOfShrinking(t *testing.T, r *unified.Record) []outcome {
	t.Helper()
	whole := examplesOf(t, r, linearize.Options{})[0]

	var outcomes []outcome
	for budget := len(strings.Fields(whole.Prompt + whole.Completion)); budget > 0; budget-- {
		var o outcome
		l := newLinearizer(t, linearize.Options{MaxTokens: budget}).WithTally(&o.Tally)
		for _, example := range ct.Collect(t, l.Examples(r)) {
			lines := strings.Split(strings.TrimSuffix(example.Prompt, "\n"), "\n")
			o.Lines = strings.Join(lines[1:len(lines)-1], "/")
		}
		outcomes = append(outcomes, o)
	}
	return slices.Compact(outcomes)
}

func TestTheOldestContextGoesFirstAndSupportLast(t *testing.T) {
	shortened := linearize.Tally{Shortened: 1}
	lostSupport := linearize.Tally{Shortened: 1, LostSupport: 1}
	unfit := linearize.Tally{Unfit: 1}
	tests := []struct {
		name   string
		record *unified.Record
		want   []outcome
	}{
		{
			name: "supporting turns",
			record: newRecord(t, "", "NARRATOR: s1", "NARRATOR: a", "NARRATOR: s2", "NARRATOR: b",
				"USER: Q?", `SYSTEM: x @"tasks": ["MRC"], "supporting_turns": [2, 0]`),
			want: []outcome{
				{Lines: "s1/a/s2/b/Question: Q?"},
				{Lines: "s1/s2/b/Question: Q?", Tally: shortened},
				{Lines: "s1/s2/Question: Q?", Tally: shortened},
				{Lines: "s2/Question: Q?", Tally: lostSupport},
				{Lines: "Question: Q?", Tally: lostSupport},
				{Tally: unfit},
			},
		},
		{
			name: "a span in the knowledge",
			record: newRecord(t, `"knowledge": {"type": "text", "value": "é\nx\nb"}`,
				"USER: Q?", `SYSTEM: x @"tasks": ["MCQA"], "start": 2, "end": 3, "candidates": ["x"]`),
			want: []outcome{
				{Lines: "é/x/b/Question: Q?/Candidates: x"},
				{Lines: "x/b/Question: Q?/Candidates: x", Tally: shortened},
				{Lines: "x/Question: Q?/Candidates: x", Tally: shortened},
				{Lines: "Question: Q?/Candidates: x", Tally: lostSupport},
				{Tally: unfit},
			},
		},
		{
			name:   "a turn of several lines keeps its label",
			record: newRecord(t, "", "USER: hi", "KB: r1\nr2", "USER: so", `SYSTEM: x @"tasks": ["DCRG"]`),
			want: []outcome{
				{Lines: "USER: hi/KB: r1/r2/USER: so"},
				{Lines: "KB: r1/r2/USER: so", Tally: shortened},
				{Lines: "KB: r2/USER: so", Tally: shortened},
				{Lines: "USER: so", Tally: shortened},
				{Tally: unfit},
			},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if diff := cmp.Diff(test.want, outcomesOfShrinking(t, test.record)); diff != "" {
				t.Errorf("outcomes (-want +got):\n%s", diff)
			}
		})
	}
}

func TestAnExampleThatIsLeftOutKeepsItsNumber(t *testing.T) {
	tooLong := "B: " + strings.Repeat("long ", 30) + `@"tasks": ["CC"]`
	r := newRecord(t, "", "A: hi", tooLong, "A: hi", `B: ho @"tasks": ["CC"]`)

	var ids []string
	for _, example := range examplesOf(t, r, linearize.Options{MaxTokens: 20, Tokenizer: "o200k_base"}) {
		ids = append(ids, example.ID)
	}
	ct.Equal(t, ids, `["r/CC/1"]`)
}
