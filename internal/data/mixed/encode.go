package mixed

import (
	"github.com/babizoo/babizoo/internal/base/chattemplate"
	"github.com/babizoo/babizoo/linearize"
)

// OfChat returns what a chat template is given of a chat. Only its last message is learned, since each earlier reply is
// the last of a row of its own.
func OfChat(chat *linearize.Chat) chattemplate.Chat {
	messages := Messages(chat)
	converted := make([]chattemplate.Message, len(messages))
	for i := range messages {
		converted[i] = chattemplate.Message{
			Role:      messages[i].Role,
			Content:   &messages[i].Content,
			IsLearned: i == len(messages)-1,
		}
	}
	return chattemplate.Chat{Messages: converted}
}

// OfConversation returns what a chat template is given of a conversation.
func OfConversation(c *linearize.Conversation) chattemplate.Chat {
	chat := chattemplate.Chat{Messages: make([]chattemplate.Message, len(c.Messages)), Tools: c.Tools}
	for i, m := range c.Messages {
		chat.Messages[i] = chattemplate.Message{
			Role:       m.Role,
			Content:    m.Content,
			Name:       m.Name,
			ToolCallID: m.ToolCallID,
			Extra:      m.Extra,
			IsLearned:  m.IsLearned(),
		}
		for _, call := range m.ToolCalls {
			converted := chattemplate.Call{ID: call.ID, Type: call.Type, Function: chattemplate.Function(call.Function)}
			chat.Messages[i].Calls = append(chat.Messages[i].Calls, converted)
		}
	}
	return chat
}
