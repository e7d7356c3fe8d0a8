package babi

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/origin"
	"github.com/babizoo/babizoo/adapters/internal/tsv"
)

// The values of Match.Note.
const (
	// tagged is for a file whose statements have numbers after a tab, such as those of who sees the event.
	tagged = "tagged"
	// unanswered is for a file whose first questions all lack their answers.
	unanswered = "unanswered"
)

func (adapter) Verify(sha256 string) (locale string, isOwn bool) {
	return origin.Verify(dataset, sha256)
}

func (adapter) Recognize(path string, head []byte) (adapters.Match, bool) {
	if m, ok := recognizeRows(path, head); ok {
		return m, true
	}

	lines, layout := tsv.SampleNumbered(head)
	s := newSample(lines)
	n := nameOfText(path)
	m := adapters.Match{Subset: n.subset(), Format: formatNoFacts, Layout: layout, Note: s.note()}
	if s.citesFacts {
		m.Format = formatFacts
	}
	hasReleaseForm := !s.isTagged && layout == adapters.Numbered
	m.SiblingOf = origin.SiblingIf(!hasReleaseForm || !n.isOfRelease(s.questionTexts()), dataset)

	switch {
	case m.Subset != "":
		m.Certainty = adapters.ByName
	case !s.looksLikeStories():
		m.Certainty = adapters.OnRequest
		return m, len(lines) > 0
	case s.citesFacts:
		m.Certainty = adapters.ByContent
		m.Doubt = adapters.Doubt{Dataset: "fbdialog", Difference: "takes the number after an answer for a reward"}
	default:
		m.Certainty = adapters.ByContent
		m.Doubt = adapters.Doubt{Dataset: "fbdialog", Difference: "takes the stories for dialogs"}
	}
	return m, true
}

// sample is the start of a file, taken as stories. Only the tabs and the numbers count, so that a story is one in any
// language, and with any punctuation.
type sample struct {
	lines      []adapters.Line
	openers    []adapters.Line // the first line of each story
	questions  []adapters.Line
	citesFacts bool
	isTagged   bool
}

func newSample(lines []adapters.Line) sample {
	s := sample{lines: lines}
	for i, line := range lines {
		if i == 0 || line.ID <= lines[i-1].ID {
			s.openers = append(s.openers, line)
		}
		s.citesFacts = s.citesFacts || line.Field(2) != ""
	}

	s.isTagged = s.hasTags()
	for _, line := range lines {
		if !s.isStatement(line) {
			s.questions = append(s.questions, line)
		}
	}
	return s
}

func (s sample) isStatement(line adapters.Line) bool {
	return line.Width() <= 1 || (s.isTagged && mayBeTagged(line))
}

// mayBeTagged reports whether a line has nothing but numbers after its text.
func mayBeTagged(line adapters.Line) bool {
	return line.Width() == 2 && isIDList(line.Fields[1])
}

// hasTags tells numbers that are tags from those that answer a question such as "How many?".
func (s sample) hasTags() bool {
	hasWordAsAnswer := func(line adapters.Line) bool { return line.Width() > 1 && !isIDList(line.Fields[1]) }
	hasNumberAsAnswer := func(line adapters.Line) bool { return line.Width() > 2 && !hasWordAsAnswer(line) }

	switch {
	case adapterkit.Mostly(s.openers, mayBeTagged): // a story does not open with a question
		return s.citesFacts || slices.ContainsFunc(s.lines, hasWordAsAnswer)
	case s.citesFacts: // so a line that cites none is no question
		return slices.ContainsFunc(s.lines, mayBeTagged) && !slices.ContainsFunc(s.lines, hasNumberAsAnswer)
	}
	return false
}

func (s sample) note() string {
	hasAnswer := func(question adapters.Line) bool { return question.Field(1) != "" }
	switch {
	case s.isTagged:
		return tagged
	case !slices.ContainsFunc(s.questions, hasAnswer):
		return unanswered
	}
	return ""
}

func (s sample) questionTexts() []string {
	var texts []string
	for _, question := range s.questions {
		texts = append(texts, question.Fields[0])
	}
	return texts
}

func (s sample) looksLikeStories() bool {
	if !adapterkit.Mostly(s.openers, s.isStatement) || s.lines[0].ID > 1 {
		return false
	}
	if !s.citesFacts {
		return isMajority(s.questions, hasShortAnswer)
	}

	// Rewards are numbers too, but are not the IDs of earlier lines for long. A few faulty questions do not count
	// against the file, so that each gets its error.
	hasNoReward := func(question adapters.Line) bool { return !s.hasReward(question) }
	return isMajority(s.questions, s.citesEarlierLines) && adapterkit.Mostly(s.questions, hasNoReward)
}

// isMajority reports whether there are lines, and at least half of them fit.
func isMajority(lines []adapters.Line, fits func(adapters.Line) bool) bool {
	count := 0
	for _, line := range lines {
		if fits(line) {
			count++
		}
	}
	return count > 0 && 2*count >= len(lines)
}

// hasShortAnswer tells a question about a story from a turn of a dialog, whose reply is a sentence.
func hasShortAnswer(question adapters.Line) bool {
	const maxWords = 3
	answer := question.Fields[1]
	isShorter := utf8.RuneCountInString(answer) < utf8.RuneCountInString(question.Fields[0])
	return question.Width() == 2 && isShorter && len(strings.Fields(answer)) <= maxWords
}

func (s sample) citesEarlierLines(question adapters.Line) bool {
	isUsualReward := question.Field(2) == "1.0"
	if question.Width() != 3 || !isIDList(question.Fields[2]) || isUsualReward {
		return false
	}
	for text := range strings.FieldsFuncSeq(question.Fields[2], separatesIDs) {
		if id, _ := parseID(text); id < s.lines[0].ID || id >= question.ID {
			return false
		}
	}
	return true
}

// hasReward reports whether a line's third field is a number that can be no line's ID, or has a fourth after it.
func (s sample) hasReward(question adapters.Line) bool {
	number, err := strconv.ParseFloat(question.Field(2), 64)
	isID := number >= float64(s.lines[0].ID) && isIDList(question.Field(2))
	return question.Width() > 3 || (err == nil && !isID)
}
