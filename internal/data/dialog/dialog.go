// Package dialog holds the rules about a finished record that several jobs share.
package dialog

import (
	"slices"
	"strconv"

	"github.com/babizoo/babizoo/unified"
)

var replyTasks = []unified.Task{
	unified.TaskMRC, unified.TaskMCQA, unified.TaskDCRG, unified.TaskCC, unified.TaskDT,
	unified.TaskSP, unified.TaskNLI, unified.TaskQA, unified.TaskREC,
}

// ReplyTasks returns the families whose examples need no annotation: the completion is the reply.
func ReplyTasks() []unified.Task { return slices.Clone(replyTasks) }

// HasParse reports whether the turn is a request with its own semantic parse. Otherwise, in the family
// SP, the turn is the answer.
func HasParse(turn *unified.Turn) bool {
	return !turn.IsReply() && (len(turn.DialogActs) > 0 || len(turn.Query) > len("{}"))
}

// ReplyTask returns the family in which the turn's utterance is a completion, or "" if it is not a gold
// reply. A learner's unrewarded answer has none.
func ReplyTask(turn *unified.Turn) unified.Task {
	for _, task := range turn.Tasks {
		if slices.Contains(replyTasks, task) && (task != unified.TaskSP || !HasParse(turn)) {
			return task
		}
	}
	return ""
}

// Taught reports whether the turns are a lesson: a teacher or rewards judge answers that may be wrong.
func Taught(dialog []unified.Turn) bool {
	for i := range dialog {
		if turn := &dialog[i]; turn.Has(unified.Teacher) || turn.Reward != nil && turn.IsReply() && turn.Answers == nil {
			return true
		}
	}
	return false
}

// KnowledgeText returns what a model may be shown of the record's knowledge: a text, or a line for each
// fact. That is nothing where the knowledge gives the answer away: the fact that a question of the
// family SP asks for, or the type "sql", which holds the queries and results of later turns too.
func KnowledgeText(r *unified.Record) (texts []string) {
	switch k := r.Knowledge; {
	case k == nil || k.Type == "sql" || ReplyTask(&r.Dialog[len(r.Dialog)-1]) == unified.TaskSP:
	case k.Text != nil:
		if *k.Text != "" {
			texts = []string{*k.Text}
		}
	case k.Graph != nil:
		for _, fact := range k.Graph {
			texts = append(texts, fact.Source+" | "+fact.Relation+" | "+fact.Target)
		}
	default:
		texts = []string{k.Type + ": " + string(k.JSON)}
	}
	return texts
}

// Gold makes the turn an example of a task, with the given answers. Several answers are of the kind any.
func Gold(turn *unified.Turn, task unified.Task, answers ...string) {
	turn.Tasks, turn.Answers, turn.AnswerKind = []unified.Task{task}, answers, unified.AnswerOne
	if len(answers) > 1 {
		turn.AnswerKind = unified.AnswerAny
	}
}

// Finish sets what a record needs beside its dialog.
func Finish(r *unified.Record, locale string, domain ...string) {
	r.Turn, r.Locale, r.Domain = "single", locale, append([]string{}, domain...)
	replies := 0
	for i := 0; i < len(r.Dialog) && replies < 2; i++ {
		if r.Dialog[i].IsReply() {
			replies++
		}
	}
	if replies > 1 {
		r.Turn = "multi"
	}
}

// IsRewarded reports whether the answer that starts the turns is rewarded, on its own line or by the
// feedback that follows.
func IsRewarded(from []unified.Turn) bool {
	return Rewarded(&from[0]) || len(from) > 1 && from[1].Has(unified.Teacher) && Rewarded(&from[1])
}

// Rewarded reports whether the turn carries a reward above zero.
func Rewarded(turn *unified.Turn) bool { return turn.Reward != nil && *turn.Reward > 0 }

// RewardText returns the turn's reward as a source field.
func RewardText(turn *unified.Turn) string {
	if turn.Reward == nil {
		return ""
	}
	return strconv.FormatFloat(*turn.Reward, 'f', -1, 64)
}
