package linearize_test

import (
	"testing"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/linearize"
)

func TestWhatOpensAPrompt(t *testing.T) {
	const instruction = "Write the next reply of the dialog."
	tests := []struct {
		name     string
		options  linearize.Options
		wantSeq  string
		wantChat []string
	}{
		{
			name:     "without tags",
			options:  linearize.Options{NoTags: true},
			wantSeq:  instruction + "\nUSER: a\nSYSTEM:\n",
			wantChat: []string{"system=" + instruction, "user=a", "assistant=b"},
		},
		{
			name:     "in the user's message",
			options:  linearize.Options{Instruction: "user"},
			wantSeq:  "[DCRG] " + instruction + "\nUSER: a\nSYSTEM:\n",
			wantChat: []string{"user=[DCRG] " + instruction + "\n\na", "assistant=b"},
		},
		{
			name:     "no instruction",
			options:  linearize.Options{Instruction: "none"},
			wantSeq:  "USER: a\nSYSTEM:\n",
			wantChat: []string{"user=a", "assistant=b"},
		},
		{
			name:     "a system text",
			options:  linearize.Options{System: "Be brief.\n"},
			wantSeq:  "Be brief.\nUSER: a\nSYSTEM:\n",
			wantChat: []string{"system=Be brief.", "user=a", "assistant=b"},
		},
		{
			name:     "a system text and a template",
			options:  linearize.Options{System: "Be brief.", Template: "{{.Instruction}}<{{.Question}}>"},
			wantSeq:  "Be brief.\n<a>\n",
			wantChat: []string{"system=Be brief.", "user=<a>", "assistant=b"},
		},
	}
	r := newRecord(t, "", "USER: a", "SYSTEM: b"+dcrg)
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			l := newLinearizer(t, test.options)
			ct.Same(t, ct.Collect(t, l.Examples(r))[0].Prompt, test.wantSeq)

			var chat, conversation []string
			for _, message := range ct.Collect(t, l.Chats(r))[0].Messages {
				chat = append(chat, message.Role+"="+message.Content)
			}
			for _, message := range ct.Collect(t, l.Conversations(r))[0].Messages {
				conversation = append(conversation, message.Role+"="+message.Text())
			}
			ct.Same(t, chat, test.wantChat)
			ct.Same(t, conversation, test.wantChat)
		})
	}
}

func TestAnAnnotationKeepsItsInstructionAfterASystemText(t *testing.T) {
	r := newRecord(t, "", `USER: a @"tasks": ["ID"], "active_intents": ["x"]`)
	got := examplesOf(t, r, linearize.Options{System: "Be brief."})[0].Prompt
	ct.Equal(t, got, `"Be brief.\n[ID] Name the intents of the last turn.\nUSER: a\nIntents:\n"`)
}

func TestTheSystemMessagesOfAnImportedChat(t *testing.T) {
	const parts = ` @"extra": {"content": [{"type": "text", "text": "a"}, {"type": "image"}]}`
	tests := []struct {
		name    string
		options linearize.Options
		turns   []string
		want    string
	}{
		{
			name:    "a system text goes before its own",
			options: linearize.Options{System: "S", Instruction: "none"},
			turns:   []string{"INSTRUCTION: T", "USER: a", "SYSTEM: b" + dcrg},
			want: `[{"role": "system", "content": "S\n\nT"}, {"role": "user", "content": "a"},
				{"role": "assistant", "content": "b"}]`,
		},
		{
			name:    "all go into users' messages",
			options: linearize.Options{System: "S", Instruction: "user"},
			turns: []string{
				"USER: a", "SYSTEM: b" + dcrg, `INSTRUCTION: T @"extra": {"role": "developer"}`, "SYSTEM: c" + dcrg,
			},
			want: `[{"role": "user", "content": "S\n\na"}, {"role": "assistant", "content": "b"},
				{"role": "user", "content": "T"}, {"role": "assistant", "content": "c"}]`,
		},
		{
			name:    "a list of parts gets one more",
			options: linearize.Options{Instruction: "user"},
			turns:   []string{"INSTRUCTION: T", "USER: a" + parts, "SYSTEM: b" + dcrg},
			want: `[{"role": "user", "content": [{"type": "text", "text": "T"}, {"type": "text", "text": "a"},
				{"type": "image"}]}, {"role": "assistant", "content": "b"}]`,
		},
		{
			name:    "a template words each user's message",
			options: linearize.Options{Template: "<{{.Question}}>"},
			turns:   []string{"USER: a", "SYSTEM: b" + dcrg, "USER: c", "SYSTEM: d" + dcrg},
			want: `[{"role": "user", "content": "<a>"}, {"role": "assistant", "content": "b"},
				{"role": "user", "content": "<c>"}, {"role": "assistant", "content": "d"}]`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			r := newRecord(t, importedChat, test.turns...)
			rows := ct.Collect(t, newLinearizer(t, test.options).Conversations(r))
			ct.Equal(t, rows[0].Messages, test.want)
		})
	}
}

func TestAnUnknownPlaceForTheInstruction(t *testing.T) {
	_, err := linearize.New(linearize.Options{Instruction: "assistant"})
	checkUsageError(t, err, "choose from system, user, none")
}
