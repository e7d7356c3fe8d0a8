package linearize_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zeebo/xxh3"

	"github.com/babizoo/babizoo/internal/base/tokens"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/modeltest"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// longDialog returns a dialog whose nth exchange is "ask n" and "say n".
func longDialog(exchanges int) *unified.Record {
	r := &unified.Record{ID: "r"}
	for i := range exchanges {
		r.Dialog = append(r.Dialog,
			unified.Turn{Roles: []string{unified.User}, Utterance: fmt.Sprint("ask ", i)},
			unified.Turn{
				Roles:     []string{unified.System},
				Utterance: fmt.Sprint("say ", i),
				Tasks:     []unified.Task{unified.TaskDCRG},
			})
	}
	return r
}

func TestABudgetKeepsASupportingTurnFromLongAgo(t *testing.T) {
	story := &unified.Record{ID: "r"}
	for i := range 5000 {
		statement := unified.Turn{Roles: []string{unified.Narrator}, Utterance: fmt.Sprint("fact ", i)}
		story.Dialog = append(story.Dialog, statement)
	}
	story.Dialog = append(story.Dialog,
		unified.Turn{Roles: []string{unified.User}, Utterance: "which?"},
		unified.Turn{
			Roles:           []string{unified.System},
			Utterance:       "that",
			Tasks:           []unified.Task{unified.TaskMRC},
			SupportingTurns: []int{4999, 7},
		})
	dialog := longDialog(2500)
	dialog.Dialog[4999].SupportingTurns = []int{6}

	tests := []struct {
		name   string
		record *unified.Record
		want   string
	}{
		{"in a story", story, "fact 7\nfact 4997\nfact 4998\nfact 4999\nQuestion: which?\nAnswer:\n"},
		{"in a dialog", dialog, "USER: ask 3\nUSER: ask 2499\nSYSTEM:\n"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var tally linearize.Tally
			l := newLinearizer(t, linearize.Options{MaxTokens: 19}).WithTally(&tally)
			examples := ct.Collect(t, l.Examples(test.record))

			_, got, _ := strings.Cut(examples[len(examples)-1].Prompt, "\n")
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("the last prompt (-want +got):\n%s", diff)
			}
			if tally.Shortened == 0 || tally.LostSupport > 0 {
				t.Errorf("got the tally %+v, want examples that are shortened and keep their support", tally)
			}
		})
	}
}

// randomRecord returns a long record with turns of every way to compose a prompt. Some start with what can share a
// token with the newline before it.
func randomRecord(random *rand.Rand, withStatements bool) *unified.Record {
	r := &unified.Record{ID: "r", Summary: new("s"), Tasks: []unified.Task{unified.TaskDS}}
	r.Knowledge = &unified.Knowledge{Type: "text", Text: new("known\n things")}
	starts := []string{"", " ", "/", "\n", "é", "a"}
	tasks := []unified.Task{
		unified.TaskMRC, unified.TaskMCQA, unified.TaskDCRG, unified.TaskSP,
		unified.TaskDST, unified.TaskID, unified.TaskFB,
	}
	roles := []string{unified.User, unified.System}
	if withStatements {
		roles = append(roles, unified.Narrator, unified.Narrator)
	}

	r.Dialog = []unified.Turn{{Roles: []string{unified.Instruction}, Utterance: "Be brief."}}[:random.IntN(2)]
	for i := len(r.Dialog); i < 300; i++ {
		turn := unified.Turn{
			Roles:           []string{roles[random.IntN(len(roles))]},
			Utterance:       fmt.Sprint(starts[random.IntN(len(starts))], random.IntN(50), "."),
			Tasks:           []unified.Task{tasks[random.IntN(len(tasks))]},
			BeliefState:     []unified.BeliefState{},
			ActiveIntents:   []string{"x"},
			Candidates:      []string{"a", "b"},
			SupportingTurns: []int{random.IntN(i + 1)},
		}
		if random.IntN(2) == 0 {
			turn.Query = []byte(`{"a":1}`)
		}
		r.Dialog = append(r.Dialog, turn)
	}
	return r
}

func TestADigestDescribesItsExample(t *testing.T) {
	allOptions := map[string]linearize.Options{
		"words":      {},
		"o200k_base": {Tokenizer: "o200k_base"},
		"a model":    {Tokenizer: modeltest.Folder(t, "")},
		"a budget":   {MaxTokens: 40},
		"a template": {Template: `{{join .Context "|"}}`},
	}
	for name, o := range allOptions {
		t.Run(name, func(t *testing.T) {
			counter, err := tokens.New(t.Context(), o.Tokenizer, "")
			ct.Must(t, err)
			l := newLinearizer(t, o)
			random := rand.New(rand.NewPCG(14, 14))

			for round := range 4 {
				r := randomRecord(random, round%2 == 0)
				var want []linearize.Digest
				for _, example := range ct.Collect(t, l.Examples(r)) {
					length := counter.Count(example.Prompt, math.MaxInt)
					hash := xxh3.HashString128(example.Prompt)
					example.Prompt = ""
					want = append(want, linearize.Digest{
						Example:      example,
						PromptTokens: length,
						PromptHash:   [2]uint64{hash.Hi, hash.Lo},
					})
				}
				if diff := cmp.Diff(want, ct.Collect(t, l.Digests(r))); diff != "" {
					t.Fatalf("round %d (-of the examples +digests):\n%s", round, diff)
				}
			}
		})
	}
}

func TestATemplateThatRunsAwayIsStopped(t *testing.T) {
	const tooLong = "longer than the limit of 64 MiB"
	tests := []struct{ name, template, want string }{
		{"a loop that prints", `{{range 1000000000}}{{printf "%999999d" 1}}{{end}}`, tooLong},
		{"a silent loop", `{{if true}}{{range 1000000000000}}{{end}}{{end}}`, "limit of 10 million steps"},
		{"a variable that doubles", `{{$s := "x"}}{{range 99}}{{$s = print $s $s}}{{end}}`, tooLong},
		{"a character that is cut", `{{slice "é" 0 1}}`, "not valid UTF-8"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			l := newLinearizer(t, linearize.Options{Template: test.template})
			checkUsageError(t, firstError(l.Examples(longDialog(1))), test.want)
		})
	}
}

func TestATemplateMustBeUTF8(t *testing.T) {
	for _, template := range []string{"caf\xe9", "{\x00{\x00"} {
		_, err := linearize.New(linearize.Options{Template: template})
		checkUsageError(t, err, "not text in UTF-8")
	}
}

// BenchmarkLongDialog shows that ten times the turns take ten times as long.
func BenchmarkLongDialog(b *testing.B) {
	budgeted, err := linearize.New(linearize.Options{MaxTokens: 512})
	ct.Must(b, err)
	whole, err := linearize.New(linearize.Options{})
	ct.Must(b, err)

	for _, turns := range []int{4000, 40_000} {
		r := longDialog(turns / 2)
		b.Run(fmt.Sprint("budget/", turns), func(b *testing.B) {
			for b.Loop() {
				ct.Must(b, firstError(budgeted.Examples(r)))
			}
		})
		b.Run(fmt.Sprint("digests/", turns), func(b *testing.B) {
			for b.Loop() {
				ct.Collect(b, whole.Digests(r))
			}
		})
	}
}
