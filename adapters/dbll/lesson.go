package dbll

import (
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/movies"
	"github.com/babizoo/babizoo/unified"
)

type parser struct {
	names     *movies.Names
	stories   bool // the name says that the questions are bAbI's
	imitation bool // the teacher never speaks
	allGold   bool // the answers are not a learner's
}

// asksForHint tells the learner's request, in tasks 9 and 10, from an answer to a question.
func asksForHint(line adapters.Line) bool {
	return strings.HasSuffix(line.Field(1), "?") && !strings.HasSuffix(line.Field(0), "?")
}

// Parse reads one story. Feedback looks like a statement, and only its place tells: it follows each
// answer that its own line does not reward, and each request for a hint.
func (p parser) Parse(b adapters.Block, sink adapters.Sink) error {
	r := sink.Record()
	teacherDue, story := false, p.stories
	err := adapterkit.EachLine(b.Lines, func(line adapters.Line) error {
		reward, err := readReward(line, b.Lines[0])
		if err != nil {
			return err
		}
		text, answer := line.Fields[0], line.Fields[1]
		adapterkit.WarnIfEmpty(line, sink)
		if reward == nil && !p.allGold {
			sink.Warn(line.Number, "no-reward", "the answer has no reward, so outside validation and test it does not count as gold")
		}
		var last *unified.Turn
		switch {
		case teacherDue && (answer == "" || asksForHint(line)):
			last = adapterkit.Add(r, unified.Teacher, line, text)
			last.Tasks = adapterkit.Task(unified.TaskFB)
		case answer == "":
			last, story = adapterkit.Add(r, unified.Narrator, line, text), true
		default:
			adapterkit.Add(r, unified.User, line, text)
		}
		if answer != "" {
			last = adapterkit.Add(r, unified.System, line, answer)
		}
		last.Reward = reward
		teacherDue = answer != "" && reward != nil && !adapterkit.Rewarded(last) && !p.imitation
		return nil
	})
	if err != nil {
		return err
	}

	for i := 1; i < len(r.Dialog); i++ {
		answer := &r.Dialog[i]
		switch {
		case !r.Dialog[i-1].Has(unified.User) || !p.allGold && !adapterkit.IsRewarded(r.Dialog[i:]):
		case story:
			adapterkit.Gold(answer, unified.TaskMRC, answer.Utterance)
		default:
			adapterkit.Gold(answer, unified.TaskQA, p.names.Split(answer.Utterance, b.Lines[min(answer.LineID, len(b.Lines))-1].Number, sink)...)
		}
	}
	if story {
		adapterkit.Finish(r, "en", "story")
	} else {
		adapterkit.Finish(r, "en", movies.Domain)
	}
	return nil
}

// readReward checks a line's fields. Only the movie questions of the validation and test files, which
// are records of one line, go without a reward.
func readReward(line, first adapters.Line) (*float64, error) {
	switch {
	case line.Width() > 3:
		return nil, unified.Errorf(line.Number, "fields", "the line has more fields than this format's three: text, answer and reward")
	case line.Width() < 2 || line.Width() == 2 && first.Width() == 3:
		return nil, adapterkit.MissingTab(line, "the text, a tab, the answer if there is one, a tab and the reward")
	}
	return adapterkit.Reward(line)
}
