package chattemplate

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ardanlabs/jinja"

	"github.com/babizoo/babizoo/internal/base/pyjinja"
	"github.com/babizoo/babizoo/internal/base/tokenizer"
)

// This file finds a reply that the template words itself, such as a call or one with reasoning. Such a reply is what
// a model would write after the generation prompt. So a short chat is rendered with that prompt, and again with the
// reply. What the second has beyond the first is then looked for around the reply's marker in the whole chat.

// findByComparing returns the span of the reply with the index i, given a marker that the result has.
func (f *replyFinder) findByComparing(i, kind int) (tokenizer.Span, error) {
	head, tail, err := f.wordReply(f.shortContext(i), i, kind)
	if err != nil { // the template may insist on some order of the roles
		head, tail, err = f.wordReply(slices.Clone(f.messages[:i]), i, kind)
	}
	if err != nil {
		return tokenizer.Span{}, err
	}

	// A template may word an earlier reply differently from the last, for example without its reasoning.
	marker := f.places[markersPerMessage*i+kind]
	start := marker - commonSuffix(f.text[:marker], head)
	if marker-start < len(head) {
		if token, isWithin := f.tokenAround(start); isWithin {
			start = min(token.End, marker)
		}
		start = marker - len(strings.TrimLeft(f.text[start:marker], pyjinja.Whitespace))
	}
	if kind == contentEnd {
		return tokenizer.Span{Start: start, End: marker}, nil
	}

	end := marker + commonPrefix(f.text[marker:], tail)
	if token, isWithin := f.tokenAround(end); isWithin {
		end = max(token.Start, marker)
	}
	end = marker + len(strings.TrimRight(f.text[marker:end], pyjinja.Whitespace))
	return tokenizer.Span{Start: start, End: end}, nil
}

// shortContext returns the last user's message before a reply, and what follows it from the last assistant's on.
func (f *replyFinder) shortContext(reply int) []jinja.Value {
	var context []jinja.Value
	hasAssistant := false
	for i, message := range slices.Backward(f.chat.Messages[:reply]) {
		if !hasAssistant || message.Role == roleUser {
			context = append(context, f.messages[i])
		}
		hasAssistant = hasAssistant || message.Role == roleAssistant
		if message.Role == roleUser {
			break
		}
	}
	slices.Reverse(context)
	return context
}

// wordReply returns what the template writes for a reply after some context, before its marker and after it.
func (f *replyFinder) wordReply(context []jinja.Value, i, kind int) (head, tail string, err error) {
	// The two texts are compared from the end of the context on, since they may differ before that.
	const contextEnd = -1
	var prompt unmarked
	if last := len(context) - 1; last >= 0 {
		context[last] = withContent(context[last], textOf(context[last], "content")+numberedMarker(contextEnd))
		text, err := f.render(context, true)
		if err != nil {
			return "", "", err
		}
		prompt = unmark(text)
	}
	text, err := f.render(append(context, f.marked[i]), false)
	if err != nil {
		return "", "", err
	}
	whole := unmark(text)

	marker, hasMarker := whole.places[markersPerMessage*i+kind]
	if !hasMarker {
		return "", "", nil
	}
	start := whole.places[contextEnd]
	start += commonPrefix(prompt.text[prompt.places[contextEnd]:], whole.text[start:])
	return whole.text[min(start, marker):marker], whole.text[marker:], nil
}

// commonPrefix returns the length of the whole characters that two texts begin with.
func commonPrefix(a, b string) int {
	length := 0
	for length < len(a) && length < len(b) && a[length] == b[length] {
		length++
	}
	for length > 0 && length < len(a) && !utf8.RuneStart(a[length]) {
		length--
	}
	return length
}

// commonSuffix returns the length of the whole characters that two texts end with.
func commonSuffix(a, b string) int {
	length := 0
	for length < len(a) && length < len(b) && a[len(a)-1-length] == b[len(b)-1-length] {
		length++
	}
	for length > 0 && !utf8.RuneStart(a[len(a)-length]) {
		length--
	}
	return length
}
