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

func composeNextTurn(d *draft) error {
	d.addKnowledge()
	d.addTurns(0, d.index)
	d.endWithReply(speaker(d.turn()))
	return nil
}

func composeSummary(d *draft) error {
	if d.record.Summary == nil {
		return d.needs("summary")
	}
	d.addTurns(0, len(d.record.Dialog))
	d.endWithValues("Summary", *d.record.Summary)
	return nil
}

// composeRelations lists each relation between the roles once, and then the relations of each pair of people.
func composeRelations(d *draft) error {
	r := d.record
	if r.RoleRelations == nil && r.InstanceRelations == nil {
		return d.needs("role_relations or instance_relations")
	}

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

	d.addTurns(0, len(r.Dialog))
	d.endWithValues("Relations", values...)
	return nil
}
