package dbll

import (
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/movies"
	"github.com/babizoo/babizoo/adapters/internal/tsv"
	"github.com/babizoo/babizoo/unified"
)

// lineFields counts the text, the answer and the reward.
const lineFields = 3

// parser reads the lessons of one file.
type parser struct {
	names       *movies.Names
	isStory     bool // the file's name says that the questions are bAbI's
	hasFeedback bool // false in task 1, imitation, in which the teacher never speaks
	allGold     bool // the answers are the right ones, and not a learner's
}

// Parse reads one lesson.
func (p *parser) Parse(lesson adapters.Block, sink adapters.Sink) error {
	record := sink.Record()
	dialog := adapterkit.NewBuilder(record)
	if err := p.addTurns(dialog, lesson.Lines, sink); err != nil {
		return err
	}

	// Only stories have statements, which is how a renamed file shows its kind.
	isStory := p.isStory || hasStatement(record.Dialog)
	for i := 1; i < len(record.Dialog); i++ {
		if !p.isGoldAnswer(record.Dialog, i) {
			continue
		}
		answer := &record.Dialog[i]
		if isStory {
			dialog.SetAnswers(answer, unified.TaskMRC, answer.Utterance)
			continue
		}
		line := lesson.Lines[min(answer.LineID, len(lesson.Lines))-1] // a validation goes on with broken line IDs
		dialog.SetAnswers(answer, unified.TaskQA, p.names.Split(answer.Utterance, line.Number, sink)...)
	}

	if isStory {
		dialog.Finish("en", "story")
	} else {
		dialog.Finish("en", movies.Domain)
	}
	return nil
}

// addTurns adds the turns of all lines. Feedback looks like a statement, and only its place tells them apart: it
// follows each answer that its own line does not reward, and each request for a hint.
func (p *parser) addTurns(dialog *adapterkit.Builder, lines []adapters.Line, sink adapters.Sink) error {
	feedbackIsDue := false
	return adapterkit.EachLine(lines, func(line adapters.Line) error {
		if err := checkFields(line, lines[0]); err != nil {
			return err
		}
		reward, err := tsv.ParseReward(line)
		if err != nil {
			return err
		}
		tsv.WarnIfEmpty(line, sink)
		if reward == nil && !p.allGold {
			sink.Warn(line.Number, "no-reward",
				"the answer has no reward, so outside validation and test it does not count as gold")
		}

		role := roleOf(line, feedbackIsDue)
		last := dialog.Add(role, line.Fields[0], line.ID)
		if role == unified.Teacher {
			dialog.SetTasks(last, unified.TaskFB)
		}
		answer := line.Fields[1]
		if answer != "" {
			last = dialog.Add(unified.System, answer, line.ID)
		}
		last.Reward = reward

		isUnrewarded := reward != nil && *reward <= 0
		feedbackIsDue = p.hasFeedback && answer != "" && isUnrewarded
		return nil
	})
}

// checkFields counts a line's fields. Only the movie questions of the validation and test files go without a reward.
// Those are lessons of one line, so if a lesson's first line has a reward then all must.
func checkFields(line, first adapters.Line) error {
	lacksReward := line.Width() == lineFields-1 && first.Width() == lineFields
	switch {
	case line.Width() > lineFields:
		return unified.Errorf(line.Number, "fields",
			"the line has more fields than this format's three: text, answer and reward")
	case line.Width() <= 1 || lacksReward:
		return tsv.MissingTab(line, "the text, a tab, the answer if there is one, a tab and the reward")
	}
	return nil
}

// roleOf returns who says the line's text.
func roleOf(line adapters.Line, feedbackIsDue bool) string {
	hasAnswer := line.Fields[1] != ""
	mayBeFeedback := !hasAnswer || asksForHint(line)
	switch {
	case feedbackIsDue && mayBeFeedback:
		return unified.Teacher
	case hasAnswer:
		return unified.User
	}
	return unified.Narrator
}

// asksForHint reports whether the line's answer is the learner's request for help, as in tasks 9 and 10.
func asksForHint(line adapters.Line) bool {
	return strings.HasSuffix(line.Field(1), "?") && !strings.HasSuffix(line.Field(0), "?")
}

func hasStatement(turns []unified.Turn) bool {
	for i := range turns {
		if turns[i].Has(unified.Narrator) {
			return true
		}
	}
	return false
}

// isGoldAnswer reports whether turn i answers a question and is known to be right.
func (p *parser) isGoldAnswer(turns []unified.Turn, i int) bool {
	if !turns[i-1].Has(unified.User) {
		return false
	}
	return p.allGold || adapterkit.IsRewarded(turns[i:])
}

// fieldCleaner removes what a field cannot hold. The reply of a simulated learner may hold anything.
var fieldCleaner = strings.NewReplacer("\t", " ", "\n", " ", "\x00", " ")

func writeLesson(w *tsv.Writer, lesson *unified.Record) {
	for turn, answer := range tsv.Exchanges(lesson) {
		text := fieldCleaner.Replace(turn.Utterance)
		switch {
		case answer == nil:
			w.NumberedLine(text, "", tsv.FormatReward(turn.Reward))
		case answer.Reward == nil:
			w.NumberedLine(text, fieldCleaner.Replace(answer.Utterance))
		default:
			w.NumberedLine(text, fieldCleaner.Replace(answer.Utterance), tsv.FormatReward(answer.Reward))
		}
	}
}
