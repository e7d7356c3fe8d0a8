package linearize

import (
	"errors"

	"github.com/babizoo/babizoo/internal/base/chattemplate"
	"github.com/babizoo/babizoo/internal/base/pretrained"
	"github.com/babizoo/babizoo/unified"
)

// This file holds rows to the budget by a model's own tokenizer, which counts all that a trainer will see of them.

// countsByTemplate reports whether a chat is counted as a model's template lays it out.
func (b budget) countsByTemplate() bool {
	model := b.counter.Model()
	return model != nil && !errors.Is(model.CheckTemplate(), pretrained.ErrNoTemplate)
}

// templateAllows reports whether the messages are within the budget, with all that the template adds.
func (b budget) templateAllows(messages []ConversationMessage, tools []byte) (bool, error) {
	model := b.counter.Model()
	if err := model.CheckTemplate(); err != nil {
		return false, err
	}
	length, err := model.ChatLength(templateChat(messages, tools))
	if err != nil {
		return false, unified.Errorf(0, "chat-template", "%v", err)
	}
	return length <= b.maxTokens, nil
}

// templateEnd is fittingEnd for a model with a template.
func (b budget) templateEnd(row Conversation) (int, error) {
	// Most conversations fit whole. One with more messages than the budget has tokens is costly to try.
	if len(row.Messages) <= b.maxTokens {
		fits, err := b.templateAllows(row.Messages, row.Tools)
		if err != nil || fits {
			return len(row.Messages), err
		}
	}

	ends := []int{0}
	for i, message := range row.Messages {
		if message.IsLearned() {
			ends = append(ends, i+1)
		}
	}
	replies, err := largestFitting(len(ends)-1, func(n int) (bool, error) {
		return b.templateAllows(row.Messages[:ends[n]], row.Tools)
	})
	return ends[replies], err
}

// templateChat is mixed.OfConversation, which this package cannot import.
func templateChat(messages []ConversationMessage, tools []byte) chattemplate.Chat {
	chat := chattemplate.Chat{Messages: make([]chattemplate.Message, len(messages)), Tools: tools}
	for i, m := range messages {
		chat.Messages[i] = chattemplate.Message{
			Role:       m.Role,
			Content:    m.Content,
			Name:       m.Name,
			ToolCallID: m.ToolCallID,
			Extra:      m.Extra,
		}
		for _, call := range m.ToolCalls {
			converted := chattemplate.Call{ID: call.ID, Type: call.Type, Function: chattemplate.Function(call.Function)}
			chat.Messages[i].Calls = append(chat.Messages[i].Calls, converted)
		}
	}
	return chat
}
