package corpustest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// Unsound returns what is wrong with a record beyond what its schema can say, or "".
func Unsound(r *unified.Record) string {
	cut := func(text string, start, end *int) string {
		if runes := []rune(text); *start <= *end && *end <= len(runes) {
			return string(runes[*start:*end])
		}
		return ""
	}
	replies := 0
	for i, turn := range r.Dialog {
		if turn.IsReply() {
			replies++
		}
		if slices.ContainsFunc(turn.SupportingTurns, func(fact int) bool { return fact >= i }) {
			return fmt.Sprintf("turn %d is supported by a later one", i)
		}
		if turn.DialogTurn != nil && turn.Start != nil && turn.Answers != nil &&
			(*turn.DialogTurn >= i || !slices.Contains(turn.Answers, cut(r.Dialog[*turn.DialogTurn].Utterance, turn.Start, turn.End))) {
			return fmt.Sprintf("the span of turn %d is not its answer", i)
		}
		if turn.SlotsToFill == nil {
			continue
		}
		for _, slot := range turn.SlotsToFill.SlotValueTable {
			for _, v := range slot.Values {
				if v.Start != nil && v.Value != nil && cut(turn.Utterance, v.Start, v.End) != *v.Value {
					return fmt.Sprintf("a span of turn %d is not its value %q", i, *v.Value)
				}
			}
		}
	}
	if (r.Turn == "multi") != (replies > 1) {
		return fmt.Sprintf("it has %d replies, and is %s", replies, r.Turn)
	}
	return ""
}

// UnsoundChat returns which of the trainers' rules a chat breaks, or "", and its length in words.
func UnsoundChat(chat linearize.Chat) (flaw string, words int) {
	messages := slices.Concat(chat.Messages, chat.Prompt, chat.Completion)
	due := "user"
	for i, m := range messages {
		count := len(strings.Fields(m.Content))
		switch words += count; {
		case count == 0:
			return "a content is empty", words
		case i == 0 && m.Role == "system":
		case m.Role != due:
			return "the roles do not alternate", words
		default:
			due = map[string]string{"user": "assistant", "assistant": "user"}[due]
		}
	}
	if messages[len(messages)-1].Role != "assistant" {
		return "the last message is not the assistant's", words
	}
	return "", words
}
