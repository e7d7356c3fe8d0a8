package linearize

import (
	"strings"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/unified"
)

// This file decides what opens a prompt, and in which message it stands.

// The values of Options.Instruction.
const (
	instructionInSystem = "system"
	instructionInUser   = "user"
	instructionNone     = "none"
)

func checkInstruction(place string) error {
	switch place {
	case "", instructionInSystem, instructionInUser, instructionNone:
		return nil
	}
	return fault.Usagef("--instruction %q: choose from system, user, none", place)
}

// showsInstruction reports whether the prompt has the family's instruction. Options.System stands in for that of a
// reply, but an annotation or feedback could not be learnt without being asked for.
func (d *draft) showsInstruction() bool {
	isReplaced := d.options.System != "" && d.isReply && d.task != unified.TaskFB
	return d.options.Instruction != instructionNone && !isReplaced
}

// writeHeading writes Options.System, and then the family's tag and instruction. Each ends with a newline.
func writeHeading(text *strings.Builder, d *draft) {
	if d.options.System != "" {
		text.WriteString(d.options.System)
		text.WriteByte('\n')
	}
	if !d.showsInstruction() {
		return
	}
	if !d.options.NoTags {
		text.WriteByte('[')
		text.WriteString(string(d.task))
		text.WriteString("] ")
	}
	text.WriteString(d.family.instruction)
	text.WriteByte('\n')
}

// systemText returns the heading, followed by the record's own system prompt. A template words the instruction itself.
func (d *draft) systemText() string {
	if d.family.template != nil {
		return joinParagraphs(d.options.System, d.systemPrompt)
	}
	var heading strings.Builder
	writeHeading(&heading, d)
	return joinParagraphs(strings.TrimSuffix(heading.String(), "\n"), d.systemPrompt)
}

// placeSystemText completes a chat whose first message is kept free for the system's text, and whose second is the
// user's.
func (d *draft) placeSystemText(messages []Message, text string) []Message {
	if text == "" {
		return messages[1:]
	}
	if d.options.Instruction == instructionInUser {
		messages[1].Content = joinParagraphs(text, messages[1].Content)
		return messages[1:]
	}
	messages[0] = Message{Role: roleSystem, Content: text}
	return messages
}

// joinParagraphs puts a blank line between two texts, unless one is empty.
func joinParagraphs(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "\n\n" + second
}

// placeImportedSystem applies Options.System and Options.Instruction to an imported chat, which has no instruction of
// ours.
func placeImportedSystem(messages []ConversationMessage, o *Options) []ConversationMessage {
	switch {
	case o.System == "":
	case messages[0].isSystem():
		messages[0].prepend(o.System)
	default:
		messages = append([]ConversationMessage{{Role: roleSystem, Content: new(o.System)}}, messages...)
	}
	if o.Instruction == instructionInUser {
		return foldSystemMessages(messages)
	}
	return messages
}

// foldSystemMessages puts each system message at the start of the user's message that follows it. If another's
// follows, it becomes a user's message itself.
func foldSystemMessages(messages []ConversationMessage) []ConversationMessage {
	folded := make([]ConversationMessage, 0, len(messages))
	for i, message := range messages {
		if !message.isSystem() {
			folded = append(folded, message)
			continue
		}
		canJoinNext := i+1 < len(messages) && (messages[i+1].Role == roleUser || messages[i+1].isSystem())
		if canJoinNext {
			messages[i+1].prepend(message.Text())
			continue
		}
		folded = append(folded, ConversationMessage{Role: roleUser, Content: new(message.Text())})
	}
	return folded
}
