// Package tsv reads and writes the lines of tab-separated fields in which most datasets of the bAbI family come. It
// gives the same fault the same message in all of them.
package tsv

import (
	"math"
	"strconv"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/unified"
)

// RequirePair checks that a line has two fields, of which the second is not empty. The arguments first and second
// name the fields in its messages.
func RequirePair(line adapters.Line, first, second string) error {
	switch {
	case len(line.Fields) == 1:
		return MissingTab(line, "a "+first+", a tab and the "+second)
	case line.Width() > 2:
		return unified.Errorf(line.Number, "fields",
			"the line has more fields than this format's two: the %s and the %s", first, second)
	case line.Fields[1] == "":
		return unified.Errorf(line.Number, "empty-answer", "the %s is empty", second)
	}
	return nil
}

// MissingTab returns the finding for a line with too few fields. The argument expected says what it should hold.
func MissingTab(line adapters.Line, expected string) error {
	return unified.Errorf(line.Number, "missing-tab",
		"a tab is missing: the line should hold %s. Were its tabs turned into spaces, or is it cut off?", expected)
}

// WarnIfEmpty warns if the line's first field, which is the user's turn, is empty.
func WarnIfEmpty(line adapters.Line, sink adapters.Sink) {
	if line.Fields[0] == "" {
		sink.Warn(line.Number, "empty-utterance", "the user's turn is empty")
	}
}

// ParseReward reads the line's third field as a number. The reward is nil if that field is empty or absent.
func ParseReward(line adapters.Line) (*float64, error) {
	text := line.Field(2)
	if text == "" {
		return nil, nil
	}

	reward, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(reward) || math.IsInf(reward, 0) {
		return nil, unified.Errorf(line.Number, "reward", "the reward %.40q is not a number", text)
	}
	return &reward, nil
}

// ParseEntry is the parser of a list. Each line is an entry, and if the lines have IDs then each has the ID 1.
func ParseEntry(block adapters.Block, sink adapters.Sink) error {
	if len(block.Lines) > 1 {
		extra := block.Lines[1]
		return unified.Errorf(extra.Number, "line-id", "the line ID is %d, but in a list every line has ID 1", extra.ID)
	}
	sink.Entry(block.Lines[0].Text)
	return nil
}

// Texts returns the text of each line, in a new list that is never nil.
func Texts(lines []adapters.Line) []string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.Text
	}
	return texts
}
