package linearize_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// newTemplateRecord returns a record with an example of MRC and one of QA. Its second statement must come through
// a template neither executed nor escaped.
func newTemplateRecord(t *testing.T) *unified.Record {
	t.Helper()
	return newRecord(t, "", "NARRATOR: old", "NARRATOR: {{.Task}} <b>",
		"USER: Q?", `SYSTEM: a @"tasks": ["MRC", "QA"], "candidates": ["a", "b"]`)
}

func TestTemplates(t *testing.T) {
	const builtinBody = "old\n{{.Task}} <b>\nQuestion: Q?\nAnswer:\n"
	tests := []struct {
		name     string
		template string
		want     []string // the prompts of MRC and QA
	}{
		{
			name:     "one family, with Windows line endings",
			template: "{{define \"MRC\"}}\r\n{{join .Context \" \"}} | {{.Question}} {{.Candidates}}\r\n{{end}}\r\n",
			want:     []string{"old {{.Task}} <b> | Q? [a b]\n", "[QA] Answer the question.\n" + builtinBody},
		},
		{
			name:     "the body is for families without a definition",
			template: `{{.Task}}: {{index .Focus 0}} {{.Cue}}{{define "QA"}}own{{end}}`,
			want:     []string{"MRC: Question: Q? Answer\n", "own\n"},
		},
		{
			name:     "instructions",
			template: `{{define "QA.instruction"}} Be brief. {{end}}{{define "MRC"}}{{.Instruction}}{{end}}`,
			want:     []string{"Answer the question from the story.\n", "[QA] Be brief.\n" + builtinBody},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var got []string
			for _, example := range examplesOf(t, newTemplateRecord(t), linearize.Options{Template: test.template}) {
				got = append(got, example.Prompt)
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("prompts (-want +got):\n%s", diff)
			}
		})
	}
}

func TestABudgetShortensATemplatesChat(t *testing.T) {
	const template = `{{range .Context}}Fact: {{.}} {{end}}{{.Question}}`
	l := newLinearizer(t, linearize.Options{Template: template, MaxTokens: 6})
	got := ct.Collect(t, l.Chats(newTemplateRecord(t)))[0].Messages

	want := []linearize.Message{
		{Role: "user", Content: "Fact: {{.Task}} <b> Q?"},
		{Role: "assistant", Content: "a"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("messages (-want +got):\n%s", diff)
	}
}

func TestATemplateCannotSeeTheCompletion(t *testing.T) {
	budgets := map[string]int{"no budget": 0, "ample budget": 100, "tight budget": 1}
	for name, maxTokens := range budgets {
		t.Run(name, func(t *testing.T) {
			l := newLinearizer(t, linearize.Options{Template: "{{.Completion}}", MaxTokens: maxTokens})
			checkUsageError(t, firstError(l.Examples(newTemplateRecord(t))), "the fields are")
		})
	}
}
