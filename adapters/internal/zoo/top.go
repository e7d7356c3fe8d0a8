package zoo

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/unified"
)

// top reads lines of three fields: a request, its tokens, and its tree.
//
//	Is Tartu far?⇥Is Tartu far ?⇥[IN:GET_DISTANCE Is [SL:DESTINATION Tartu ] far ? ]
type top struct{}

func (top) describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "top",
		Description: "TOP: requests about navigation and events, each parsed into a tree of intents and slots",
		License:     "CC BY-SA, of a version that is not known",
		Citation: "Gupta, Shah, Mohit, Kumar and Lewis. " +
			"Semantic Parsing for Task Oriented Dialog using Hierarchical Representations. 2018",
		Counts: counts(defaultSubset, 31_279, 4_462, 9_042),
	}
}

const (
	topFields    = 3
	topTreeStart = "[IN:"
)

var topMarks = regexp.MustCompile(`\[IN:GET_(EVENT|DIRECTIONS|DISTANCE|INFO_TRAFFIC|ESTIMATED_DURATION) `)

// recognize makes sure that the second field is the first in tokens. TOPv2 has a domain in the first.
func (top) recognize(_ string, head []byte) (adapters.Match, bool) {
	isRequest := func(line adapters.Line) bool {
		hasTree := line.Width() == topFields && strings.HasPrefix(line.Field(2), topTreeStart)
		return hasTree && strings.EqualFold(lettersOf(line.Field(0)), lettersOf(line.Field(1)))
	}
	if !bytes.Contains(head, []byte(topTreeStart)) || !adapterkit.Mostly(wholeLines(head), isRequest) {
		return adapters.Match{}, false
	}
	return claim(head, topMarks), true
}

func lettersOf(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), "")
}

func (top) read(f *file) error {
	return f.readLines(func(d *draft, line adapterkit.Chunk) error {
		fields := strings.Split(strings.TrimRight(line.Text, " \t"), "\t")
		if len(fields) != topFields {
			return unified.Errorf(line.Line, "fields",
				"the line has %d fields, but must have the request, its tokens and its tree", len(fields))
		}
		for i := range fields {
			fields[i] = strings.Trim(fields[i], " ")
		}
		if !isWholeTree(fields[2]) {
			return unified.Errorf(line.Line, "fields",
				"%.60q is not a tree such as [IN:GET_EVENT any news ]", fields[2])
		}

		request := d.say(unified.User, fields[0])
		request.Extra = adapterkit.Object{textMember("tokens", fields[1])}.Extra()
		d.answer(unified.TaskSP, fields[2])
		return nil
	})
}

// isWholeTree reports whether a tree starts with an intent, and closes all that it opens.
func isWholeTree(tree string) bool {
	opened := strings.Count(tree, topTreeStart) + strings.Count(tree, "[SL:")
	isClosed := strings.HasSuffix(tree, "]") && strings.Count(tree, "]") >= opened
	return strings.HasPrefix(tree, topTreeStart) && isClosed
}
