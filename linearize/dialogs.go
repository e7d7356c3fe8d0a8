package linearize

import (
	"slices"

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
	d.endWithReply(speaker(d.turn()))
}

func composeSummary(d *draft) {
	d.addHistory(len(d.record.Dialog))
	d.endWithValues("Summary", *d.record.Summary)
}

// composeRelations lists each relation between the roles once, and then the relations of each pair of people.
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
	d.endWithValues("Relations", values...)
}
