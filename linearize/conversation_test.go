package linearize_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

const (
	dcrg         = ` @"tasks": ["DCRG"]`
	importedChat = `"source": {"file": "a", "line": 1, "format": "chat-openai"}`
	dcrgSystem   = "system=[DCRG] Write the next reply of the dialog."
)

func TestConversations(t *testing.T) {
	const mrc = ` @"tasks": ["MRC"]`
	tests := []struct {
		name, fields string
		turns        []string
		tasks        []unified.Task
		want         [][]string
	}{
		{
			name:   "a dialog",
			fields: `"knowledge": {"type": "text", "value": "Open at nine."}`,
			turns: []string{
				"INSTRUCTION: Be kind.", "USER: a", "SYSTEM: b" + dcrg, "USER: c", "SYSTEM: d" + dcrg,
				"KB: e", "SYSTEM: f" + dcrg, "SYSTEM: g" + dcrg, "USER: bye",
			},
			want: [][]string{{
				dcrgSystem + "\n\nBe kind.", "user=Open at nine.\nUSER: a", "assistant=b", "user=c", "assistant=d",
				"user=KB: e", "assistant=f", "user=<SILENCE>", "assistant=g",
			}},
		},
		{
			name: "a story, with a learner's wrong answer",
			turns: []string{
				"NARRATOR: A.", "USER: Q?", "SYSTEM: a" + mrc, "NARRATOR: B.", "USER: R?", `SYSTEM: x @"reward": 0`,
				"TEACHER: No.", "USER: S?", "SYSTEM: b" + mrc,
			},
			want: [][]string{{
				"system=[MRC] Answer the question from the story.", "user=A.\nQuestion: Q?", "assistant=a",
				"user=B.\nUSER: R?\nSYSTEM: x\nTEACHER: No.\nQuestion: S?", "assistant=b",
			}},
		},
		{
			name:  "candidates",
			turns: []string{"USER: Q?", `SYSTEM: a @"tasks": ["MCQA"], "candidates": ["a", "b"]`},
			want: [][]string{{
				"system=[MCQA] Choose the candidate that answers the question or fills its blank.",
				"user=Question: Q?\nCandidates: a | b", "assistant=a",
			}},
		},
		{
			name: "the results of a call stand before the reply that has them",
			turns: []string{
				"USER: a", "SYSTEM: b" + dcrg + `, "querying_result": [{"x": 1}]`, "USER: c", "SYSTEM: d" + dcrg,
			},
			want: [][]string{{dcrgSystem, "user=Result: x=1\nUSER: a", "assistant=b", "user=c", "assistant=d"}},
		},
		{
			name:  "both sides reply",
			turns: []string{"ROLE1: a", "ROLE2: b" + dcrg, "ROLE1: c" + dcrg, "ROLE2: d" + dcrg},
			want:  [][]string{{dcrgSystem, "user=a", "assistant=b", "user=c", "assistant=d"}},
		},
		{
			name:   "other examples have a row each",
			fields: `"summary": "Short.", "tasks": ["DS"]`,
			turns:  []string{`USER: a @"tasks": ["ID"], "active_intents": ["x"]`, "SYSTEM: b" + dcrg},
			want: [][]string{
				{dcrgSystem, "user=a", "assistant=b"},
				{"system=[ID] Name the intents of the last turn.", "user=USER: a", "assistant=x"},
				{"system=[DS] Summarize the dialog.", "user=USER: a\nSYSTEM: b", "assistant=Short."},
			},
		},
		{
			name:  "a reply of a family that is not wanted is context",
			turns: []string{"USER: a", "SYSTEM: b" + mrc, "USER: c", "SYSTEM: d" + dcrg},
			tasks: []unified.Task{unified.TaskDCRG},
			want:  [][]string{{dcrgSystem, "user=USER: a\nSYSTEM: b\nUSER: c", "assistant=d"}},
		},
		{
			name:   "an imported chat of a family that is not wanted",
			fields: `"source": {"file": "a", "line": 1, "format": "chat-openai"}`,
			turns:  []string{"USER: a", "SYSTEM: b" + dcrg},
			tasks:  []unified.Task{unified.TaskQA},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			l := newLinearizer(t, linearize.Options{Tasks: test.tasks})
			var got [][]string
			for _, row := range ct.Collect(t, l.Conversations(newRecord(t, test.fields, test.turns...))) {
				var messages []string
				for _, message := range row.Messages {
					messages = append(messages, message.Role+"="+*message.Content)
				}
				got = append(got, messages)
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("rows (-want +got):\n%s", diff)
			}
		})
	}
}

