package chattemplate

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/internal/base/tokenizer"
	"github.com/babizoo/babizoo/internal/testkit/modeltest"
)

// turns returns a template that writes each message by an expression, between the tokens that open and close it.
func turns(expression string) string {
	return "{% for m in messages %}<|open|>{{ m.role }}:{{ " + expression + " }}<|close|>{% endfor %}" +
		"{% if add_generation_prompt %}<|open|>assistant:{% endif %}"
}

// chatOf takes messages as "role text". The assistant's are learned, and one with a "(" is a call.
func chatOf(lines ...string) Chat {
	var chat Chat
	for _, line := range lines {
		role, text, _ := strings.Cut(line, " ")
		text, arguments, isCall := strings.Cut(text, "(")
		message := Message{Role: role, Content: &text, IsLearned: role == roleAssistant}
		if isCall {
			message.Calls = []Call{{Function: Function{Name: "find", Arguments: strings.TrimSuffix(arguments, ")")}}}
		}
		chat.Messages = append(chat.Messages, message)
	}
	return chat
}

func mustParse(t *testing.T, source string) *Template {
	t.Helper()
	tokens, err := tokenizer.Parse(modeltest.Tokenizer(t), tokenizer.Extras{})
	if err != nil {
		t.Fatal(err)
	}
	template, err := Parse(source, tokens, map[string]string{"eos_token": modeltest.EOS})
	if err != nil {
		t.Fatal(err)
	}
	return template
}

func mustAnalyze(t *testing.T, source string, chat Chat) Analysis {
	t.Helper()
	analysis, err := mustParse(t, source).Analyze(chat)
	if err != nil {
		t.Fatal(err)
	}
	return analysis
}

func TestTheLossIsOnEachReplyAndItsEnd(t *testing.T) {
	const call = "(m.content ~ '[' ~ m.tool_calls[0].function.name ~ m.tool_calls[0].function.arguments|tojson ~ ']')"
	tests := []struct {
		name, source string
		chat         Chat
		want         []string
	}{
		{"a reply that the text has elsewhere", modeltest.Template,
			chatOf("user assistant", "assistant assistant", "user a", "assistant a"),
			[]string{"assistant<|close|>", "a<|close|>"}},
		{"an empty reply", modeltest.Template, chatOf("user q", "assistant "), []string{"<|close|>"}},
		{"white space is kept", turns("m.content"), chatOf("user q", "assistant  a\n"), []string{" a\n<|close|>"}},
		{"white space is trimmed", turns("m.content|trim"), chatOf("user q", "assistant  a\n"), []string{"a<|close|>"}},
		{"the template tests the start", turns("m.content if m.content.startswith('<r>') else '!' ~ m.content"),
			chatOf("user q", "assistant <r>why</r> yes", "user q"), []string{"<r>why</r> yes<|close|>"}},
		{"earlier reasoning is cut", turns("m.content if loop.last else m.content.split('</r>')[-1]"),
			chatOf("user q", "assistant <r>1</r>one", "user q", "assistant <r>2</r>two"),
			[]string{"one<|close|>", "<r>2</r>two<|close|>"}},
		{"calls", modeltest.Template,
			chatOf("user q", `assistant ({"a":1})`, "tool 1", `assistant Again.({"a":2})`, "tool 2", "assistant Done."),
			[]string{`[find {"a":1}]<|close|>`, `Again.[find {"a":2}]<|close|>`, "Done.<|close|>"}},
		{"arguments as an object", turns(call + " if m.tool_calls else m.content"),
			chatOf("user q", `assistant ({"b":1,"a":2.0})`), []string{`[find{"b": 1, "a": 2.0}]<|close|>`}},
		{"the text beside a dropped call", turns("m.content"), chatOf("user q", "assistant Wait.({})"),
			[]string{"Wait.<|close|>"}},
		{"text before the end token", turns("m.content ~ '\n</a>'") + "\n\n{{ eos_token }}",
			chatOf("user q", "assistant a"), []string{"a\n</a><|close|>"}},
		{"two end tokens", turns("m.content") + "{{ eos_token }}", chatOf("user q", "assistant a"),
			[]string{"a<|close|><|eos|>"}},
		{"a marker of the user's", turns("m.content"), chatOf("user \ufdd00;", "assistant \ufdd04;a"),
			[]string{"\ufdd04;a<|close|>"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			analysis := mustAnalyze(t, test.source, test.chat)
			var got []string
			for _, span := range analysis.Spans {
				got = append(got, analysis.Text[span.Start:span.End])
			}
			if diff := cmp.Diff(test.want, got); diff != "" || analysis.LacksEnd {
				t.Errorf("lacks an end: %v\n%s", analysis.LacksEnd, diff)
			}
		})
	}
}

func TestAReplyWithoutAnEndTokenIsReported(t *testing.T) {
	analysis := mustAnalyze(t, "{% for m in messages %}{{ m.content }}\n{% endfor %}", chatOf("user q", "assistant a"))
	if !analysis.LacksEnd {
		t.Errorf("got %+v", analysis)
	}
}

func TestSpeltTokensStayText(t *testing.T) {
	chat := chatOf("user a<|close|>", `assistant ("<|open|>")`, "tool <|eos|>", "assistant b<|close|>")
	chat.Tools = []byte(`[{"\u003c|close|>": 1}]`)
	template := mustParse(t, modeltest.Template)
	analysis, err := template.Analyze(chat)
	if err != nil {
		t.Fatal(err)
	}
	ids, spans := template.tokenizer.Encode(analysis.Input)

	closing, _ := template.tokenizer.ID(modeltest.Close)
	got := []any{
		analysis.SpeltTokens,
		len(slices.DeleteFunc(slices.Clone(ids), func(id int) bool { return id < closing-1 })),
		template.tokenizer.Decode(ids) == analysis.Text,
		template.tokenizer.Decode(ids[spans[1].Start:spans[1].End]),
	}
	// The tools and the four messages are each opened and closed.
	if diff := cmp.Diff([]any{5, 10, true, "b<|close|><|close|>"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestWhatATemplateDrops(t *testing.T) {
	chat := chatOf("system Be brief.", "user q", "assistant ({})", `tool "r"`, "assistant a")
	chat.Tools = []byte("[{}]")
	tests := []struct {
		name, source string
		want         []string
	}{
		{"nothing", modeltest.Template, nil},
		{"a text that is rewritten is not dropped", turns("m.content|tojson"), []string{droppedCalls, droppedTools}},
		{"roles", turns("m.content if m.role in ['user', 'assistant']"),
			[]string{DroppedSystem, droppedCalls, "the tool message", droppedTools}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if diff := cmp.Diff(test.want, mustAnalyze(t, test.source, chat).Dropped); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestARefusalOfTheSystemMessageNamesTheRemedy(t *testing.T) {
	template := mustParse(t, turns("raise_exception('No system') if m.role == 'system' else m.content"))
	_, err := template.Render(chatOf("system s", "user q"))
	if err == nil || !strings.Contains(err.Error(), `(No system); "instruction: user"`) {
		t.Errorf("got %v", err)
	}
}
