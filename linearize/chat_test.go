package linearize_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/schematest"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

func TestChats(t *testing.T) {
	const gold = ` @"tasks": ["DCRG"]`
	tests := []struct {
		name      string
		turns     []string
		maxTokens int
		want      []string // the last chat, after its system message
	}{
		{
			name:  "results of a call are within a user's message",
			turns: []string{"USER: ", "SYSTEM: hi" + gold, "KB: r", "USER: <SILENCE>", "SYSTEM: ok" + gold},
			want:  []string{"user=<SILENCE>", "assistant=hi", "user=KB: r\nUSER: <SILENCE>", "assistant=ok"},
		},
		{
			name:  "no message is empty",
			turns: []string{"SYSTEM: one" + gold, "SYSTEM: \u00a0" + gold},
			want:  []string{"user=<SILENCE>", "assistant=one", "user=<SILENCE>", "assistant=<SILENCE>"},
		},
		{
			name:  "a wrong answer is not the assistant's",
			turns: []string{"USER: Q?", `SYSTEM: wrong @"reward": 0`, "USER: Again?", "SYSTEM: right" + gold},
			want:  []string{"user=USER: Q?\nSYSTEM: wrong\nUSER: Again?", "assistant=right"},
		},
		{
			name:  "feedback",
			turns: []string{"USER: Q?", "SYSTEM: wrong", `TEACHER: No. @"tasks": ["FB"]`},
			want:  []string{"user=USER: Q?\nSYSTEM: wrong", "assistant=No."},
		},
		{
			name:  "an annotation has the whole dialog in one message",
			turns: []string{"USER: a", "SYSTEM: b" + gold, `USER: c @"tasks": ["ID"], "active_intents": ["x"]`},
			want:  []string{"user=USER: a\nSYSTEM: b\nUSER: c", "assistant=x"},
		},
		{
			name:      "a reply is dropped with what it replied to",
			turns:     []string{"USER: a long opening", "SYSTEM: b" + gold, "USER: c", "SYSTEM: d" + gold},
			maxTokens: 12,
			want:      []string{"user=c", "assistant=d"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			l := newLinearizer(t, linearize.Options{MaxTokens: test.maxTokens})
			chats := ct.Collect(t, l.Chats(newRecord(t, "", test.turns...)))

			var got []string
			for _, message := range chats[len(chats)-1].Messages[1:] {
				got = append(got, message.Role+"="+message.Content)
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("messages (-want +got):\n%s", diff)
			}
		})
	}
}

func TestAnyRecordMakesSoundChatsWithinTheBudget(t *testing.T) {
	generator := schematest.NewGenerator(t, 3)
	schema := schematest.Compile(t, "chat")
	made := 0
	for i := range 600 {
		r := new(unified.Record)
		ct.Must(t, r.UnmarshalJSON(schematest.Marshal(t, generator.Record())))
		r.ID = "d/s/t/0"
		r.Dataset = "d"
		r.Subset = "s"
		r.Split = "t"

		options := linearize.Options{MaxTokens: 10 + i%30, PromptCompletion: i%2 == 0}
		for chat, err := range newLinearizer(t, options).Chats(r) {
			if err != nil { // a random task may lack its annotation
				break
			}
			made++
			ct.Must(t, schema.Validate(schematest.Plain(t, chat)))
			problem, words := ct.UnsoundChat(chat)
			if problem != "" {
				t.Fatalf("%s: %+v", problem, chat)
			}
			if words > options.MaxTokens {
				t.Fatalf("got %d words, want at most %d: %+v", words, options.MaxTokens, chat)
			}
		}
	}
	if made < 100 {
		t.Errorf("got %d chats, want at least 100", made)
	}
}
