// Package linearize turns records into training examples: a prompt and its completion, or a chat, for
// each task that a turn or a record says it is an example of.
package linearize

import (
	"iter"
	"strconv"
	"sync"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/tokens"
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

// Options says which examples to make, and how. The zero value makes all, whole and in our wording.
type Options struct {
	Tasks []unified.Task
	// Template is the text of a Go text/template that replaces the wording of some families or all.
	Template string
	// MaxTokens, unless 0, is the most tokens for a prompt and its completion together. The oldest
	// context is dropped to meet it, and an example that cannot meet it is left out.
	MaxTokens int
	// Tokenizer is "words", the default, "cl100k_base" or "o200k_base".
	Tokenizer string
	// PromptCompletion makes Chats fill Prompt and Completion in place of Messages.
	PromptCompletion bool
}

// Linearizer makes examples. It may be used from several goroutines.
type Linearizer struct {
	options  Options
	families map[unified.Task]family
	counter  *tokens.Counter
	tally    *Tally
}

// New returns a Linearizer, or an error that says what is wrong with the options.
func New(o Options) (l *Linearizer, err error) {
	if o.MaxTokens < 0 || o.MaxTokens == 0 && o.Tokenizer != "" {
		return nil, fault.Usagef("--max-tokens must be above 0, and --tokenizer goes with it")
	}
	l = &Linearizer{options: o, families: families()}
	if l.counter, err = tokens.New(o.Tokenizer); err != nil {
		return nil, err
	}
	if err := reword(l.families, o.Template); err != nil {
		return nil, err
	}
	if len(o.Tasks) > 0 {
		all := l.families
		l.families = map[unified.Task]family{}
		for _, task := range o.Tasks {
			if l.families[task] = all[task]; all[task].compose == nil {
				return nil, fault.Usagef("there is no task family %q; there are %v", task, unified.Tasks())
			}
		}
	}
	return l, nil
}

// Tally counts what MaxTokens did.
type Tally struct {
	// Shortened counts the examples that lost context; LostSupport, those of them that lost a supporting fact.
	Shortened   int64
	LostSupport int64
	// Unfit counts the examples that were left out.
	Unfit int64
}

// WithTally returns a Linearizer like l that counts in t, and so is for one goroutine.
func (l *Linearizer) WithTally(t *Tally) *Linearizer {
	counting := *l
	counting.tally = t
	return &counting
}

// Examples yields the examples of the record's turns in order, and then those of the whole record. They
// share their lists with the record. If a task's annotation is missing, the sequence ends with a
// *unified.Finding.
func (l *Linearizer) Examples(r *unified.Record) iter.Seq2[Example, error] {
	return rows(l, r, (*draft).sequence, func(e Example, messages []Message) Example {
		e.Prompt = messages[0].Content
		return e
	})
}

var drafts = sync.Pool{New: func() any { return new(draft) }}

// renderer turns some of a draft's lines into the texts of a row. The last is the completion.
type renderer func(d *draft, lines []line) ([]Message, error)

func rows[T any](l *Linearizer, r *unified.Record, render renderer, finish func(Example, []Message) T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		d := drafts.Get().(*draft)
		defer drafts.Put(d)
		d.record = r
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
				var messages []Message
				err := d.compose(f, task, i)
				if err == nil {
					messages, err = l.fit(d, render)
				}
				if size += length(messages); size > maxRecordBytes {
					err = unified.Errorf(0, "limit", "the record's examples together are longer than the limit of %d MiB; "+
						"convert it, and then linearize with --max-tokens", maxRecordBytes>>20)
				}
				if err != nil {
					yield(*new(T), err)
					return
				}
				n := counts[task] // an example that is left out keeps its number
				counts[task]++
				if messages != nil && !yield(finish(d.example(r.ID+"/"+string(task)+"/"+strconv.Itoa(n)), messages), nil) {
					return
				}
			}
		}
	}
}

func length(messages []Message) (size int) {
	for _, message := range messages {
		size += len(message.Content)
	}
	return size
}