func TestAConversationIsCutAfterItsLastReplyThatFits(t *testing.T) {
	r := newRecord(t, importedChat+`, "knowledge": {"type": "tools", "value": ["t"]}`,
		"USER: a a", "SYSTEM: b"+dcrg, "USER: c", `SYSTEM: d @"extra": {"weight": 0}`, "USER: e", "SYSTEM: f f"+dcrg,
		"USER: g")
	tests := []struct {
		maxTokens    int
		wantMessages int
		wantTally    linearize.Tally
	}{
		{10, 7, linearize.Tally{}},
		{9, 6, linearize.Tally{Shortened: 1}},
		{8, 2, linearize.Tally{Shortened: 1}}, // the reply of weight 0 is no place to end
		{4, 2, linearize.Tally{Shortened: 1}},
		{3, 0, linearize.Tally{Unfit: 1}}, // the tools count too
	}
	for _, test := range tests {
		t.Run(fmt.Sprint(test.maxTokens), func(t *testing.T) {
			var tally linearize.Tally
			l := newLinearizer(t, linearize.Options{MaxTokens: test.maxTokens}).WithTally(&tally)
			messages := 0
			for _, row := range ct.Collect(t, l.Conversations(r)) {
				messages += len(row.Messages)
			}
			ct.Same(t, messages, test.wantMessages)
			ct.Same(t, tally, test.wantTally)
		})
	}
}

// The fields are the columns of Parquet.
func TestTheFieldsOfAMessageThatDoesNotFitThem(t *testing.T) {
	const text = `{"role": "assistant", "name": "bo", "weight": 0, "mood": "calm",
		"content": [{"type": "text", "text": "a"}, {"type": "audio"}, "b"],
		"tool_calls": [{"index": 0, "function": {"name": "add", "arguments": {"a":1}}}]}`
	var message linearize.ConversationMessage
	ct.Must(t, json.Unmarshal([]byte(text), &message))
	ct.Equal(t, message, text)

	message.Extra = nil
	ct.Equal(t, message, `{"role": "assistant", "name": "bo", "weight": 0, "content": "a\nb",
		"tool_calls": [{"function": {"name": "add", "arguments": "{\"a\":1}"}}]}`)
}

func TestASystemPromptStaysAtTheStart(t *testing.T) {
	r := newRecord(t, "", "INSTRUCTION: Be kind.", "USER: a long first turn", "SYSTEM: b", "USER: c", "SYSTEM: d"+dcrg)
	tests := []struct {
		name     string
		options  linearize.Options
		wantSeq  string
		wantChat []linearize.Message
	}{
		{
			name:    "under a budget",
			options: linearize.Options{MaxTokens: 15},
			wantSeq: "[DCRG] Write the next reply of the dialog.\nINSTRUCTION: Be kind.\nUSER: c\nSYSTEM:\n",
			wantChat: []linearize.Message{
				{Role: "system", Content: "[DCRG] Write the next reply of the dialog.\n\nBe kind."},
				{Role: "user", Content: "SYSTEM: b\nUSER: c"},
				{Role: "assistant", Content: "d"},
			},
		},
		{
			name:    "with a template",
			options: linearize.Options{Template: "{{.Question}}!"},
			wantSeq: "Be kind.\nc!\n",
			wantChat: []linearize.Message{
				{Role: "system", Content: "Be kind."}, {Role: "user", Content: "c!"}, {Role: "assistant", Content: "d"},
			},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := examplesOf(t, r, test.options)[0].Prompt; got != test.wantSeq {
				t.Errorf("got the prompt %q, want %q", got, test.wantSeq)
			}
			chat := ct.Collect(t, newLinearizer(t, test.options).Chats(r))[0]
			if diff := cmp.Diff(test.wantChat, chat.Messages); diff != "" {
				t.Errorf("messages (-want +got):\n%s", diff)
			}
		})
	}
}

func ExampleLinearizer_Conversations() {
	record := &unified.Record{Dialog: []unified.Turn{
		{Roles: []string{unified.User}, Utterance: "Is the mill open?"},
		{Roles: []string{unified.System}, Utterance: "Until six.", Tasks: []unified.Task{unified.TaskDCRG}},
		{Roles: []string{unified.User}, Utterance: "And tomorrow?"},
		{Roles: []string{unified.System}, Utterance: "Until noon.", Tasks: []unified.Task{unified.TaskDCRG}},
	}}
	linearizer, _ := linearize.New(linearize.Options{})
	for conversation, err := range linearizer.Conversations(record) {
		if err != nil {
			fmt.Println(err)
			return
		}
		for _, message := range conversation.Messages {
			fmt.Println(message.Role+":", *message.Content)
		}
	}
	// Output:
	// system: [DCRG] Write the next reply of the dialog.
	// user: Is the mill open?
	// assistant: Until six.
	// user: And tomorrow?
	// assistant: Until noon.
}
