package show

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

func question() *unified.Record {
	return &unified.Record{
		ID:        "shop/v1/test/0",
		Dataset:   "shop",
		Subset:    "v1",
		Split:     "test",
		Source:    &unified.Source{File: "shop_test.txt", Line: 4},
		Turn:      "single",
		Domain:    []string{"shop"},
		Locale:    "en",
		Knowledge: &unified.Knowledge{Type: "text", Text: new("Ann sells tea.\nBo sells jam.\n")},
		Dialog: []unified.Turn{
			{Roles: []string{"USER"}, Utterance: "Hello.\nWho sells <tea>?\x1b", LineID: 1},
			{Roles: []string{"SYSTEM"}, Utterance: "Ann", Tasks: []unified.Task{"QA"}, Answers: []string{"Ann"}},
		},
	}
}

func TestText(t *testing.T) {
	linearizer, err := linearize.New(linearize.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := Text(&out, question(), linearizer); err != nil {
		t.Fatal(err)
	}

	want := []string{
		`shop/v1/test/0  (shop_test.txt:4)`,
		`  turn="single" domain=["shop"] locale="en"`,
		`  knowledge:`,
		`    Ann sells tea.`,
		`    Bo sells jam.`,
		``,
		`  0 USER      Hello.`,
		`              Who sells <tea>?\x1b`,
		`  1 SYSTEM    Ann`,
		`              · tasks=["QA"] answers=["Ann"]`,
		``,
		`  example shop/v1/test/0/QA/0`,
		`    [QA] Answer the question.`,
		`    Ann sells tea.`,
		`    Bo sells jam.`,
		``,
		`    Question: Hello.`,
		`    Who sells <tea>?\x1b`,
		`    Answer:`,
		`    => Ann`,
		``,
	}
	if diff := cmp.Diff(want, strings.Split(out.String(), "\n")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestJSON(t *testing.T) {
	record := &unified.Record{
		Turn:   "single",
		Domain: []string{"shop"},
		Locale: "en",
		Dialog: []unified.Turn{{Roles: []string{"USER"}, Utterance: "<SILENCE>"}},
	}
	var out strings.Builder
	if err := JSON(&out, record); err != nil {
		t.Fatal(err)
	}

	want := `{"turn":"single","domain":["shop"],"locale":"en","dialog":[{"roles":["USER"],"utterance":"<SILENCE>"}]}`
	if diff := cmp.Diff(want+"\n", out.String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestShortenPrompt(t *testing.T) {
	tests := []struct {
		name   string
		prompt string
		want   string
	}{
		{
			name:   "hiding one line would save nothing",
			prompt: "1\n2\n3\n4\n5\n6\n7\n8\n9\n",
			want:   "1\n2\n3\n4\n5\n6\n7\n8\n9\n",
		},
		{
			name:   "two lines are hidden",
			prompt: "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n",
			want:   "1\n2\n(2 more lines)\n5\n6\n7\n8\n9\n10",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := shortenPrompt(test.prompt); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestWriteFields(t *testing.T) {
	letters := func(n int) string { return strings.Repeat("x", n) }
	tests := []struct {
		name  string
		value any
		want  string
	}{
		{
			name:  "nothing but the dialog",
			value: unified.Turn{Roles: []string{"USER"}, Utterance: "hi"},
			want:  "",
		},
		{
			name:  "fields that just fit one line",
			value: map[string]any{"a": letters(90), "b": 1},
			want:  `> a="` + letters(90) + `" b=1` + "\n",
		},
		{
			name:  "fields that need two lines",
			value: map[string]any{"a": letters(91), "b": 1},
			want:  `> a="` + letters(91) + `"` + "\n> b=1\n",
		},
		{
			name:  "a long field is cut",
			value: map[string]any{"a": letters(200)},
			want:  `> a="` + letters(157) + "…\n",
		},
		{
			name:  "raw JSON that repeats a key",
			value: unified.Record{Turn: "single", Locale: "en", Extra: []byte(`{"a":1,"a":2}`)},
			want:  `> turn="single" domain=null locale="en" extra=` + "\n",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var out strings.Builder
			writeFields(&out, "> ", test.value)
			if got := out.String(); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
