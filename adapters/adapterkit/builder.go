package adapterkit

import (
	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/unified"
)

// Builder adds turns to one record. Make one for each record with NewBuilder, and call Finish after the last turn.
// Any field that it has no method for is set on the turn or the record directly.
//
// A Builder copies the lists that it is given, and every list that it stores belongs to one field of one record.
// Changing such a list, or appending to it, changes nothing else.
type Builder struct {
	record  *unified.Record
	strings slab[string]
	tasks   slab[unified.Task]
}

// NewBuilder returns a Builder that appends to the record's dialog.
func NewBuilder(record *unified.Record) *Builder {
	// One allocation covers the most common record: two roles, an answer, a domain and a task.
	first := new(struct {
		strings [4]string
		tasks   [1]unified.Task
	})
	return &Builder{record: record, strings: first.strings[:0], tasks: first.tasks[:0]}
}

// Add appends a turn and returns it. lineID is the ID of the turn's source line, or 0 in a format that has none.
// The pointer is valid until the next call of Add, which may move the dialog.
func (b *Builder) Add(role, utterance string, lineID int) *unified.Turn {
	// A Turn is large, so it is filled in place and not copied.
	b.record.Dialog = append(b.record.Dialog, unified.Turn{})
	turn := &b.record.Dialog[len(b.record.Dialog)-1]
	turn.Roles = b.strings.clone(role)
	turn.Utterance = utterance
	turn.LineID = lineID
	return turn
}

// SetTasks makes the turn an example of the given task families, and of no others.
func (b *Builder) SetTasks(turn *unified.Turn, tasks ...unified.Task) {
	turn.Tasks = b.tasks.clone(tasks...)
}

// SetAnswers makes the turn an example of a task family, with one or more gold answers. Several answers are
// alternatives, of the kind unified.AnswerAny. For a set or a sequence, change the turn's AnswerKind afterwards.
func (b *Builder) SetAnswers(turn *unified.Turn, task unified.Task, answers ...string) {
	b.SetTasks(turn, task)
	turn.Answers = b.strings.clone(answers...)
	turn.AnswerKind = dialog.AnswerKind(answers)
}

// Finish sets the fields that a record needs beside its dialog: its locale (such as "en", or "und" if it is not
// known), its domains, and whether it has a single reply or several.
func (b *Builder) Finish(locale string, domains ...string) {
	b.record.Locale = locale
	b.record.Domain = b.strings.clone(domains...)
	b.record.Turn = dialog.TurnKind(b.record.Dialog)
}

// slab is an array from which short lists are cut, to save an allocation for each turn. Its length is the part that
// is taken. BenchmarkAdapters in package builtin measures the effect.
type slab[T any] []T

// The bounds on the size of a slab's next array, in items.
const (
	minSlabItems = 8
	maxSlabItems = 256
)

// clone returns a copy of the items. The copy has no spare capacity, so appending to it cannot reach the next list.
func (s *slab[T]) clone(items ...T) []T {
	if len(*s)+len(items) > cap(*s) {
		size := min(max(2*cap(*s), minSlabItems), maxSlabItems)
		*s = make([]T, 0, max(size, len(items)))
	}

	start := len(*s)
	for _, item := range items { // faster than one append for the usual single item
		*s = append(*s, item)
	}
	return (*s)[start:len(*s):len(*s)]
}
