package mixture_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/corpus"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/mixture"
	"github.com/babizoo/babizoo/pipeline"
)

// This file tests the keys that shape a mixture for a trainer.

// drop is a line of dropped.jsonl.
type drop struct {
	ID, Source, Reason, Matched, Rule string
}

func (r result) drops(t *testing.T) []drop {
	t.Helper()
	text, err := os.ReadFile(r.folder + "/dropped.jsonl")
	ct.Must(t, err)
	var drops []drop
	for line := range strings.Lines(string(text)) {
		var d drop
		ct.Must(t, json.Unmarshal([]byte(line), &d))
		drops = append(drops, d)
	}
	return drops
}

// dropLines returns the drops without their sources, and with ids that start at the subset.
func (r result) dropLines(t *testing.T) []string {
	t.Helper()
	short := strings.NewReplacer("dialog_babi/", "", "babi/", "", "chat/", "")
	lines := []string{}
	for _, d := range r.drops(t) {
		line := strings.Join([]string{d.ID, d.Reason, d.Matched, d.Rule}, " ")
		lines = append(lines, strings.TrimSpace(short.Replace(line)))
	}
	return lines
}

func (r result) open(t *testing.T) *corpus.Corpus {
	t.Helper()
	c, err := corpus.Open(t.Context(), r.folder)
	ct.Must(t, err)
	return c
}

// chats returns a line of JSONL for each chat, whose messages are given with a bar between two.
func chats(all ...string) string {
	var text strings.Builder
	for _, chat := range all {
		var messages []string
		for i, content := range strings.Split(chat, "|") {
			role := []string{"user", "assistant"}[i%2]
			messages = append(messages, fmt.Sprintf(`{"role": %q, "content": %q}`, role, content))
		}
		fmt.Fprintf(&text, `{"messages": [%s]}`+"\n", strings.Join(messages, ","))
	}
	return text.String()
}

func TestEachDroppedExampleIsListed(t *testing.T) {
	p := newProject(t, 100)
	ct.Must(t, os.WriteFile(p.path("ids.txt"), []byte("babi/en-qa1/train/4\nbabi/en-qa1/train/5/MRC/0\n"), 0o666))
	tests := []struct {
		name, recipe string
		want         []string
	}{
		{
			"examples", "dedup: true\nexclude: ids.txt\nsources:\n" + qa1,
			[]string{
				"en-qa1/train/0/MRC/0 contaminated en-qa1/test/0/MRC/0 exact",
				"en-qa1/train/1/MRC/0 contaminated en-qa1/validation/0/MRC/0 exact",
				"en-qa1/train/2/MRC/0 contaminated en-qa2/test/0/MRC/0 exact",
				"en-qa1/train/4/MRC/0 excluded en-qa1/train/4",
				"en-qa1/train/5/MRC/0 excluded en-qa1/train/5/MRC/0",
				"en-qa1/train/10/MRC/0 duplicate en-qa1/train/9/MRC/0 exact",
			},
		},
		{
			"conversations", "format: conversation\ndedup: true\nsources:\n" + dialog,
			[]string{"task1/train/0 contaminated task1/test/0 exact", "task1/train/3 duplicate task1/train/2 exact"},
		},
		{
			"a conversation that cannot meet the budget", "format: conversation\nmax_tokens: 16\nsources:\n" + qa3,
			[]string{"en-qa3/train/0 unfit"},
		},
		{
			"a question that is shortened to a held-out one, in a source's own wording",
			"max_tokens: 9\nsources: [{corpus: corpus, select: babi/en-qa3, " +
				`template: '{{join .Context " "}} {{.Question}}'}]`,
			[]string{"en-qa3/train/0/MRC/0 contaminated en-qa1/test/1/MRC/0 exact"},
		},
		{"none", "decontaminate: false\nsources:\n" + qa1, []string{}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			r := p.mix(t, test.recipe, mixture.Options{})
			ct.Same(t, r.dropLines(t), test.want)
			part := r.plan.Sources[0]
			ct.Same(t, part.Examples-part.Available, len(test.want))
		})
	}
}

func TestALooseMatch(t *testing.T) {
	p := newProject(t, 100)
	p.convert(t, "team", pipeline.Options{}, ct.Files{"help_train.jsonl": chats(
		"Read: ILSE WENT TO ROOM50. Where is Ilse?|room50",
		"Hi|Hello there|Swiss food, please|One moment",
		"Is the mill open today?|Until six.",
		"is the mill open today|until six",
		"Is the mill open today?|No.",
		"a b|c d|e f|g h|i j|k l",
		"A b|C d|E f|G h",
	)})
	const recipe = "format: conversation\ndedup: true\nagainst: corpus\nsources: [{corpus: team}]\n"

	ct.Equal(t, p.mix(t, recipe, mixture.Options{}).dropLines(t), "[]")
	ct.Same(t, p.mix(t, recipe+"match: loose", mixture.Options{}).dropLines(t), []string{
		"help/train/0 contaminated en-qa1/test/1/MRC/0 holds-question",
		"help/train/3 duplicate help/train/2/DCRG/0 same-words",
		"help/train/6 duplicate help/train/5 shares-turns",
	})
}

