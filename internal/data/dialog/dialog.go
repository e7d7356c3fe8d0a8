// Package dialog holds the rules about a record that several jobs share: which turns are gold replies, what a model
// may be shown of the knowledge, how rewards are read, and how resources are named.
package dialog

import (
	"slices"

	"github.com/babizoo/babizoo/unified"
)

// ReplyTasks returns a new list of the families whose examples need no annotation: the completion is the reply.
func ReplyTasks() []unified.Task {
	return []unified.Task{
		unified.TaskMRC, unified.TaskMCQA, unified.TaskDCRG, unified.TaskCC, unified.TaskDT,
		unified.TaskSP, unified.TaskNLI, unified.TaskQA, unified.TaskREC,
	}
}

// HasParse reports whether the turn is a request that carries its own semantic parse. A turn of the family SP that
// does not is itself the answer.
func HasParse(turn *unified.Turn) bool {
	hasQuery := len(turn.Query) > len("{}")
	return !turn.IsReply() && (len(turn.DialogActs) > 0 || hasQuery)
}

// ReplyTask returns the family in which the turn's utterance is a completion, or "" if the turn is not a gold reply.
// A learner's unrewarded answer is not one.
func ReplyTask(turn *unified.Turn) unified.Task {
	for _, task := range turn.Tasks {
		if task == unified.TaskSP && HasParse(turn) {
			continue
		}
		if slices.Contains(ReplyTasks(), task) {
			return task
		}
	}
	return ""
}

// Gold makes the turn an example of a task, with the given answers.
func Gold(turn *unified.Turn, task unified.Task, answers ...string) {
	turn.Tasks = []unified.Task{task}
	turn.Answers = answers
	turn.AnswerKind = AnswerKind(answers)
}

// AnswerKind returns the kind of a gold answer whose source states none: several parts are alternatives.
func AnswerKind(answers []string) unified.AnswerKind {
	if len(answers) > 1 {
		return unified.AnswerAny
	}
	return unified.AnswerOne
}

// Finish sets the fields that a record needs beside its dialog.
func Finish(r *unified.Record, locale string, domains ...string) {
	r.Turn = TurnKind(r.Dialog)
	r.Locale = locale
	r.Domain = append([]string{}, domains...) // never nil, since the field is required
}

// TurnKind returns the value of a record's Turn: "multi" if the dialog has several replies, and otherwise "single".
func TurnKind(turns []unified.Turn) string {
	hasReply := false
	for i := range turns {
		if !turns[i].IsReply() {
			continue
		}
		if hasReply {
			return "multi"
		}
		hasReply = true
	}
	return "single"
}
