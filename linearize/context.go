package linearize

import (
	"slices"

	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/unified"
)

// This file adds a record's earlier turns to a draft. Where not all of them are needed it adds only the latest, so that
// an example of a long dialog takes no more time than one of a short dialog.

// window says how many of the latest turns a draft gets. The zero value gives it all.
type window struct {
	turns int
	// isForDigest leaves out even the turns that the answer rests on.
	isForDigest bool
}

// gap describes the turns that lie before a draft's window.
type gap struct {
	// turns is their number, and position where among the draft's lines they would be.
	turns, position int
	// isOfStatements says that only the narrator's turns count.
	isOfStatements bool
}

// minWindow is the least window under a budget. A prompt can have more lines than tokens, if they are blank or a
// template omits them.
const minWindow = 1024

// windowFor returns the window for a token budget, which may be 0 for none. The search for what fits tries up to twice
// as many lines as do fit.
func windowFor(maxTokens int) window {
	const maxUseful = 1 << 24 // far more than the turns of any record
	if maxTokens == 0 || maxTokens > maxUseful {
		return window{}
	}
	return window{turns: max(minWindow, 2*maxTokens+2)}
}

// outline is what the questions of a record need to know of its turns. It is made once for each record.
type outline struct {
	isMade bool
	// statements has the indices of the narrator's turns.
	statements []int
	// repliesWithResults has the indices of the replies that note what a call has returned.
	repliesWithResults []int
	// turnsWithResults has those, and the turns that are a call's results themselves.
	turnsWithResults []int
	// lessonStart is the index of the first turn which shows that the dialog is a lesson, or else the dialog's length.
	lessonStart int

	// The rest is filled in when it is needed. resultNames are those of the turn with the index namedTurn.
	namedTurn   int
	resultNames []string
	turnsByWord map[string][]int
}

func (d *draft) outline() *outline {
	o := &d.recordOutline
	if o.isMade {
		return o
	}

	turns := d.record.Dialog
	*o = outline{isMade: true, statements: o.statements[:0], lessonStart: len(turns), namedTurn: -1}
	for i := range turns {
		if turns[i].Has(unified.Narrator) {
			o.statements = append(o.statements, i)
		}
		if turns[i].QueryingResult != nil {
			o.turnsWithResults = append(o.turnsWithResults, i)
		}
		if turns[i].QueryingResult != nil && turns[i].IsReply() {
			o.repliesWithResults = append(o.repliesWithResults, i)
		}
		if i < o.lessonStart && dialog.Taught(turns[i:i+1]) {
			o.lessonStart = i
		}
	}
	return o
}

// addHistory adds the turns before the given index, each labelled with its speaker.
func (d *draft) addHistory(end int) {
	d.gap = gap{turns: d.window.start(end - d.firstTurn), position: len(d.lines)}
	start := d.firstTurn + d.gap.turns
	for _, i := range d.evidenceBefore(start) {
		d.addTurns(i, i+1)
	}
	d.addTurns(start, end)
}

// addStatements adds the narrator's turns before the given index, and reports whether there were any.
func (d *draft) addStatements(end int) bool {
	all := d.outline().statements
	count, _ := slices.BinarySearch(all, end)
	start := d.window.start(count)
	d.gap = gap{turns: start, position: len(d.lines), isOfStatements: true}
	if start > 0 {
		for _, i := range d.evidenceBefore(all[start]) {
			if d.record.Dialog[i].Has(unified.Narrator) {
				d.addTurn("", i)
			}
		}
	}
	for _, i := range all[start:count] {
		d.addTurn("", i)
	}
	return count > 0
}

// start returns how many of a number of turns lie before the window.
func (w window) start(turns int) int {
	if w.turns == 0 {
		return 0
	}
	return max(turns-w.turns, 0)
}

// lineInGap returns the line that the gap's nth turn would have.
func (d *draft) lineInGap(n int) line {
	if d.gap.isOfStatements {
		return d.turnLine("", d.outline().statements[n])
	}
	i := d.firstTurn + n
	return d.turnLine(speaker(&d.record.Dialog[i]), i)
}

// evidenceBefore returns the turns before an index that the completion rests on, in order. A budget keeps those however
// old they are.
func (d *draft) evidenceBefore(end int) []int {
	if end == d.firstTurn || d.isOfWholeRecord() || d.window.isForDigest {
		return nil
	}
	turns := slices.Concat(evidenceTurns(d.turn()), d.mentionsBefore(end))
	slices.Sort(turns)
	return slices.DeleteFunc(slices.Compact(turns), func(i int) bool { return i < d.firstTurn || i >= end })
}

// evidenceTurns returns a new, sorted list of the turns that a reply rests on.
func evidenceTurns(reply *unified.Turn) []int {
	turns := slices.Clone(reply.SupportingTurns)
	if reply.DialogTurn != nil {
		turns = append(turns, *reply.DialogTurn)
	}
	slices.Sort(turns)
	return slices.Compact(turns)
}