func TestAConversationHasEachReplyOnce(t *testing.T) {
	const recipe = `
format: conversation
instruction: user
sources: [{corpus: corpus, select: dialog_babi, system: Take orders.}]`
	p := newProject(t, 100)
	for _, o := range []mixture.Options{{}, {JSONL: true}} {
		r := p.mix(t, recipe, o)
		rows := ct.Collect(t, r.open(t).MixedConversations(t.Context(), "train"))
		i := slices.IndexFunc(rows, func(row *corpus.MixedConversation) bool { return strings.HasSuffix(row.ID, "/1") })
		ct.Equal(t, len(rows), "3")
		ct.Equal(t, rows[i], `{
			"id": "dialog_babi/task1/train/1", "record_id": "dialog_babi/task1/train/1", "source": "dialog_babi",
			"dataset": "dialog_babi", "subset": "task1", "split": "train", "task": "DCRG",
			"messages": [
				{"role": "user", "content": "Take orders.\n\nhi"}, {"role": "assistant", "content": "hello there"},
				{"role": "user", "content": "greek food please"}, {"role": "assistant", "content": "i'm on it"}
			]}`)
	}
}

func TestAChatWithPromptAndCompletion(t *testing.T) {
	const recipe = "format: chat\nprompt_completion: true\ntags: false\nsources:\n" + qa3
	r := newProject(t, 100).mix(t, recipe, mixture.Options{})

	rows := ct.Collect(t, r.open(t).MixedChats(t.Context(), "train"))
	row := rows[slices.IndexFunc(rows, func(row *corpus.MixedChat) bool { return row.Answers[0] == "room30" })]
	ct.Equal(t, []any{row.Messages, row.Prompt, row.Completion}, `[null,
		[{"role": "system", "content": "Answer the question from the story."},
		 {"role": "user", "content": "Ilse went to room30.\nQuestion: Where is Ilse?"}],
		[{"role": "assistant", "content": "room30"}]]`)
}

func TestTheManifestNamesTheFilesOfARecipe(t *testing.T) {
	p := newProject(t, 100)
	ct.Must(t, os.WriteFile(p.path("ids.txt"), nil, 0o666))
	ct.Must(t, os.WriteFile(p.path("words.tmpl"), []byte("{{.Question}}"), 0o666))
	recipe := fmt.Sprintf("exclude: %q\nsources: [{corpus: corpus, select: babi/en-qa3, template: words.tmpl}]",
		p.path("ids.txt"))

	r := p.mix(t, recipe, mixture.Options{})

	ct.Equal(t, r.rows[0].Prompt, `"Where is Ilse?\n"`)
	manifest := r.open(t).Manifest
	var inputs []string
	for _, input := range manifest.Inputs {
		inputs = append(inputs, input.Name)
	}
	ct.Equal(t, inputs, `["corpus/manifest.json", "words.tmpl", "ids.txt"]`)
	if strings.Contains(string(manifest.Recipe), p.folder) {
		t.Errorf("the recipe has an absolute path: %s", manifest.Recipe)
	}
}

func TestTheShareOfTheTokensThatTakeLoss(t *testing.T) {
	// The source three has two answers of one word. The three dialogs of talk have replies of two and three words.
	tests := []struct {
		name, recipe string
		wantTokens   string
	}{
		{"seq", "format: seq", "[2, 15]"},
		{"chat", "format: chat", "[2, 21]"},
		{"prompt and completion", "format: chat\nprompt_completion: true", "[2, 15]"},
		{"conversation", "format: conversation", "[2, 15]"},
	}
	p := newProject(t, 100)
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			plan := p.mix(t, test.recipe+"\nsources:\n"+qa3+dialog, mixture.Options{}).plan
			ct.Equal(t, []int64{plan.Sources[0].LossTokens, plan.Sources[1].LossTokens}, test.wantTokens)
		})
	}

	plan := p.mix(t, "format: conversation\nsources:\n"+qa3+dialog, mixture.Options{}).plan
	ct.Equal(t, plan.Warnings, `["three has 40% of the rows, but 12% of the tokens that take loss"]`)
}

func TestThePlanCountsLostSupport(t *testing.T) {
	p := project{folder: t.TempDir()}
	p.convert(t, "corpus", pipeline.Options{}, ct.Files{"help_train.jsonl": chats(
		"I am Ilse and I have a long story|Go on|Later|Bye, Ilse",
		"Here is a rather long story as well|Go on|Later|Bye",
	)})
	const recipe = "max_tokens: 12\ninstruction: none\nsources: [{corpus: corpus}]\n"
	counts := func(r result) []int64 {
		part := r.plan.Sources[0]
		return []int64{part.Shortened, part.LostSupport, part.Unsupported}
	}

	ct.Equal(t, counts(p.mix(t, recipe, mixture.Options{})), "[2, 1, 0]")
	dropped := p.mix(t, recipe+"unsupported: drop", mixture.Options{})
	ct.Equal(t, counts(dropped), "[1, 0, 1]")
	ct.Equal(t, dropped.dropLines(t), `["help/train/0/DCRG/0 unfit", "help/train/0/DCRG/1 unsupported"]`)
}
