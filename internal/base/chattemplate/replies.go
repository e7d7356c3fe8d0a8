package chattemplate

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ardanlabs/jinja"

	"github.com/babizoo/babizoo/internal/base/pyjinja"
	"github.com/babizoo/babizoo/internal/base/tokenizer"
)

// Analysis is a rendered chat, with what a trainer needs to know about it.
type Analysis struct {
	// Rendered has a span for each learned reply: from its first character through its end token.
	Rendered
	// Dropped names what the template has left out, such as "the system message".
	Dropped []string
	// LacksEnd says that no end token follows some reply.
	LacksEnd bool
}

// Analyze renders a chat, and finds its learned replies in the result.
func (t *Template) Analyze(chat Chat) (Analysis, error) {
	j, rendered, err := t.begin(chat)
	if err != nil {
		return Analysis{}, err
	}
	a := Analysis{Rendered: rendered, Dropped: j.findDropped(rendered.Text)}
	if !slices.ContainsFunc(chat.Messages, func(m Message) bool { return m.IsLearned }) {
		return a, nil
	}

	// Markers can change what a template does, as when it trims a text or tests its start. So the ways to place them
	// are tried until one leaves the result as it was.
	for _, place := range []placement{aroundAll, withinWhitespace, withinWord} {
		marked := j.markReplies(place)
		text, err := j.render(marked, false)
		if clean := unmark(text); err == nil && clean.text == rendered.Text {
			finder := replyFinder{job: j, marked: marked, unmarked: clean}
			err := finder.findAll(&a)
			return a, err
		}
	}
	return a, errors.New("it is not clear where the chat template puts a reply; --loss all does not need to know")
}

// The markers of the message with the index i have the number markersPerMessage*i plus one of these.
const (
	contentStart = iota
	contentEnd
	// anchor is somewhere within a reply, such as in the name of a call.
	anchor
	markersPerMessage
)

func markerOf(message, kind int) string { return numberedMarker(markersPerMessage*message + kind) }

// placement returns the content of the message with the index i, with markers.
type placement func(content string, i int) string

func aroundAll(content string, i int) string {
	return markerOf(i, contentStart) + content + markerOf(i, contentEnd)
}

func withinWhitespace(content string, i int) string {
	end := len(strings.TrimRight(content, pyjinja.Whitespace))
	start := end - len(strings.TrimLeft(content[:end], pyjinja.Whitespace))
	return content[:start] + aroundAll(content[start:end], i) + content[end:]
}

// tagOrWord matches a tag such as <think>, a marker, or two characters of a word.
var tagOrWord = regexp.MustCompile(`<[^<>\s]*>|` + markerStart + `=?;|[\pL\pN]{2}`)

// withinWord puts an anchor into the last word, where a template is least likely to look.
func withinWord(content string, i int) string {
	for _, match := range slices.Backward(tagOrWord.FindAllStringIndex(content, -1)) {
		if first, size := utf8.DecodeRuneInString(content[match[0]:]); first != '<' && first != pyjinja.Marker {
			return content[:match[0]+size] + markerOf(i, anchor) + content[match[0]+size:]
		}
	}
	return content
}

func (j *job) markReplies(place placement) []jinja.Value {
	marked := slices.Clone(j.messages)
	for i, message := range j.chat.Messages {
		if !message.IsLearned {
			continue
		}
		if len(message.Calls) > 0 {
			marked[i] = withNameSuffix(marked[i], markerOf(i, anchor))
		}
		// Templates test whether there is a text before the calls, so an empty one must stay empty.
		if content := textOf(marked[i], "content"); strings.TrimSpace(content) != "" || len(message.Calls) == 0 {
			marked[i] = withContent(marked[i], place(content, i))
		}
	}
	return marked
}

// replyFinder has a chat's result, with the places of its replies' markers.
type replyFinder struct {
	*job
	unmarked
	marked []jinja.Value
	// added has the added tokens that the template has written, but for those of white space.
	added []tokenizer.Match
}

func (f *replyFinder) findAll(a *Analysis) error {
	for match := range f.tokenizer.Added(f.text) {
		next, _ := slices.BinarySearch(f.breaks, match.Start+1)
		isBroken := next < len(f.breaks) && f.breaks[next] < match.End
		if !isBroken && strings.TrimSpace(match.Token.Content) != "" {
			f.added = append(f.added, match)
		}
	}

	done := 0
	for i, message := range f.chat.Messages {
		if !message.IsLearned {
			continue
		}
		span, isFound, err := f.find(i)
		if err != nil {
			return f.explain(err)
		}
		if !isFound {
			continue
		}
		end, hasEnd := f.throughEndToken(span)
		a.LacksEnd = a.LacksEnd || !hasEnd
		if start := max(span.Start, done); start < end {
			a.Spans = append(a.Spans, tokenizer.Span{Start: start, End: end})
			done = end
		}
	}
	return nil
}

// find returns the span of a reply, which may lack the end token. It finds none if the template has dropped the reply.
func (f *replyFinder) find(i int) (span tokenizer.Span, isFound bool, err error) {
	start, hasStart := f.places[markersPerMessage*i+contentStart]
	end, hasEnd := f.places[markersPerMessage*i+contentEnd]
	_, hasAnchor := f.places[markersPerMessage*i+anchor]
	if hasStart && hasEnd && !hasAnchor && !f.hasReasoning(i) {
		return tokenizer.Span{Start: start, End: end}, true, nil
	}

	for _, kind := range []int{anchor, contentEnd} {
		if _, isThere := f.places[markersPerMessage*i+kind]; isThere {
			span, err := f.findByComparing(i, kind)
			return span, true, err
		}
	}
	return span, false, nil
}

// hasReasoning reports whether a message has a text beside its content that a template may write.
func (f *replyFinder) hasReasoning(i int) bool {
	if f.chat.Messages[i].Extra == nil {
		return false
	}
	isText := func(key string) bool { return textOf(f.messages[i], key) != "" }
	return slices.ContainsFunc([]string{"reasoning_content", "reasoning", "thinking"}, isText)
}

// throughEndToken returns the end of the token that ends a reply. An eos_token right after that one is a part of it.
func (f *replyFinder) throughEndToken(reply tokenizer.Span) (end int, hasEnd bool) {
	next := f.firstTokenEndingAfter(reply.End)
	if next > 0 {
		last := f.added[next-1]
		if last.End == reply.End && last.Start >= reply.Start && last.Token.Special {
			return reply.End, true
		}
	}

	afterSpaces := len(f.text) - len(strings.TrimLeft(f.text[reply.End:], pyjinja.Whitespace))
	end = reply.End
	isPastSpecial := false
	for _, token := range f.added[next:] {
		isTooFar := token.Start > max(afterSpaces, reply.End+f.endGap)
		isEOS := token.Start == end && token.Token.Content == f.specialTokens["eos_token"]
		if (isPastSpecial || isTooFar) && !isEOS {
			break
		}
		end = token.End
		isPastSpecial = token.Token.Special
	}
	return end, end > reply.End
}

// firstTokenEndingAfter returns an index in f.added, which may be its length.
func (f *replyFinder) firstTokenEndingAfter(offset int) int {
	index, _ := slices.BinarySearchFunc(f.added, offset+1, func(m tokenizer.Match, end int) int { return m.End - end })
	return index
}

// tokenAround returns the added token that an offset lies within.
func (f *replyFinder) tokenAround(offset int) (tokenizer.Span, bool) {
	index := f.firstTokenEndingAfter(offset)
	if index == len(f.added) || f.added[index].Start >= offset {
		return tokenizer.Span{}, false
	}
	return f.added[index].Span, true
}
