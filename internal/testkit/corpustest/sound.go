package corpustest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// Unsound returns what is wrong with a record beyond what its schema can express, or "". It is written apart
// from the rules of validate, so that tests do not check those rules against themselves.
func Unsound(r *unified.Record) string {
	replies := 0
	for i := range r.Dialog {
		if problem := unsoundTurn(r.Dialog, i); problem != "" {
			return problem
		}
		if r.Dialog[i].IsReply() {
			replies++
		}
	}

	isMulti := r.Turn == "multi"
	hasSeveralReplies := replies > 1
	if isMulti != hasSeveralReplies {
		return fmt.Sprintf("it has %d replies, and is %s", replies, r.Turn)
	}
	return ""
}

// unsoundTurn returns what is wrong with turn number i of a dialog, or "".
func unsoundTurn(dialog []unified.Turn, i int) string {
	turn := &dialog[i]
	for _, fact := range turn.SupportingTurns {
		if fact >= i {
			return fmt.Sprintf("turn %d is supported by a later one", i)
		}
	}

	hasAnswerSpan := turn.DialogTurn != nil && turn.Start != nil && turn.Answers != nil
	if hasAnswerSpan && !spanIsAnswer(turn, dialog[:i]) {
		return fmt.Sprintf("the span of turn %d is not its answer", i)
	}

	if turn.SlotsToFill == nil {
		return ""
	}
	for _, slot := range turn.SlotsToFill.SlotValueTable {
		for _, v := range slot.Values {
			hasSpan := v.Start != nil && v.Value != nil
			if hasSpan && spanText(turn.Utterance, *v.Start, *v.End) != *v.Value {
				return fmt.Sprintf("a span of turn %d is not its value %q", i, *v.Value)
			}
		}
	}
	return ""
}

// spanIsAnswer reports whether a turn's span lies in one of the earlier turns, and reads as one of its answers.
func spanIsAnswer(turn *unified.Turn, earlier []unified.Turn) bool {
	if *turn.DialogTurn >= len(earlier) {
		return false
	}
	text := spanText(earlier[*turn.DialogTurn].Utterance, *turn.Start, *turn.End)
	return slices.Contains(turn.Answers, text)
}

// spanText returns the code points of text from start up to end, or "" if text has no such span.
func spanText(text string, start, end int) string {
	runes := []rune(text)
	if start > end || end > len(runes) {
		return ""
	}
	return string(runes[start:end])
}

// UnsoundChat returns which of the rules of chat trainers a chat breaks, or "", and its length in words.
// After an optional system message, the user and the assistant must alternate, and the assistant must end.
func UnsoundChat(chat linearize.Chat) (problem string, words int) {
	messages := slices.Concat(chat.Messages, chat.Prompt, chat.Completion)
	wantRole := "user"
	for i, message := range messages {
		count := len(strings.Fields(message.Content))
		if count == 0 {
			return "a content is empty", words
		}
		words += count

		if i == 0 && message.Role == "system" {
			continue
		}
		if message.Role != wantRole {
			return "the roles do not alternate", words
		}
		wantRole = otherRole(wantRole)
	}

	if messages[len(messages)-1].Role != "assistant" {
		return "the last message is not the assistant's", words
	}
	return "", words
}

func otherRole(role string) string {
	if role == "user" {
		return "assistant"
	}
	return "user"
}
