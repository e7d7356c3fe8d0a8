package hitl

import (
	"slices"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/fbformat"
	"github.com/babizoo/babizoo/unified"
)

// parser reads the episodes of one file.
type parser struct {
	format  fbformat.Parser
	allGold bool // the answers are the right ones, whatever their rewards
}

// Parse reads one episode. If it has rewards, its answers are a learner's, and only the rewarded ones are gold.
func (p parser) Parse(episode adapters.Block, sink adapters.Sink) error {
	if err := p.format.Parse(episode, sink); err != nil {
		return err
	}

	turns := sink.Record().Dialog
	markFeedback(turns)
	hasRewards := slices.ContainsFunc(turns, func(turn unified.Turn) bool { return turn.Reward != nil })
	if hasRewards && !p.allGold {
		unmarkUnrewarded(turns)
	}
	return nil
}

// markFeedback gives the teacher each line that follows an answer and that the format takes for narration.
func markFeedback(turns []unified.Turn) {
	for i := 1; i < len(turns); i++ {
		if turns[i-1].IsReply() && turns[i].Has(unified.Narrator) {
			turns[i].Roles = []string{unified.Teacher}
			turns[i].Tasks = []unified.Task{unified.TaskFB}
		}
	}
}

// unmarkUnrewarded keeps the answers that earned no reward from being examples. They stay in the dialog.
func unmarkUnrewarded(turns []unified.Turn) {
	for i := range turns {
		if turns[i].IsReply() && !adapterkit.IsRewarded(turns[i:]) {
			turns[i].Tasks = nil
			turns[i].Answers = nil
			turns[i].AnswerKind = ""
		}
	}
}
