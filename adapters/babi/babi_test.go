package babi_test

import (
	"fmt"
	"testing"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/babi"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

var options = pipeline.Options{Adapters: []adapters.Adapter{babi.New()}}

func answer(t *testing.T, name, story string) any {
	t.Helper()
	r := ct.Build(t, options, ct.Files{name: story}.Write(t)).Records[0]
	last := r.Dialog[len(r.Dialog)-1]
	return []any{r.Subset, r.Locale, last.Answers, last.AnswerKind, last.SupportingTurns, last.DialogTurn, last.Start, last.End}
}

func TestAnswers(t *testing.T) {
	for name, c := range map[string]struct{ file, story, want string }{
		"the last place in the latest fact, in code points": {"en-10k/qa2_x_train.txt",
			"1 Zoë saw the den.\n2 Who?\tZoë\t1\n3 Zoë left the den for the den by the garden.\n4 Zoë sat.\n5 Where? \tden\t3 4 1\n",
			`["en-10k-qa2", "en", ["den"], "one", [3, 4, 0], 3, 25, 28]`},
		"no span inside a word": {"qa1_train.txt", "1 Bo is in the garden.\n2 Where?\tden\t1\n", `["qa1", "en", ["den"], "one", [0], null, null, null]`},
		"no span for no":        {"qa9_train.txt", "1 Bo is no longer in.\n2 Is he?\tno\t1\n", `["qa9", "en", ["no"], "one", [0], null, null, null]`},
		"nor for shuffled no":   {"shuffled/qa9_train.txt", "1 Pb el mb em.\n2 Xl zh?\tmb\t1\n", `["shuffled-qa9", "zxx", ["mb"], "one", [0], null, null, null]`},
		"a Hindi statement with a question mark": {"hn/qa15_x_test.txt", "1 Bo bhed hai ?.\n2 Kahan?\trasoi ghar\t1\n",
			`["hn-qa15", "hi-Latn", ["rasoi ghar"], "one", [0], null, null, null]`},
		"a set":                   {"qa8_train.txt", "1 A.\n2 B.\n3 What?\tb,a\t2 1\n", `["qa8", "en", ["b", "a"], "set", [1, 0], null, null, null]`},
		"a path that repeats":     {"qa19_train.txt", "1 A.\n2 How?\tn,n\t1\n", `["qa19", "en", ["n", "n"], "sequence", [0], null, null, null]`},
		"no supporting facts":     {"en-valid-nosf/qa1_valid.txt", "1 A den.\n2 Where? \tden\n", `["en-valid-nosf-qa1", "en", ["den"], "one", null, null, null, null]`},
		"padded by a spreadsheet": {"qa1_train.txt", "1 A.\t\t\n2 Where?\tden\t1\t\n", `["qa1", "en", ["den"], "one", [0], null, null, null]`},
	} {
		t.Run(name, func(t *testing.T) { ct.Equal(t, answer(t, c.file, c.story), c.want) })
	}
}

func TestFaults(t *testing.T) {
	for line, want := range map[string]string{
		"3 Where?\tden\t4\n":     ":3: error[supporting-fact]: supporting fact 4 does not come before",
		"3 Where?\tden\t2\n":     ":3: error[supporting-fact]: supporting fact 2 is a question",
		"3 Where?\tden\t0\n":     `:3: error[supporting-fact]: supporting fact "0" is not a line ID`,
		"3 Where?\tde":           ":3: error[supporting-fact]: the question has no supporting facts",
		"3 Where?\t\t1\n":        ":3: error[empty-answer]",
		"3 Where?\t\n":           ":3: error[empty-answer]",
		"3 Where?   den   1\n":   ":3: error[missing-tab]",
		"3 Where?\tden\t1\tx\n":  ":3: error[fields]",
		"4 Where?\tden\t1\n":     ":3: error[line-id]: line ID 4 stands where 3 is due",
		"3 Bo wen":               ":3: error[cut-off]",
		"3 Zo\xeb left.\n":       ":3: error[encoding]: byte 0xEB",
		"3\u00a0Bo\u00a0left.\n": "no-break space",
	} {
		_ = ct.Fails(t, options, ct.Files{"qa1_train.txt": "1 A den.\n2 Where?\tden\t1\n" + line}.Write(t), want)
	}
}

func TestWarnings(t *testing.T) {
	got := ct.Build(t, options, ct.Files{"qa1_train.txt": "1 No question here.\n1 A.\n2 What?\t\"a,b\"\t1\n"}.Write(t))
	ct.Equal(t, []any{len(got.Records), got.Rules()}, `[2, "no-question quoted-field list-answer"]`)
}

func ExampleNew() {
	m, _ := babi.New().Recognize("/data/en-10k/qa4_two-arg-relations_train.txt", nil)
	fmt.Println(m.Subset)
	// Output: en-10k-qa4
}
