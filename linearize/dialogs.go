package linearize

import (
	"slices"

	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/unified"
)

// dialogFamilies returns the families that continue a dialog, or describe it as a whole.
func dialogFamilies() map[unified.Task]family {
	return map[unified.Task]family{
		unified.TaskDCRG: {
			instruction: "Write the next reply of the dialog.",
			compose:     composeNextTurn,
		},
		unified.TaskCC: {
			instruction: "Continue the conversation.",
			compose:     composeNextTurn,
		},
		unified.TaskREC: {
			instruction: "Recommend something that the user would like.",
			compose:     composeNextTurn,
		},
		unified.TaskDT: {
			instruction: "Put the data into words.",
			compose:     composeNextTurn,
		},
		unified.TaskDS: {
			instruction: "Summarize the dialog.",
			compose:     composeSummary,
		},
		unified.TaskRRR: {
			instruction: "Say how those in the dialog are related.",
			compose:     composeRelations,
		},
	}
}

func composeNextTurn(d *draft) {
	d.addKnowledge()
	d.addHistory(d.index)
	d.addResults()
	d.endWithReply(speaker(d.turn()))
}

// addResults shows what the latest call has returned, if that is noted on a reply and so is no turn of its own. A reply
// that offers a result could not be learnt without it. The lines stand before the last turn, which stays the focus.
func (d *draft) addResults() {
	calls := d.outline().repliesWithResults
	count, _ := slices.BinarySearch(calls, d.index+1)
	if count == 0 {
		return
	}

	var lines []line
	for _, text := range dialog.ResultLines(d.record.Dialog[calls[count-1]].QueryingResult) {
		lines = append(lines, line{label: "Result", text: text, turn: resultLine - len(lines)})
	}
	d.lines = slices.Insert(d.lines, max(len(d.lines)-1, d.gap.position), lines...)
}

func composeSummary(d *draft) {
	d.addHistory(len(d.record.Dialog))
	d.endWithValues("Summary", *d.record.Summary)
}

// composeRelations lists each relation between the roles once, and then the relations of each pair of people. The
// prompt names those pairs, since a dialog has many more.
func composeRelations(d *draft) {
	r := d.record
	var values []string
	for _, relation := range r.RoleRelations {
		name := orEmpty(relation.Relation)
		if !slices.Contains(values, name) {
			values = append(values, name)
		}
	}
	for _, pair := range r.InstanceRelations {
		values = append(values, formatRelatedPair(pair))
	}

	d.addHistory(len(r.Dialog))
	d.askAbout("Pairs", formatEach(r.InstanceRelations, formatPair))
	d.endWithValues("Relations", values...)
}
