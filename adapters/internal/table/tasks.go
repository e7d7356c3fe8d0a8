package table

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/rawjson"
	"github.com/babizoo/babizoo/unified"
)

// This file makes examples of a table's replies and annotations.

// checkTask returns a usage error if the user has chosen a family that the table has no column for.
func (f *file) checkTask() error {
	var possible []unified.Task
	if f.columns[replyField] != "" || f.columns[roleField] != "" {
		possible = adapterkit.ReplyTasks()
	}
	for column, task := range [fieldCount]unified.Task{
		intentField:    unified.TaskID,
		emotionField:   unified.TaskER,
		sqlField:       unified.TaskT2S,
		rewrittenField: unified.TaskQCR,
		summaryField:   unified.TaskDS,
	} {
		if task != "" && f.columns[column] != "" {
			possible = append(possible, task)
		}
	}

	if chosen := f.match.Settings.Task; chosen != "" && !slices.Contains(possible, chosen) {
		return adapterkit.Usagef("the table %s has no column for the task %s; it can be read as %v",
			path.Base(f.path), chosen, possible)
	}
	return nil
}

// wants reports whether the user has chosen a family, or none.
func (f *file) wants(task unified.Task) bool {
	return f.match.Settings.Task == "" || f.match.Settings.Task == task
}

func (r *row) hasAnnotation() bool {
	return r.cells[intentField]+r.cells[emotionField]+r.cells[sqlField]+r.cells[rewrittenField] != ""
}

// annotate gives a turn the annotations of its row.
func (d *draft) annotate(turn *unified.Turn, r *row) {
	addTask := func(task unified.Task) {
		if d.wants(task) && hasWords(turn.Utterance) {
			turn.Tasks = append(turn.Tasks, task)
		}
	}
	if intent := r.cells[intentField]; intent != "" {
		turn.ActiveIntents = []string{intent}
		addTask(unified.TaskID)
	}
	if emotion := r.cells[emotionField]; emotion != "" {
		turn.Emotions = []unified.Emotion{{Emotion: &emotion}}
		addTask(unified.TaskER)
	}
	if rewritten := r.cells[rewrittenField]; rewritten != "" {
		turn.Rewritten = &rewritten
		addTask(unified.TaskQCR)
	}
	if sql := r.cells[sqlField]; sql != "" {
		turn.SQL = &sql
		addTask(unified.TaskT2S)
	}
}

// markReply makes the latest turn an example, unless it replies to nothing.
func (d *draft) markReply(turn *unified.Turn, r *row) {
	turn.Candidates = d.candidatesOf(r)
	if turn.Candidates != nil && !slices.Contains(turn.Candidates, turn.Utterance) {
		d.fail(r.Line, "answer-not-candidate", "the reply %.60q is not among the candidates %s",
			turn.Utterance, showNames(turn.Candidates))
	}

	task := d.replyTask(turn)
	hasPrompt := len(d.record.Dialog) > 1 || d.record.Knowledge != nil
	switch {
	case !hasPrompt || !slices.Contains(adapterkit.ReplyTasks(), task):
	case task == unified.TaskDCRG || task == unified.TaskCC:
		d.builder.SetTasks(turn, task)
	default:
		d.builder.SetAnswers(turn, task, turn.Utterance)
	}
}

func (d *draft) replyTask(turn *unified.Turn) unified.Task {
	switch {
	case d.match.Settings.Task != "":
		return d.match.Settings.Task
	case turn.Candidates != nil:
		return unified.TaskMCQA
	case d.record.Knowledge != nil && d.columns[replyField] != "":
		return unified.TaskMRC
	case sameName(d.columns[replyField], "answer"):
		return unified.TaskQA
	}
	return unified.TaskDCRG
}

// candidatesOf reads a cell that is a JSON list, or has its items joined by "|". It returns nil if there are none.
func (d *draft) candidatesOf(r *row) []string {
	cell := r.cells[candidatesField]
	var candidates []string
	if !json.Valid([]byte(cell)) || !strings.HasPrefix(cell, "[") {
		for candidate := range strings.SplitSeq(cell, "|") {
			if hasWords(candidate) {
				candidates = append(candidates, strings.TrimSpace(candidate))
			}
		}
		return candidates
	}

	items, _ := rawjson.Items(json.RawMessage(cell))
	for _, item := range items {
		candidate, isFlat := cellText(item)
		if !isFlat {
			d.fail(r.Line, "fields", "each of %q must be a text or a number, and one is %.40s",
				d.columns[candidatesField], item)
		}
		candidates = append(candidates, candidate)
	}
	return candidates
}
