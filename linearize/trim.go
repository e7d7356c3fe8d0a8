package linearize

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/babizoo/babizoo/unified"
)

// trimmer chooses which lines of a draft's context to keep. It drops the oldest first, except that the lines which
// the completion rests on go last.
type trimmer struct {
	// context is split at every newline, so that a long passage or the results of a call can be dropped bit by bit.
	context []line
	focus   []line
	// supports has the indices in context of the lines that the completion rests on, the most needed first.
	supports  []int
	isSupport []bool // by the index in context
	// facts is how many of the supports the record itself gives as its answer's evidence.
	facts int
	// names are those of the completion that the context holds.
	names []string
	kept  []line // the memory behind the result of keep
}

func newTrimmer(d *draft) *trimmer {
	context, focus := d.splitFocus(d.lines)
	t := &trimmer{context: make([]line, 0, len(context)), focus: focus}
	for _, whole := range context {
		for text := range strings.SplitSeq(whole.text, "\n") {
			t.context = append(t.context, line{label: whole.label, text: text, turn: whole.turn})
		}
	}
	t.isSupport = make([]bool, len(t.context))
	t.addFacts(evidenceOf(d))
	t.addHolders(d)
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

func (t *trimmer) addSupport(i int) {
	if !t.isSupport[i] {
		t.isSupport[i] = true
		t.supports = append(t.supports, i)
	}
}

// addFacts makes supports of the lines that the evidence covers, the newest first.
func (t *trimmer) addFacts(answer evidence) {
	start := 0 // of the next line of the knowledge, in characters
	for i, l := range t.context {
		_, supports := slices.BinarySearch(answer.turns, l.turn)
		if l.turn == knowledgeLine && start < answer.spanEnd {
			start += utf8.RuneCountInString(l.text) + len("\n")
			supports = answer.spanStart < start
		}
		if supports {
			t.addSupport(i)
		}
	}
	slices.Reverse(t.supports)
	t.facts = len(t.supports)
}

// addHolders makes supports of the lines that hold what the completion names. First comes one line for each name, and
// then the other facts about them. Further spoken lines are not needed, and would crowd out the latest ones.
func (t *trimmer) addHolders(d *draft) {
	names := slices.DeleteFunc(d.names(), func(name string) bool {
		return slices.ContainsFunc(t.focus, func(l line) bool { return holds(strings.ToLower(l.text), name) })
	})
	if len(names) == 0 {
		return
	}
	texts := formatEach(t.context, func(l line) string { return strings.ToLower(l.text) })

	var facts []int
	for _, name := range names {
		best := -1
		for i, text := range texts {
			if !holds(text, name) {
				continue
			}
			// A chat drops a reply whose question is gone, so any other line is better.
			if best < 0 || !d.isAssistantLine(t.context[i]) || d.isAssistantLine(t.context[best]) {
				best = i
			}
			if !d.isSpoken(t.context[i]) {
				facts = append(facts, i)
			}
		}
		if best < 0 {
			continue
		}
		t.names = append(t.names, name)
		t.addSupport(best)
		if d.isAssistantLine(t.context[best]) {
			t.addQuestionOf(best)
		}
	}

	slices.Sort(facts)
	for _, i := range slices.Backward(facts) {
		t.addSupport(i)
	}
}

// addQuestionOf makes a support of the last line before the turn that a line belongs to.
func (t *trimmer) addQuestionOf(reply int) {
	for i := reply - 1; i >= 0; i-- {
		if t.context[i].turn != t.context[reply].turn {
			t.addSupport(i)
			return
		}
	}
}

// isSpoken reports whether a line is what one of the speakers says, and not knowledge, narration or a result.
func (d *draft) isSpoken(l line) bool {
	if !l.showsTurn() {
		return false
	}
	turn := &d.record.Dialog[l.turn]
	return !turn.Has(unified.KB) && !turn.Has(unified.Tool) && !turn.Has(unified.Narrator)
}

// keep returns n lines of the context in their own order, followed by the focus. It takes the most needed supports,
// and if n allows more, the newest of the others. The next call reuses the slice.
func (t *trimmer) keep(n int) []line {
	supports := t.supports[:min(n, len(t.supports))]
	tail := t.tailStart(n - len(supports))

	t.kept = t.kept[:0]
	for _, i := range slices.Sorted(slices.Values(supports)) {
		if i < tail {
			t.kept = append(t.kept, t.context[i])
		}
	}
	t.kept = append(t.kept, t.context[tail:]...)
	removeRepeatedLabels(t.kept)

	t.kept = append(t.kept, t.focus...)
	return t.kept
}

// tailStart returns the index from which on the context has the given number of lines beside the supports.
func (t *trimmer) tailStart(others int) int {
	start := len(t.context)
	for others > 0 {
		start--
		if !t.isSupport[start] {
			others--
		}
	}
	return start
}

// losesSupport reports whether a prompt that was rendered of n lines lacks a fact or a name. The names are looked for
// in the prompt itself, since a format may leave out a line that it was given.
func (t *trimmer) losesSupport(n int, prompt []Message) bool {
	if n < t.facts {
		return true
	}
	if len(t.names) == 0 {
		return false
	}
	contents := formatEach(prompt, func(m Message) string { return m.Content })
	text := strings.ToLower(strings.Join(contents, "\n"))
	return slices.ContainsFunc(t.names, func(name string) bool { return !holds(text, name) })
}

// removeRepeatedLabels leaves a label only on the first line of each turn.
func removeRepeatedLabels(lines []line) {
	for i := 1; i < len(lines); i++ {
		if lines[i].turn == lines[i-1].turn {
			lines[i].label = ""
		}
	}
}
