package linearize

import "strings"

// line is a line of a prompt, written as "label: text". Either may be empty, and the text may hold newlines.
type line struct {
	label string
	text  string
	turn  int // the index of the turn that the line shows, or one of the constants below
}

// The values of line.turn for lines that show no turn.
const (
	candidatesLine = -1
	knowledgeLine  = -2
	// askedLine lists what the completion must go through, such as the pairs whose relations are asked for.
	askedLine = -3
	// resultLine is the first result of a call. The others count down from it, so that each keeps its label.
	resultLine = -4
)

func (l line) showsTurn() bool { return l.turn >= 0 }

// String returns the line as a prompt shows it.
func (l line) String() string {
	var text strings.Builder
	l.writeTo(&text)
	return text.String()
}

func (l line) writeTo(text *strings.Builder) {
	if l.label != "" {
		text.WriteString(l.label)
		text.WriteByte(':')
		if l.text != "" {
			text.WriteByte(' ')
		}
	}
	text.WriteString(l.text)
}
