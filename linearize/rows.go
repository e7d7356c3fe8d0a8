package linearize

import (
	"iter"
	"strconv"

	"github.com/babizoo/babizoo/unified"
)

// maxRecordBytes limits all the examples of one record together. Each prompt repeats the turns before it, so their
// size grows with the square of the record's length.
const maxRecordBytes = 256 << 20

// renderFunc lays out a draft in one output format. The lines are all of the draft's, or those that a token budget
// has left. The last message of the result is the completion.
type renderFunc func(d *draft, lines []line) ([]Message, error)

// rows is the loop behind Examples and Chats. It renders each example of the record, and has newRow put the messages
// in a row.
func rows[T any](
	l *Linearizer, r *unified.Record, render renderFunc, newRow func(Example, []Message) T,
) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		err := l.eachExample(r, render, func(e Example, messages []Message) bool {
			return yield(newRow(e, messages), nil)
		})
		if err != nil {
			var noRow T
			yield(noRow, err)
		}
	}
}

// eachExample composes and renders each example of the record, and calls use with it until that returns false.
func (l *Linearizer) eachExample(r *unified.Record, render renderFunc, use func(Example, []Message) bool) error {
	d := l.drafts.Get().(*draft)
	defer l.drafts.Put(d)

	numbers := map[unified.Task]int{}
	totalBytes := 0
	for index, task := range listedTasks(r) {
		f, wanted := l.families[task]
		if !wanted {
			continue
		}
		// An example that is left out uses up its number too, so that ids do not depend on the budget.
		number := numbers[task]
		numbers[task]++

		d.reset(r, index, task, f)
		messages, err := l.composeAndRender(d, render)
		if err != nil {
			return err
		}
		if messages == nil {
			continue
		}
		totalBytes += contentBytes(messages)
		if totalBytes > maxRecordBytes {
			return recordTooLong()
		}

		id := r.ID + "/" + string(task) + "/" + strconv.Itoa(number)
		if !use(d.example(id), messages) {
			break
		}
	}
	return nil
}

// listedTasks yields each task of each turn with the turn's index, and then each task of the whole record with the
// length of the dialog.
func listedTasks(r *unified.Record) iter.Seq2[int, unified.Task] {
	return func(yield func(int, unified.Task) bool) {
		for index := range len(r.Dialog) + 1 {
			tasks := r.Tasks
			if index < len(r.Dialog) {
				tasks = r.Dialog[index].Tasks
			}
			for _, task := range tasks {
				if !yield(index, task) {
					return
				}
			}
		}
	}
}

// composeAndRender returns the messages of the draft's example, or nil if it cannot meet the token budget.
func (l *Linearizer) composeAndRender(d *draft, render renderFunc) ([]Message, error) {
	if err := d.compose(); err != nil {
		return nil, err
	}
	if l.options.MaxTokens == 0 {
		return render(d, d.lines)
	}
	b := budget{maxTokens: l.options.MaxTokens, counter: l.counter, render: render, tally: l.tally}
	return b.fit(d)
}

func contentBytes(messages []Message) int {
	size := 0
	for _, message := range messages {
		size += len(message.Content)
	}
	return size
}

func recordTooLong() error {
	return unified.Errorf(0, "limit", "the record's examples together are longer than the limit of %d MiB; "+
		"convert it, and then linearize with --max-tokens", maxRecordBytes>>20)
}
