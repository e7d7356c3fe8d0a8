package linearize

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// trimmer chooses which lines of a draft's context to keep. It drops the oldest first, except that the lines which
// the answer rests on go last.
type trimmer struct {
	// context is split at every newline, so that a long passage or the results of a call can be dropped bit by bit.
	context  []line
	supports []int // the indices in context of the lines that the answer rests on, in ascending order
	focus    []line
	kept     []line // the memory behind the result of keep
}

func newTrimmer(d *draft) *trimmer {
	context, focus := d.splitFocus(d.lines)
	t := &trimmer{context: make([]line, 0, len(context)), focus: focus}
	answer := evidenceOf(d)
	for _, whole := range context {
		start := 0 // of the next text within the whole line, in characters
		for text := range strings.SplitSeq(whole.text, "\n") {
			_, supports := slices.BinarySearch(answer.turns, whole.turn)
			if whole.turn == knowledgeLine && start < answer.spanEnd {
				end := start + utf8.RuneCountInString(text) + len("\n")
				supports = answer.spanStart < end
				start = end
			}
			if supports {
				t.supports = append(t.supports, len(t.context))
			}
			t.context = append(t.context, line{label: whole.label, text: text, turn: whole.turn})
		}
	}
	return t
}

// evidence is what an answer rests on: some turns, and a span of characters in the record's knowledge.
type evidence struct {
	turns     []int // in ascending order
	spanStart int
	spanEnd   int // 0 if there is no span
}

func evidenceOf(d *draft) evidence {
	if !d.isReply {
		return evidence{}
	}
	turn := d.turn()
	found := evidence{turns: evidenceTurns(turn)}
	// With a DialogTurn, the span is in that turn, and not in the knowledge.
	if turn.DialogTurn == nil && turn.Start != nil && turn.End != nil {
		found.spanStart = *turn.Start
		found.spanEnd = *turn.End
	}
	return found
}

// keep returns n lines of the context in their own order, followed by the focus. It takes the newest supporting
// lines, and if n allows more, the newest of the others. The next call reuses the slice.
func (t *trimmer) keep(n int) []line {
	supports := t.supports[max(len(t.supports)-n, 0):]
	tail := t.tailStart(supports, n-len(supports))

	t.kept = t.kept[:0]
	for _, i := range supports {
		if i < tail {
			t.kept = append(t.kept, t.context[i])
		}
	}
	t.kept = append(t.kept, t.context[tail:]...)
	removeRepeatedLabels(t.kept)

	t.kept = append(t.kept, t.focus...)
	return t.kept
}

// tailStart returns the index from which on the context has the given number of lines beside the supporting ones.
func (t *trimmer) tailStart(supports []int, others int) int {
	start := len(t.context)
	for others > 0 {
		start--
		if _, isSupport := slices.BinarySearch(supports, start); !isSupport {
			others--
		}
	}
	return start
}

// removeRepeatedLabels leaves a label only on the first line of each turn.
func removeRepeatedLabels(lines []line) {
	for i := 1; i < len(lines); i++ {
		if lines[i].turn == lines[i-1].turn {
			lines[i].label = ""
		}
	}
}
