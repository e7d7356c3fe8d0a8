package babi

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/origin"
	"github.com/babizoo/babizoo/adapters/internal/tsv"
	"github.com/babizoo/babizoo/unified"
)

// parser reads the stories of one file.
type parser struct {
	locale     string
	yesAndNo   []string // the locale's words for yes and no
	task       string   // "1" to "20", or "" if the file was renamed
	needsFacts bool     // every question must cite its supporting facts
	note       string   // tagged, unanswered or ""
	isSibling  bool
	// hasTabs is false for Hugging Face's rows, in which a line cannot have lost one.
	hasTabs        bool
	countsFromZero bool
}

// taskNumber captures the task's number at the end of a subset's name.
var taskNumber = regexp.MustCompile(`(?:^|-)qa(\d+)$`)

func newParser(m adapters.Match) *parser {
	p := &parser{
		needsFacts:     m.Format == formatFacts,
		note:           m.Note,
		isSibling:      m.SiblingOf != "",
		hasTabs:        m.Format != formatRows,
		countsFromZero: m.Layout == adapters.Episodes,
	}
	if found := taskNumber.FindStringSubmatch(m.Subset); found != nil {
		p.task = found[1]
	}

	language, _, _ := strings.Cut(m.Subset, "-")
	switch language {
	case "hn":
		p.locale = "hi-Latn"
		p.yesAndNo = []string{"haan", "nahi", "sahi", "galat"}
	case "shuffled": // English with its letters swapped, which is no language
		p.locale = "zxx"
		p.yesAndNo = []string{"ihl", "mb"}
	default:
		p.locale = "en"
		p.yesAndNo = []string{"yes", "no"}
	}
	p.locale = origin.Locale(m, p.locale)
	return p
}

// Parse reads one story.
func (p *parser) Parse(story adapters.Block, sink adapters.Sink) error {
	if p.countsFromZero {
		if err := shiftIDs(story.Lines, sink); err != nil {
			return err
		}
	}

	last := story.Lines[len(story.Lines)-1]
	dialog := adapterkit.NewBuilder(sink.Record())
	err := adapterkit.EachLine(story.Lines, func(line adapters.Line) error {
		if p.isQuestion(line, line.ID == last.ID) {
			return p.addQuestion(dialog, line, sink)
		}
		return p.addStatement(dialog, line, line.ID == last.ID, sink)
	})
	if err != nil {
		return err
	}

	if !p.isQuestion(last, true) {
		lacksFullStop := !strings.HasSuffix(last.Text, ".") && !strings.HasSuffix(last.Field(0), ".")
		if story.Unterminated && lacksFullStop {
			return unified.Errorf(last.Number, "cut-off", "the file ends in the middle of a story: it is cut off")
		}
		sink.Warn(last.Number, "no-question",
			"the story ends without a question; release 1.1 has such stories, and so has a file that is cut off")
	}
	dialog.Finish(p.locale, "story")
	return nil
}

// shiftIDs makes the IDs of a story that counts from 0 count from 1.
func shiftIDs(lines []adapters.Line, sink adapters.Sink) error {
	for i, line := range lines {
		if line.ID != i {
			return unified.Errorf(line.Number, "line-id",
				"line ID %d stands where %d is due: a line is missing, repeated or out of order", line.ID, i)
		}
	}
	return tsv.Renumber(lines, sink)
}

// isQuestion goes by the tab, since a Hindi statement can hold a question mark. A tab with nothing after it may be a
// spreadsheet's padding, so only then does the question mark decide.
//
// In a file with tags but without supporting facts, only its place at the end tells a question whose answer is a
// number.
func (p *parser) isQuestion(line adapters.Line, endsStory bool) bool {
	if p.note == tagged && mayBeTagged(line) {
		return endsStory && !p.needsFacts
	}
	if line.Width() > 1 {
		return true
	}
	return len(line.Fields) > 1 && strings.HasSuffix(line.Text, "?")
}

// tagsKey is the key of a statement's numbers in its extra.
const tagsKey = "tags"

func (p *parser) addStatement(
	dialog *adapterkit.Builder, line adapters.Line, endsStory bool, sink adapters.Sink,
) error {
	if line.Width() > 1 {
		statement := dialog.Add(unified.Narrator, line.Fields[0], line.ID)
		tsv.Keep(statement, tagsKey, line.Fields[1])
		return nil
	}

	// A faulty statement is added too, so that the questions that cite it do not seem faulty as well.
	dialog.Add(unified.Narrator, line.Text, line.ID)
	if line.Text == "" {
		return unified.Errorf(line.Number, "fields", "the line has an ID and no text")
	}
	if p.hasTabs && p.hasLostTab(line.Text, endsStory) {
		return tsv.MissingTab(line, "a question, a tab and the answer")
	}
	if p.hasTabs && strings.HasSuffix(line.Text, "?") {
		sink.Warn(line.Number, "missing-tab", "the line asks something but has no answer, and is read as a statement")
	}
	return nil
}

