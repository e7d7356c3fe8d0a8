package babi_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/babi"
	"github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

func options() pipeline.Options {
	return pipeline.Options{Adapters: []adapters.Adapter{babi.New()}}
}

// reply is what a test checks of a story and its last answer.
type reply struct {
	Subset, Locale string
	Answers        []string
	Kind           unified.AnswerKind
	Facts          []int
	Span           []int // the turn, the start and the end
}

func lastReply(story *unified.Record) reply {
	turn := story.Dialog[len(story.Dialog)-1]
	got := reply{
		Subset:  story.Subset,
		Locale:  story.Locale,
		Answers: turn.Answers,
		Kind:    turn.AnswerKind,
		Facts:   turn.SupportingTurns,
	}
	for _, number := range []*int{turn.DialogTurn, turn.Start, turn.End} {
		if number != nil {
			got.Span = append(got.Span, *number)
		}
	}
	return got
}

func TestAnswers(t *testing.T) {
	for _, c := range []struct {
		name, file, story string
		want              reply
	}{
		{
			name: "the span is the last place in the latest fact, in code points",
			file: "en-10k/qa2_x_train.txt",
			story: "1 Zoë saw the den.\n2 Who?\tZoë\t1\n3 Zoë left the den for the den by the garden.\n" +
				"4 Zoë sat.\n5 Where? \tden\t3 4 1\n",
			want: reply{
				Subset: "en-10k-qa2", Locale: "en", Answers: []string{"den"}, Kind: "one",
				Facts: []int{3, 4, 0}, Span: []int{3, 25, 28},
			},
		},
		{
			name:  "no span inside a word",
			file:  "qa1_train.txt",
			story: "1 Bo is in the garden.\n2 Where?\tden\t1\n",
			want:  reply{Subset: "qa1", Locale: "und", Answers: []string{"den"}, Kind: "one", Facts: []int{0}},
		},
		{
			name:  "no span for no",
			file:  "qa9_train.txt",
			story: "1 Bo is no longer in.\n2 Is he?\tno\t1\n",
			want:  reply{Subset: "qa9", Locale: "und", Answers: []string{"no"}, Kind: "one", Facts: []int{0}},
		},
		{
			name:  "no span for a shuffled no",
			file:  "shuffled/qa9_train.txt",
			story: "1 Pb el mb em.\n2 Xl zh?\tmb\t1\n",
			want:  reply{Subset: "shuffled-qa9", Locale: "zxx", Answers: []string{"mb"}, Kind: "one", Facts: []int{0}},
		},
		{
			name:  "a Hindi statement with a question mark",
			file:  "hn/qa15_x_test.txt",
			story: "1 Bo bhed hai ?.\n2 Kahan?\trasoi ghar\t1\n",
			want: reply{
				Subset: "hn-qa15", Locale: "hi-Latn", Answers: []string{"rasoi ghar"}, Kind: "one", Facts: []int{0},
			},
		},
		{
			name:  "a set",
			file:  "qa8_train.txt",
			story: "1 A.\n2 B.\n3 What?\tb,a\t2 1\n",
			want:  reply{Subset: "qa8", Locale: "und", Answers: []string{"b", "a"}, Kind: "set", Facts: []int{1, 0}},
		},
		{
			name:  "a path that repeats a step",
			file:  "qa19_train.txt",
			story: "1 A.\n2 How?\tn,n\t1\n",
			want:  reply{Subset: "qa19", Locale: "und", Answers: []string{"n", "n"}, Kind: "sequence", Facts: []int{0}},
		},
		{
			name:  "no supporting facts",
			file:  "en-valid-nosf/qa1_valid.txt",
			story: "1 A den.\n2 Where? \tden\n",
			want:  reply{Subset: "en-valid-nosf-qa1", Locale: "en", Answers: []string{"den"}, Kind: "one"},
		},
		{
			name:  "padded by a spreadsheet",
			file:  "qa1_train.txt",
			story: "1 A.\t\t\n2 Where?\tden\t1\t\n",
			want:  reply{Subset: "qa1", Locale: "und", Answers: []string{"den"}, Kind: "one", Facts: []int{0}},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			built := corpustest.Build(t, options(), corpustest.Files{c.file: c.story}.Write(t))
			if diff := cmp.Diff(c.want, lastReply(built.Records[0])); diff != "" {
				t.Errorf("the reply differs (-want +got):\n%s", diff)
			}
		})
	}
}

func TestFaults(t *testing.T) {
	const start = "1 A den.\n2 Where?\tden\t1\n"
	for _, c := range []struct{ name, line, want string }{
		{
			name: "a fact after its question",
			line: "3 Where?\tden\t4\n",
			want: ":3: error[supporting-fact]: supporting fact 4 does not come before",
		},
		{
			name: "a question as a fact",
			line: "3 Where?\tden\t2\n",
			want: ":3: error[supporting-fact]: supporting fact 2 is a question",
		},
		{
			name: "a fact that is no line ID",
			line: "3 Where?\tden\t0\n",
			want: `:3: error[supporting-fact]: supporting fact "0" is not a line ID`,
		},
		{
			name: "a question that is cut off",
			line: "3 Where?\tde",
			want: ":3: error[supporting-fact]: the question has no supporting facts",
		},
		{
			name: "a skipped line ID",
			line: "4 Where?\tden\t1\n",
			want: ":3: error[line-id]: line ID 4 stands where 3 is due",
		},
		{name: "an empty answer", line: "3 Where?\t\t1\n", want: ":3: error[empty-answer]"},
		{name: "nothing after the tab", line: "3 Where?\t\n", want: ":3: error[empty-answer]"},
		{name: "spaces for tabs", line: "3 Where?   den   1\n", want: ":3: error[missing-tab]"},
		{name: "a fourth field", line: "3 Where?\tden\t1\tx\n", want: ":3: error[fields]"},
		{name: "a statement that is cut off", line: "3 Bo wen", want: ":3: error[cut-off]"},
		{name: "Latin-1", line: "3 Zo\xeb left.\n", want: ":3: error[encoding]: byte 0xEB"},
		{name: "no-break spaces", line: "3\u00a0Bo\u00a0left.\n", want: "no-break space"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_ = corpustest.Fails(t, options(), corpustest.Files{"qa1_train.txt": start + c.line}.Write(t), c.want)
		})
	}
}

func TestWarningsKeepTheirStories(t *testing.T) {
	files := corpustest.Files{"qa1_train.txt": "1 No question here.\n1 A.\n2 What?\t\"a,b\"\t1\n"}
	built := corpustest.Build(t, options(), files.Write(t))
	if got := len(built.Records); got != 2 {
		t.Errorf("got %d records, want 2", got)
	}
	corpustest.Equal(t, built.Rules(), `"no-question quoted-field list-answer"`)
}

func ExampleNew() {
	m, _ := babi.New().Recognize("/data/en-10k/qa4_two-arg-relations_train.txt", nil)
	fmt.Println(m.Subset)
	// Output: en-10k-qa4
}
