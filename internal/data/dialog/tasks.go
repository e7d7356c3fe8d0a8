package dialog

import (
	"fmt"

	"github.com/babizoo/babizoo/unified"
)

// CheckTasks returns a finding for the first task that the record lists without what its example needs.
func CheckTasks(r *unified.Record) error {
	for index := range r.Dialog {
		for _, task := range r.Dialog[index].Tasks {
			if err := CheckTask(r, index, task); err != nil {
				return err
			}
		}
	}
	for _, task := range r.Tasks {
		if err := CheckTask(r, len(r.Dialog), task); err != nil {
			return err
		}
	}
	return nil
}

// CheckTask is CheckTasks for one task of the turn at an index. The length of the dialog stands for the whole record.
func CheckTask(r *unified.Record, index int, task unified.Task) error {
	isOfWholeRecord := index == len(r.Dialog)
	isRecordTask := task == unified.TaskDS || task == unified.TaskRRR

	var missing string
	switch {
	case isRecordTask != isOfWholeRecord:
		missing = "another place: DS and RRR belong to a record, the other families to a turn"
	case isOfWholeRecord:
		missing = missingInRecord(r, task)
	default:
		missing = missingInTurn(&r.Dialog[index], task)
	}
	if missing == "" {
		return nil
	}

	finding := unified.Errorf(0, "task", "%s needs %s", task, missing)
	finding.Path = "tasks"
	if !isOfWholeRecord {
		finding.Path = fmt.Sprintf("dialog[%d].tasks", index)
	}
	return finding
}

func missingInRecord(r *unified.Record, task unified.Task) string {
	switch {
	case task == unified.TaskDS && r.Summary == nil:
		return "summary"
	case task == unified.TaskRRR && r.RoleRelations == nil && r.InstanceRelations == nil:
		return "role_relations or instance_relations"
	}
	return ""
}

func missingInTurn(turn *unified.Turn, task unified.Task) string {
	switch {
	case task == unified.TaskDST && turn.BeliefState == nil:
		return "belief_state"
	case task == unified.TaskSF && turn.SlotsToFill == nil:
		return "slots_to_fill"
	case task == unified.TaskID && turn.ActiveIntents == nil:
		return "active_intents"
	case task == unified.TaskER && turn.Emotions == nil:
		return "emotions"
	case task == unified.TaskQCR && turn.Rewritten == nil:
		return "rewritten"
	case task == unified.TaskT2S && turn.SQL == nil:
		return "sql"
	case task == unified.TaskCI && turn.Characters == nil:
		return "characters"
	case task == unified.TaskABSA && turn.Aspects == nil:
		return "aspects"
	}
	return ""
}

// MaxExampleBytes limits all the examples that are written of one record. Each repeats the turns before it, so their
// size grows with the square of the record's length.
const MaxExampleBytes = 256 << 20

// ExamplesTooLong returns the finding for a record that passes MaxExampleBytes.
func ExamplesTooLong() error {
	return unified.Errorf(0, "limit", "the record's examples together are longer than the limit of %d MiB; "+
		"convert takes such a record, and the formats seq and chat can shorten its examples, "+
		"by --max-tokens of linearize or max_tokens of mix", MaxExampleBytes>>20)
}
