package dialogzoo

import (
	"slices"

	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/unified"
)

// hasTasks reports whether the record or any of its turns has a list of tasks, even an empty one.
func hasTasks(record *unified.Record) bool {
	if record.Tasks != nil {
		return true
	}
	for i := range record.Dialog {
		if record.Dialog[i].Tasks != nil {
			return true
		}
	}
	return false
}

// inferTasks sets the tasks of a record and its turns from their annotations. If the user chose a family, it sets
// only that one.
func inferTasks(record *unified.Record, chosen unified.Task) {
	record.Tasks = keepChosen(recordTasks(record), chosen)
	for i := range record.Dialog {
		record.Dialog[i].Tasks = keepChosen(turnTasks(record.Dialog, i), chosen)
	}

	if chosen == "" || !slices.Contains(adapterkit.ReplyTasks(), chosen) {
		return
	}
	// The chosen family needs no annotation, so the roles can say where its examples are. But a span or a query says
	// that better, in every family except DCRG, of which each reply is an example.
	if chosen == unified.TaskDCRG || !hasTasks(record) {
		markReplies(record, chosen)
	}
}

// keepChosen returns the tasks without any but the chosen one, or all of them if none is chosen.
func keepChosen(tasks []unified.Task, chosen unified.Task) []unified.Task {
	if chosen == "" {
		return tasks
	}
	if slices.Contains(tasks, chosen) {
		return []unified.Task{chosen}
	}
	return nil
}

// recordTasks returns the families of which the record as a whole is an example.
func recordTasks(record *unified.Record) []unified.Task {
	var tasks []unified.Task
	if len(record.RoleRelations) > 0 || len(record.InstanceRelations) > 0 {
		tasks = append(tasks, unified.TaskRRR)
	}
	if hasText(record.Summary) {
		tasks = append(tasks, unified.TaskDS)
	}
	return tasks
}

// turnTasks returns the families of which turn i is an example. No annotation marks MCQA, NLI, DT or CC.
func turnTasks(turns []unified.Turn, i int) []unified.Task {
	turn := &turns[i]
	hasPrompt := i > 0
	isGrounded := turn.Start != nil || len(turn.SupportingTurns) > 0

	var tasks []unified.Task
	addIf := func(task unified.Task, isMarked bool) {
		if isMarked {
			tasks = append(tasks, task)
		}
	}
	addIf(unified.TaskID, len(turn.ActiveIntents) > 0)
	addIf(unified.TaskMRC, hasPrompt && isGrounded)
	addIf(unified.TaskER, len(turn.Emotions) > 0)
	addIf(unified.TaskQCR, hasText(turn.Rewritten))
	addIf(unified.TaskCI, len(turn.Characters) > 0)
	addIf(unified.TaskSF, turn.SlotsToFill != nil && len(turn.SlotsToFill.SlotValueTable) > 0)
	addIf(unified.TaskABSA, len(turn.Aspects) > 0)
	addIf(unified.TaskT2S, hasText(turn.SQL))
	addIf(unified.TaskSP, dialog.HasParse(turn))
	addIf(unified.TaskQA, hasPrompt && !isGrounded && turn.Answers != nil)
	addIf(unified.TaskFB, hasPrompt && turn.Has(unified.Teacher))

	// A reply that is none of the above is an example of response generation. It may have a belief state as well.
	isGoldReply := turn.IsReply() && turn.Utterance != "" && !isUnrewarded(turns[i:])
	addIf(unified.TaskDCRG, len(tasks) == 0 && hasPrompt && isGoldReply)
	addIf(unified.TaskDST, len(turn.BeliefState) > 0)
	return tasks
}

// markReplies makes each reply an example of the task. If no role marks a reply, then in a conversation every turn
// counts as one, and in any other family the last turn does.
func markReplies(record *unified.Record, task unified.Task) {
	turns := record.Dialog
	rolesMarkReplies := slices.ContainsFunc(turns, func(turn unified.Turn) bool { return turn.IsReply() })
	isConversation := task == unified.TaskDCRG || task == unified.TaskCC

	for i := range turns {
		isReply := turns[i].IsReply()
		if !rolesMarkReplies {
			isReply = isConversation || i == len(turns)-1
		}
		hasPrompt := i > 0 || record.Knowledge != nil
		if isReply && hasPrompt && !isUnrewarded(turns[i:]) {
			turns[i].Tasks = []unified.Task{task}
		}
	}
}

// isUnrewarded reports whether turns[0] is a learner's answer that was graded, and was not found right.
func isUnrewarded(turns []unified.Turn) bool {
	hasFeedback := len(turns) > 1 && turns[1].Has(unified.Teacher)
	isGraded := turns[0].Reward != nil || hasFeedback
	return isGraded && turns[0].Answers == nil && !adapterkit.IsRewarded(turns)
}

func hasText(text *string) bool {
	return text != nil && *text != ""
}
