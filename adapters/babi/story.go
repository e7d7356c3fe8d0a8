package babi

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/internal/base/words"
	"github.com/babizoo/babizoo/unified"
)

type parser struct {
	locale   string
	verdicts []string // the locale's words for yes and no
	task     string   // "1" to "20", or "" for a renamed file
	cites    bool     // every question has supporting facts
}

var taskNumber = regexp.MustCompile(`(?:^|-)qa(\d+)$`)

func newParser(m adapters.Match) parser {
	p := parser{locale: "en", verdicts: []string{"yes", "no"}, cites: m.Format == formatFacts}
	switch folder, _, _ := strings.Cut(m.Subset, "-"); folder {
	case "hn":
		p.locale, p.verdicts = "hi-Latn", []string{"haan", "nahi", "sahi", "galat"}
	case "shuffled":
		p.locale, p.verdicts = "zxx", []string{"ihl", "mb"}
	}
	if task := taskNumber.FindStringSubmatch(m.Subset); task != nil {
		p.task = task[1]
	}
	return p
}

// Parse reads one story. A question is a line with a tab: Hindi statements can hold a question mark.
func (p parser) Parse(story adapters.Block, sink adapters.Sink) error {
	r := sink.Record()
	if err := adapterkit.EachLine(story.Lines, func(line adapters.Line) error {
		if line.Width() > 1 || len(line.Fields) > 1 && strings.HasSuffix(line.Text, "?") {
			return p.addQuestion(r, line, sink)
		}
		return addStatement(r, line)
	}); err != nil {
		return err
	}
	if last := story.Lines[len(story.Lines)-1]; last.Width() <= 1 {
		if story.Unterminated && !strings.HasSuffix(last.Text, ".") {
			return unified.Errorf(last.Number, "cut-off", "the file ends in the middle of a line: it is cut off")
		}
		sink.Warn(last.Number, "no-question", "the story ends without a question; release 1.1 has such stories, and so has a file that is cut off")
	}
	adapterkit.Finish(r, p.locale, "story")
	return nil
}

func addStatement(r *unified.Record, line adapters.Line) error {
	adapterkit.Add(r, unified.Narrator, line, line.Text) // even a faulty one, so that questions can cite it
	if line.Text == "" {
		return unified.Errorf(line.Number, "fields", "the line has an ID and no text")
	}
	if strings.HasSuffix(line.Text, "?") || strings.Contains(line.Text, "? ") {
		return adapterkit.MissingTab(line, "a question, a tab and the answer")
	}
	return nil
}

func (p parser) addQuestion(r *unified.Record, line adapters.Line, sink adapters.Sink) error {
	adapterkit.Add(r, unified.User, line, line.Fields[0])
	if line.Width() > 3 {
		return unified.Errorf(line.Number, "fields", "the line has more fields than a question's three: "+
			"its text, the answer and the supporting facts")
	}
	answers, kind := p.split(line, sink)
	if slices.Contains(answers, "") {
		return unified.Errorf(line.Number, "empty-answer", "the answer, or a part of it, is empty")
	}
	facts, err := p.supportingTurns(r, line)
	if err != nil {
		return err
	}
	adapterkit.WarnIfEmpty(line, sink)
	answer := adapterkit.Add(r, unified.System, line, line.Fields[1])
	adapterkit.Gold(answer, unified.TaskMRC, answers...)
	answer.AnswerKind, answer.SupportingTurns = kind, facts
	if len(answers) == 1 && !slices.Contains(p.verdicts, answers[0]) {
		placeAnswer(r, answer)
	}
	return nil
}

// split returns the parts of the answer. A renamed file does not tell its task, but its questions do.
func (p parser) split(line adapters.Line, sink adapters.Sink) ([]string, unified.AnswerKind) {
	question, answer := line.Fields[0], line.Fields[1]
	var kind unified.AnswerKind
	switch {
	case p.task == "8" || p.task == "" && strings.HasSuffix(question, " carrying?") && strings.HasPrefix(question, "What"):
		kind = unified.AnswerSet
	case p.task == "19" || p.task == "" && strings.HasPrefix(question, "How do you go"):
		kind = unified.AnswerSequence
	default:
		if strings.Contains(answer, ",") {
			sink.Warn(line.Number, "list-answer", "the answer holds a comma and is kept whole; "+
				"--subset qa8 reads such answers as sets, and --subset qa19 as paths")
		}
		return []string{answer}, unified.AnswerOne
	}
	parts := strings.Split(answer, ",")
	for i, part := range parts {
		parts[i] = strings.Trim(part, " ")
	}
	return parts, kind
}

// supportingTurns turns the line IDs that a question cites into indices of turns.
func (p parser) supportingTurns(r *unified.Record, line adapters.Line) ([]int, error) {
	fail := func(format string, args ...any) error {
		return unified.Errorf(line.Number, "supporting-fact", format, args...)
	}
	var facts []int
	for text := range strings.FieldsSeq(line.Field(2)) {
		id, err := strconv.Atoi(text)
		if err != nil || id < 1 {
			return nil, fail("supporting fact %.40q is not a line ID", text)
		}
		if id >= line.ID {
			return nil, fail("supporting fact %d does not come before its question", id)
		}
		i, found := slices.BinarySearchFunc(r.Dialog, id, func(turn unified.Turn, id int) int { return turn.LineID - id })
		if !found {
			continue // the story's line IDs are broken, which is reported
		}
		if !r.Dialog[i].Has(unified.Narrator) {
			return nil, fail("supporting fact %d is a question, not a statement", id)
		}
		facts = append(facts, i)
	}
	if line.Field(2) == "" && p.cites {
		return nil, fail("the question has no supporting facts, though others in the file do: is the line cut off?")
	}
	return facts, nil
}

// placeAnswer finds the answer's last occurrence in the latest supporting statement that has one.
func placeAnswer(r *unified.Record, answer *unified.Turn) {
	for _, i := range answer.SupportingTurns {
		if answer.DialogTurn != nil && *answer.DialogTurn > i {
			continue
		}
		statement := r.Dialog[i].Utterance
		if at := words.Last(statement, answer.Answers[0]); at >= 0 {
			answer.DialogTurn = new(i)
			answer.Start, answer.End = words.Span(statement, answer.Answers[0], at)
		}
	}
}
