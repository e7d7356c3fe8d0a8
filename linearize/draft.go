package linearize

import (
	"fmt"
	"strings"

	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/unified"
)

// draft is an example in the making. Its lines only point into the record, so that each prompt is
// copied together once.
type draft struct {
	record *unified.Record
	task   unified.Task
	family family
	index  int // of the turn; the dialog's length for an example of the whole record

	// The lines are the context, and then the focus: the question, or the turn in hand. Only the
	// context can be dropped.
	lines      []line
	focus      int    // how many lines are the focus
	cue        string // ends the prompt
	completion string
	isReply    bool // the completion is the turn's utterance

	messages []Message // reused by sequence
}

// line is "label: text", or either alone. Its text may hold newlines.
type line struct {
	label, text string
	turn        int // the index of the turn that it shows, or one of the values below
}

const (
	noTurn        = -1
	knowledgeText = -2
)

func (l line) String() string {
	var text strings.Builder
	l.writeTo(&text)
	return text.String()
}

func (l line) writeTo(text *strings.Builder) {
	if l.label != "" {
		text.WriteString(l.label)
		text.WriteByte(':')
		if l.text != "" {
			text.WriteByte(' ')
		}
	}
	text.WriteString(l.text)
}

func (d *draft) turn() *unified.Turn { return &d.record.Dialog[d.index] }

// addTurn adds a turn's utterance under a label.
func (d *draft) addTurn(label string, i int) {
	d.lines = append(d.lines, line{label, d.record.Dialog[i].Utterance, i})
}

func speaker(turn *unified.Turn) string { return strings.Join(turn.Roles, ", ") }

// addTurns adds the turns from one index up to another, with their roles.
func (d *draft) addTurns(from, to int) {
	for i := max(from, 0); i < to; i++ {
		d.addTurn(speaker(&d.record.Dialog[i]), i)
	}
}

func (d *draft) addKnowledge() {
	for _, text := range dialog.KnowledgeText(d.record) {
		d.lines = append(d.lines, line{"", text, knowledgeText})
	}
}

// reply ends the prompt with a cue, and makes the turn's utterance the completion.
func (d *draft) reply(cue string) (missing string) {
	d.cue, d.completion, d.isReply = cue, d.turn().Utterance, true
	return ""
}

// label ends the prompt with a cue, and makes a list of labels the completion.
func (d *draft) label(cue string, labels ...string) (missing string) {
	if d.cue, d.completion = cue, strings.Join(labels, "; "); d.completion == "" {
		d.completion = "none"
	}
	return ""
}

func (d *draft) compose(f family, task unified.Task, index int) error {
	d.task, d.family, d.index, d.lines, d.focus, d.isReply = task, f, index, d.lines[:0], 1, false
	whole := index == len(d.record.Dialog)
	missing := "another place: DS and RRR belong to a record, the other families to a turn"
	if whole == (task == unified.TaskDS || task == unified.TaskRRR) {
		missing = f.compose(d)
	}
	if d.focus = min(d.focus, len(d.lines)); missing == "" {
		return nil
	}
	finding := unified.Errorf(0, "task", "%s needs %s", task, missing)
	if finding.Path = "tasks"; !whole {
		finding.Path = fmt.Sprintf("dialog[%d].tasks", index)
	}
	return finding
}

// example returns the row without its prompt.
func (d *draft) example(id string) Example {
	r := d.record
	e := Example{ID: id, RecordID: r.ID, Dataset: r.Dataset, Subset: r.Subset, Split: r.Split, Task: d.task, Completion: d.completion}
	if d.index < len(r.Dialog) {
		e.TurnIndex = new(d.index)
	}
	if d.isReply {
		e.Answers, e.AnswerKind, e.Candidates = d.turn().Answers, d.turn().AnswerKind, d.turn().Candidates
	}
	return e
}

// sequence renders the format seq: the prompt, and the completion.
func (d *draft) sequence(lines []line) (_ []Message, err error) {
	var prompt string
	if d.family.template != nil {
		prompt, err = d.execute(lines)
	} else {
		prompt = d.prompt(lines)
	}
	d.messages = append(d.messages[:0], Message{Content: prompt}, Message{Content: d.completion})
	return d.messages, err
}

func (d *draft) prompt(lines []line) string {
	size := len("[] \n:\n") + len(d.task) + len(d.family.instruction) + len(d.cue)
	for _, l := range lines {
		size += len(l.label) + len(": \n") + len(l.text)
	}
	var text strings.Builder
	text.Grow(size)
	for _, piece := range [...]string{"[", string(d.task), "] ", d.family.instruction, "\n"} {
		text.WriteString(piece)
	}
	for _, l := range lines {
		l.writeTo(&text)
		text.WriteByte('\n')
	}
	text.WriteString(d.cue)
	text.WriteString(":\n")
	return text.String()
}
