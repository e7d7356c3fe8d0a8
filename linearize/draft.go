package linearize

import (
	"fmt"
	"strings"

	"github.com/babizoo/babizoo/unified"
)

// draft is an example in the making. Its lines only point into the record, so that each prompt is
// copied together once.
type draft struct {
	record *unified.Record
	index  int // of the turn; the dialog's length for an example of the whole record

	lines      []line
	completion string
	isReply    bool // the completion is the turn's utterance
}

// line is "label: text", or either alone.
type line struct{ label, text string }

func (d *draft) turn() *unified.Turn { return &d.record.Dialog[d.index] }

func (d *draft) add(label, text string) { d.lines = append(d.lines, line{label, text}) }

func speaker(turn *unified.Turn) string { return strings.Join(turn.Roles, ", ") }

// addTurns adds the turns from one index up to another, with their roles.
func (d *draft) addTurns(from, to int) {
	for i := max(from, 0); i < to; i++ {
		d.add(speaker(&d.record.Dialog[i]), d.record.Dialog[i].Utterance)
	}
}

func (d *draft) addKnowledge() {
	switch k := d.record.Knowledge; {
	case k == nil || k.Type == "sql": // that type holds the queries and results of all turns, later ones too
	case k.Text != nil:
		if *k.Text != "" {
			d.add("", *k.Text)
		}
	case k.Graph != nil:
		for _, fact := range k.Graph {
			d.add("", fact.Source+" | "+fact.Relation+" | "+fact.Target)
		}
	default:
		d.add(k.Type, string(k.JSON))
	}
}

// reply ends the prompt with a cue, and makes the turn's utterance the completion.
func (d *draft) reply(cue string) (missing string) {
	d.add(cue, "")
	d.completion, d.isReply = d.turn().Utterance, true
	return ""
}

// label ends the prompt with a cue, and makes a list of labels the completion.
func (d *draft) label(cue string, labels ...string) (missing string) {
	d.add(cue, "")
	if d.completion = strings.Join(labels, "; "); d.completion == "" {
		d.completion = "none"
	}
	return ""
}

func (d *draft) example(f family, task unified.Task, index int) (Example, error) {
	d.index, d.lines, d.isReply = index, d.lines[:0], false
	r := d.record
	e := Example{RecordID: r.ID, Dataset: r.Dataset, Subset: r.Subset, Split: r.Split, Task: task}
	path, missing := "tasks", ""
	if whole := index == len(r.Dialog); whole != (task == unified.TaskDS || task == unified.TaskRRR) {
		missing = "another place: DS and RRR belong to a record, the other families to a turn"
	} else {
		missing = f.compose(d)
	}
	if missing != "" {
		if index < len(r.Dialog) {
			path = fmt.Sprintf("dialog[%d].tasks", index)
		}
		return e, &unified.Finding{Path: path, Severity: unified.Error, Rule: "task", Message: fmt.Sprintf("%s needs %s", task, missing)}
	}
	e.Prompt, e.Completion = d.prompt(task, f.instruction), d.completion
	if index < len(r.Dialog) {
		e.TurnIndex = new(index)
	}
	if d.isReply {
		e.Answers, e.AnswerKind, e.Candidates = d.turn().Answers, d.turn().AnswerKind, d.turn().Candidates
	}
	return e, nil
}

func (d *draft) prompt(task unified.Task, instruction string) string {
	size := len("[] \n") + len(task) + len(instruction)
	for _, l := range d.lines {
		size += len(l.label) + len(": \n") + len(l.text)
	}
	var text strings.Builder
	text.Grow(size)
	for _, piece := range [...]string{"[", string(task), "] ", instruction, "\n"} {
		text.WriteString(piece)
	}
	for _, l := range d.lines {
		if l.label != "" {
			text.WriteString(l.label)
			text.WriteByte(':')
			if l.text != "" {
				text.WriteByte(' ')
			}
		}
		text.WriteString(l.text)
		text.WriteByte('\n')
	}
	return text.String()
}
