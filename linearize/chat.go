package linearize

import (
	"iter"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/unified"
)

// Chat is a row of the format chat: an Example with messages in place of its texts. It has either
// Messages, or Prompt and Completion.
type Chat struct {
	ID         string             `json:"id" shape:"plain"`
	RecordID   string             `json:"record_id"`
	TurnIndex  *int               `json:"turn_index,omitzero"`
	Dataset    string             `json:"dataset"`
	Subset     string             `json:"subset"`
	Split      string             `json:"split"`
	Task       unified.Task       `json:"task"`
	Messages   []Message          `json:"messages,omitzero"`
	Prompt     []Message          `json:"prompt,omitzero"`
	Completion []Message          `json:"completion,omitzero"`
	Answers    []string           `json:"answers,omitzero"`
	AnswerKind unified.AnswerKind `json:"answer_kind,omitzero"`
	Candidates []string           `json:"candidates,omitzero"`
}

// Message is a message of a Chat. Its role is "system", "user" or "assistant".
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content" shape:"plain"`
}

const (
	system    = "system"
	user      = "user"
	assistant = "assistant"
	// silence stands for a turn without words, as it does in dialog bAbI.
	silence = "<SILENCE>"
)

// Chats yields a chat for each example that Examples yields. After an optional system message, roles
// alternate from user to assistant, the last is the assistant's, and no content is empty.
func (l *Linearizer) Chats(r *unified.Record) iter.Seq2[Chat, error] {
	return rows(l, r, (*draft).chat, func(e Example, messages []Message) Chat {
		c := Chat{
			ID: e.ID, RecordID: e.RecordID, TurnIndex: e.TurnIndex, Dataset: e.Dataset, Subset: e.Subset, Split: e.Split,
			Task: e.Task, Messages: messages, Answers: e.Answers, AnswerKind: e.AnswerKind, Candidates: e.Candidates,
		}
		if last := len(messages) - 1; l.options.PromptCompletion {
			c.Messages, c.Prompt, c.Completion = nil, messages[:last:last], messages[last:]
		}
		return c
	})
}

func message(role, content string) Message {
	if strings.TrimSpace(content) == "" {
		content = silence
	}
	return Message{role, content}
}

func (d *draft) chat(lines []line) ([]Message, error) {
	if d.family.template != nil {
		prompt, err := d.execute(lines)
		return []Message{message(user, strings.TrimSuffix(prompt, "\n")), message(assistant, d.completion)}, err
	}
	messages := []Message{{system, "[" + string(d.task) + "] " + d.family.instruction}}
	for len(lines) > d.focus && d.isAssistant(lines[0]) && lines[0].turn > 0 { // what it replied to was dropped
		lines = lines[1:]
	}
	for {
		reply := slices.IndexFunc(lines, d.isAssistant)
		if reply < 0 {
			return append(messages, message(user, d.userText(lines)), message(assistant, d.completion)), nil
		}
		end, text := reply+1, lines[reply].text
		for ; end < len(lines) && lines[end].turn == lines[reply].turn; end++ {
			text += "\n" + lines[end].text
		}
		messages, lines = append(messages, message(user, d.userText(lines[:reply])), message(assistant, text)), lines[end:]
	}
}

// isAssistant reports whether an earlier turn is one to learn from: a gold reply by the same speaker.
// Trainers take loss on every assistant message, so all else, a learner's wrong answer above all, stays
// within a user's message.
func (d *draft) isAssistant(l line) bool {
	if l.turn < 0 || !d.isReply || d.task == unified.TaskFB {
		return false
	}
	turn := &d.record.Dialog[l.turn]
	return dialog.ReplyTask(turn) != "" && turn.Utterance != "" && slices.Equal(turn.Roles, d.turn().Roles)
}

// userText joins lines as seq does. A message that is just the user's own turn needs no label.
func (d *draft) userText(lines []line) string {
	var text strings.Builder
	for i, l := range lines {
		if i > 0 {
			text.WriteByte('\n')
		} else if d.isReply && l.turn == lines[len(lines)-1].turn && (l.label == unified.User || l.label == unified.Role1 || l.label == questionLabel) {
			l.label = ""
		}
		l.writeTo(&text)
	}
	return text.String()
}