// hasLostTab reports whether what stands as a statement is a question that has lost its tabs or its answer. The
// release's statements never ask anything. In other people's stories someone may, and a sentence then goes on to its
// end.
func (p *parser) hasLostTab(text string, endsStory bool) bool {
	endsAsQuestion := strings.HasSuffix(text, "?")
	goesOn := strings.Contains(text, "? ")
	if !p.isSibling || endsStory {
		return endsAsQuestion || goesOn
	}
	lastRune, _ := utf8.DecodeLastRuneInString(text)
	return goesOn && !unicode.IsPunct(lastRune)
}

func (p *parser) addQuestion(dialog *adapterkit.Builder, line adapters.Line, sink adapters.Sink) error {
	question := line.Fields[0]
	answer := line.Fields[1]
	dialog.Add(unified.User, question, line.ID)
	if line.Width() > 3 {
		return unified.Errorf(line.Number, "fields",
			"the line has more fields than a question's three: its text, the answer and the supporting facts")
	}

	if answer == "" && p.note == unanswered {
		return unified.Errorf(line.Number, "empty-answer",
			"the answer is empty, as are all at the file's start: the file seems to have no gold answers")
	}

	kind := p.answerKind(question, answer)
	parts := []string{answer}
	if kind != unified.AnswerOne {
		parts = splitAnswer(answer)
	} else if strings.Contains(answer, ",") {
		sink.Warn(line.Number, "list-answer", "the answer holds a comma and is kept whole; "+
			"--subset qa8 reads such answers as sets, and --subset qa19 as paths")
	}
	if slices.Contains(parts, "") {
		return unified.Errorf(line.Number, "empty-answer", "the answer, or a part of it, is empty")
	}

	earlier := sink.Record().Dialog
	facts, err := p.supportingTurns(earlier, line)
	if err != nil {
		return err
	}
	tsv.WarnIfEmpty(line, sink)

	reply := dialog.Add(unified.System, answer, line.ID)
	dialog.SetAnswers(reply, unified.TaskMRC, parts...)
	reply.AnswerKind = kind
	reply.SupportingTurns = facts
	// The "no" of "is no longer in" is not the answer "no", so yes and no get no span.
	if len(parts) == 1 && !slices.Contains(p.yesAndNo, parts[0]) {
		setSpan(reply, earlier)
	}
	return nil
}

// supportingTurns converts the line IDs that a question cites into indices of the earlier turns.
func (p *parser) supportingTurns(earlier []unified.Turn, question adapters.Line) ([]int, error) {
	fail := func(format string, args ...any) error {
		return unified.Errorf(question.Number, "supporting-fact", format, args...)
	}
	cited := question.Field(2)
	if cited == "" && p.needsFacts {
		return nil, fail("the question has no supporting facts, though others in the file do: is the line cut off?")
	}

	var indices []int
	for text := range strings.FieldsFuncSeq(cited, separatesIDs) {
		id, ok := parseID(text)
		if p.countsFromZero {
			id++
		}
		if !ok || id < 1 {
			return nil, fail("supporting fact %.40q is not a line ID", text)
		}
		if id >= question.ID {
			return nil, fail("supporting fact %s does not come before its question", text)
		}

		// slices.BinarySearchFunc would copy each turn that it compares, and a turn is large.
		i, found := sort.Find(len(earlier), func(i int) int { return id - earlier[i].LineID })
		if !found {
			continue // the story's line IDs are broken, which the pipeline reports
		}
		if !earlier[i].Has(unified.Narrator) {
			return nil, fail("supporting fact %s is a question, not a statement", text)
		}
		indices = append(indices, i)
	}
	return indices, nil
}

func writeStory(w *tsv.Writer, story *unified.Record) {
	for turn, reply := range tsv.Exchanges(story) {
		if tags := tsv.Kept(turn, tagsKey); tags != "" {
			w.NumberedLine(turn.Utterance, tags)
			continue
		}
		if reply == nil {
			w.NumberedLine(turn.Utterance)
			continue
		}

		var facts []string
		for _, i := range reply.SupportingTurns {
			if i < len(story.Dialog) { // an imported record can cite anything
				facts = append(facts, w.SourceID(story.Dialog[i].LineID))
			}
		}
		if len(facts) == 0 {
			w.NumberedLine(turn.Utterance, reply.Utterance)
		} else {
			w.NumberedLine(turn.Utterance, reply.Utterance, strings.Join(facts, " "))
		}
	}
}
