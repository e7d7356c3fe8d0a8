package dialogzoo

import (
	"slices"

	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/unified"
)

func hasTasks(r *unified.Record) bool {
	return r.Tasks != nil || slices.ContainsFunc(r.Dialog, func(turn unified.Turn) bool { return turn.Tasks != nil })
}

// assignTasks sets the record's tasks from its annotations, or only the given one. It reports whether
// it set any.
func assignTasks(r *unified.Record, only unified.Task) bool {
	filter := func(tasks []unified.Task) (kept []unified.Task) {
		for _, task := range tasks {
			if only == "" || task == only {
				kept = append(kept, task)
			}
		}
		return kept
	}
	r.Tasks = filter(recordTasks(r))
	for i := range r.Dialog {
		r.Dialog[i].Tasks = filter(turnTasks(r, i))
	}
	// A span or a query says more about where the example is than the roles do.
	if slices.Contains(dialog.ReplyTasks(), only) && (only == unified.TaskDCRG || !hasTasks(r)) {
		for _, i := range replies(r, only) {
			r.Dialog[i].Tasks = adapterkit.Task(only)
		}
	}
	return hasTasks(r)
}

func recordTasks(r *unified.Record) (tasks []unified.Task) {
	if len(r.RoleRelations) > 0 || len(r.InstanceRelations) > 0 {
		tasks = append(tasks, unified.TaskRRR)
	}
	if filled(r.Summary) {
		tasks = append(tasks, unified.TaskDS)
	}
	return tasks
}

// unrewarded reports whether a turn is a learner's answer that is judged and not found right.
func unrewarded(r *unified.Record, i int) bool {
	turn := &r.Dialog[i]
	judged := turn.Reward != nil || i+1 < len(r.Dialog) && r.Dialog[i+1].Has(unified.Teacher)
	return judged && turn.Answers == nil && !adapterkit.IsRewarded(r.Dialog[i:])
}

func filled(text *string) bool { return text != nil && *text != "" }

// turnTasks is the table from annotation to family. Nothing marks MCQA, NLI, DT or CC.
func turnTasks(r *unified.Record, i int) (tasks []unified.Task) {
	t := &r.Dialog[i]
	grounded := t.Start != nil || len(t.SupportingTurns) > 0
	for _, row := range []struct {
		task   unified.Task
		marked bool
	}{
		{unified.TaskID, len(t.ActiveIntents) > 0},
		{unified.TaskMRC, i > 0 && grounded},
		{unified.TaskER, len(t.Emotions) > 0},
		{unified.TaskQCR, filled(t.Rewritten)},
		{unified.TaskCI, len(t.Characters) > 0},
		{unified.TaskSF, t.SlotsToFill != nil && len(t.SlotsToFill.SlotValueTable) > 0},
		{unified.TaskABSA, len(t.Aspects) > 0},
		{unified.TaskT2S, filled(t.SQL)},
		{unified.TaskSP, dialog.HasParse(t)},
		{unified.TaskQA, i > 0 && !grounded && t.Answers != nil},
		{unified.TaskFB, i > 0 && t.Has(unified.Teacher)},
	} {
		if row.marked {
			tasks = append(tasks, row.task)
		}
	}
	if tasks == nil && i > 0 && t.IsReply() && t.Utterance != "" && !unrewarded(r, i) {
		tasks = append(tasks, unified.TaskDCRG)
	}
	if len(t.BeliefState) > 0 {
		tasks = append(tasks, unified.TaskDST)
	}
	return tasks
}

// replies returns the turns that --as-task makes examples of. Where no role marks a reply, in a
// conversation each turn after the first is one, and in any other family the last.
func replies(r *unified.Record, task unified.Task) (indices []int) {
	marked := slices.ContainsFunc(r.Dialog, func(turn unified.Turn) bool { return turn.IsReply() })
	conversation := task == unified.TaskDCRG || task == unified.TaskCC
	for i := range r.Dialog {
		prompted := i > 0 || r.Knowledge != nil
		if prompted && !unrewarded(r, i) && (r.Dialog[i].IsReply() || !marked && (conversation || i == len(r.Dialog)-1)) {
			indices = append(indices, i)
		}
	}
	return indices
}
