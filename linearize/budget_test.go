package linearize_test

import (
	"fmt"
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
		{
			name: "the lines that hold what a reply names",
			record: newRecord(t, "", "KB: inn_1 cheap\ninn_2 dear\ninn_1 far", "USER: hi", "USER: so",
				`SYSTEM: try inn_1 @"tasks": ["DCRG"]`),
			want: []outcome{
				{Lines: "KB: inn_1 cheap/inn_2 dear/inn_1 far/USER: hi/USER: so"},
				{Lines: "KB: inn_1 cheap/inn_1 far/USER: hi/USER: so", Tally: shortened},
				{Lines: "KB: inn_1 cheap/inn_1 far/USER: so", Tally: shortened},
				{Lines: "KB: inn_1 far/USER: so", Tally: shortened},
				{Lines: "USER: so", Tally: lostSupport},
				{Tally: unfit},
			},
		},
		{
			name: "a result whose name is a plain word",
			record: newRecord(t, "", `KB: heron far @"querying_result": [{"name": "heron"}]`, "USER: hi", "USER: so",
				`SYSTEM: heron is far @"tasks": ["DCRG"]`),
			want: []outcome{
				{Lines: "KB: heron far/USER: hi/USER: so"},
				{Lines: "KB: heron far/USER: so", Tally: shortened},
				{Lines: "USER: so", Tally: lostSupport},
				{Tally: unfit},
			},
		},
		{
			name: "the values of a state",
			record: newRecord(t, "", "USER: in Oslo", "USER: um", "USER: go", `SYSTEM: call @"tasks": ["DST"], `+
				`"belief_state": [{"informed_slot_value_table": [{"slot": "at", "values": [{"value": "oslo"}]}]}]`),
			want: []outcome{
				{Lines: "USER: in Oslo/USER: um/USER: go"},
				{Lines: "USER: in Oslo/USER: go", Tally: shortened},
				{Lines: "USER: go", Tally: lostSupport},
				{Tally: unfit},
			},
		},
		{
			name:   "a name that the last turn has, or that no turn has, needs no support",
			record: newRecord(t, "", "USER: Oslo", "USER: to Oslo", `SYSTEM: By Oslo or Bergen? @"tasks": ["DCRG"]`),
			want: []outcome{
				{Lines: "USER: Oslo/USER: to Oslo"},
				{Lines: "USER: to Oslo", Tally: shortened},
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

func TestAnUnsupportedExampleCanBeDropped(t *testing.T) {
	r := newRecord(t, "", "KB: inn_1 is far from here", "USER: so", "SYSTEM: try inn_1"+dcrg,
		"USER: ok", "SYSTEM: bye"+dcrg, "USER: and", "SYSTEM: "+strings.Repeat("long ", 9)+dcrg)
	var tally linearize.Tally
	var omitted []string
	l := newLinearizer(t, linearize.Options{MaxTokens: 8, Instruction: "none", DropUnsupported: true}).
		WithTally(&tally).
		WithOmitted(func(id, reason string) { omitted = append(omitted, id+" "+reason) })

	examples := ct.Collect(t, l.Examples(r))

	ct.Equal(t, len(examples), "1")
	ct.Equal(t, omitted, `["r/DCRG/0 unsupported", "r/DCRG/2 unfit"]`)
	ct.Same(t, tally, linearize.Tally{Shortened: 1, Unsupported: 1, Unfit: 1})
}

// A chat drops a reply at the start of its context, so a name that only such a reply holds needs the turn before it.
func TestAChatHasWhatItsReplyNamesOrIsCounted(t *testing.T) {
	r := newRecord(t, "", "USER: any inn", "SYSTEM: try inn_1"+dcrg, "USER: hm hm", "SYSTEM: well"+dcrg,
		"USER: which", "SYSTEM: inn_1 again"+dcrg)
	keptUnderABudget := false
	for budget := 3; budget < 16; budget++ {
		var tally linearize.Tally
		l := newLinearizer(t, linearize.Options{MaxTokens: budget, Instruction: "none"}).WithTally(&tally)
		var before linearize.Tally
		for chat, err := range l.Chats(r) {
			ct.Must(t, err)
			if chat.ID != "r/DCRG/2" {
				before = tally
				continue
			}
			hasName := strings.Contains(fmt.Sprint(chat.Messages[:len(chat.Messages)-1]), "inn_1")
			if isCounted := tally.LostSupport > before.LostSupport; isCounted == hasName {
				t.Errorf("at %d tokens, got %v with the tally %+v", budget, chat.Messages, tally)
			}
			keptUnderABudget = keptUnderABudget || hasName && tally.Shortened > before.Shortened
		}
	}
	if !keptUnderABudget {
		t.Error("no shortened chat has the name")
	}
}

func TestABudgetKeepsANameFromLongAgo(t *testing.T) {
	r := longDialog(2500)
	r.Dialog[2].Utterance = "I am Ilse"
	r.Dialog[4999].Utterance = "bye, Ilse"

	examples := examplesOf(t, r, linearize.Options{MaxTokens: 10, Instruction: "none"})

	ct.Equal(t, examples[len(examples)-1].Prompt, `"USER: I am Ilse\nUSER: ask 2499\nSYSTEM:\n"`)
}
