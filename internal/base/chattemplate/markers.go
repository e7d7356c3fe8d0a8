package chattemplate

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/babizoo/babizoo/internal/base/pyjinja"
)

// A marker is markerStart, a body and markerEnd. A numbered one has its number as its body.
const (
	markerStart = string(pyjinja.Marker)
	markerEnd   = ";"
	// breakMarker stands within the spelling of a special token that is to stay text.
	breakMarker = markerStart + markerEnd
	// literalMarker stands for a markerStart that the text had itself.
	literalBody   = "="
	literalMarker = markerStart + literalBody + markerEnd
)

func numberedMarker(number int) string { return markerStart + strconv.Itoa(number) + markerEnd }

// escape prepares a user's text for the template.
func (j *job) escape(text string) string {
	text = strings.ReplaceAll(text, markerStart, literalMarker)

	var escaped strings.Builder
	done := 0
	for match := range j.tokenizer.Added(text) {
		_, size := utf8.DecodeRuneInString(text[match.Start:])
		if match.Token.Special && match.Start+size < match.End {
			j.speltTokens++
			escaped.WriteString(text[done:match.Start+size] + breakMarker)
			done = match.Start + size
		}
	}
	if done == 0 {
		return text
	}
	return escaped.String() + text[done:]
}

// unmarked is a template's result without its markers.
type unmarked struct {
	text   string
	breaks []int
	// places has the first offset of each numbered marker.
	places map[int]int
}

func unmark(marked string) unmarked {
	if !strings.Contains(marked, markerStart) {
		return unmarked{text: marked}
	}

	result := unmarked{places: map[int]int{}}
	var text strings.Builder
	text.Grow(len(marked))
	for {
		before, rest, hasMarker := strings.Cut(marked, markerStart)
		text.WriteString(before)
		if !hasMarker {
			result.text = text.String()
			return result
		}

		body, after, _ := strings.Cut(rest, markerEnd)
		number, err := strconv.Atoi(body)
		switch {
		case body == "":
			result.breaks = append(result.breaks, text.Len())
		case body == literalBody:
			text.WriteString(markerStart)
		case err == nil:
			if _, isKnown := result.places[number]; !isKnown {
				result.places[number] = text.Len()
			}
		default: // the template has cut a marker, or has the character itself
			text.WriteString(markerStart)
			after = rest
		}
		marked = after
	}
}
