// Package linearize turns records into training examples: a prompt and its completion for each task
// that a turn or a record says it is an example of.
package linearize

import (
	"iter"
	"slices"
	"strconv"

	"github.com/babizoo/babizoo/internal/fault"
	"github.com/babizoo/babizoo/unified"
)

// maxRecordBytes bounds all the prompts of one record, which grow with the square of its length.
const maxRecordBytes = 256 << 20

// Example is a row of the format seq. The example schema describes each field.
type Example struct {
	ID       string `json:"id" shape:"plain"`
	RecordID string `json:"record_id"`
	// TurnIndex is nil for an example of the whole record.
	TurnIndex  *int               `json:"turn_index,omitzero"`
	Dataset    string             `json:"dataset"`
	Subset     string             `json:"subset"`
	Split      string             `json:"split"`
	Task       unified.Task       `json:"task"`
	Prompt     string             `json:"prompt" shape:"plain"`
	Completion string             `json:"completion"`
	Answers    []string           `json:"answers,omitzero"`
	AnswerKind unified.AnswerKind `json:"answer_kind,omitzero"`
	Candidates []string           `json:"candidates,omitzero"`
}

// Options says which examples to make. The zero value makes all.
type Options struct {
	Tasks []unified.Task
}

// Linearizer makes examples. It may be used from several goroutines.
type Linearizer struct {
	families map[unified.Task]family
}

// New returns a Linearizer, or an error if a task is not a known family.
func New(o Options) (*Linearizer, error) {
	all := families()
	if len(o.Tasks) == 0 {
		return &Linearizer{all}, nil
	}
	chosen := map[unified.Task]family{}
	for _, task := range o.Tasks {
		if !slices.Contains(unified.Tasks(), task) {
			return nil, fault.Usagef("there is no task family %q; there are %v", task, unified.Tasks())
		}
		chosen[task] = all[task]
	}
	return &Linearizer{chosen}, nil
}

// Examples yields the examples of the record's turns in order, and then those of the whole record. They
// share their lists with the record. If a task's annotation is missing, the sequence ends with a
// *unified.Finding.
func (l *Linearizer) Examples(r *unified.Record) iter.Seq2[Example, error] {
	return func(yield func(Example, error) bool) {
		d := draft{record: r, lines: make([]line, 0, len(r.Dialog)+4)}
		counts, size := map[unified.Task]int{}, 0
		for i := range len(r.Dialog) + 1 {
			tasks := r.Tasks
			if i < len(r.Dialog) {
				tasks = r.Dialog[i].Tasks
			}
			for _, task := range tasks {
				f, wanted := l.families[task]
				if !wanted {
					continue
				}
				example, err := d.example(f, task, i)
				if size += len(example.Prompt); size > maxRecordBytes {
					err = unified.Errorf(0, "limit", "the record's examples together are longer than the limit of %d MiB", maxRecordBytes>>20)
				}
				if err != nil {
					yield(Example{}, err)
					return
				}
				example.ID = r.ID + "/" + string(task) + "/" + strconv.Itoa(counts[task])
				counts[task]++
				if !yield(example, nil) {
					return
				}
			}
		}
	}
}
