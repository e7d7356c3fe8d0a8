package linearize

import (
	"slices"
	"strings"

	"github.com/babizoo/babizoo/unified"
)

// The families that continue a dialog, or say what it is about as a whole.

func nextTurn(d *draft) string {
	d.addKnowledge()
	d.addTurns(0, d.index)
	return d.reply(speaker(d.turn()))
}

func summary(d *draft) string {
	if d.record.Summary == nil {
		return "summary"
	}
	d.addTurns(0, d.index)
	return d.label("Summary", *d.record.Summary)
}

func relations(d *draft) string {
	r := d.record
	if r.RoleRelations == nil && r.InstanceRelations == nil {
		return "role_relations or instance_relations"
	}
	var labels []string
	for _, relation := range r.RoleRelations {
		if name := text(relation.Relation); !slices.Contains(labels, name) {
			labels = append(labels, name)
		}
	}
	for _, pair := range r.InstanceRelations {
		names := collect(pair.Relations, func(relation unified.Relation) string { return text(relation.Relation) })
		labels = append(labels, text(pair.Instance1)+" and "+text(pair.Instance2)+": "+strings.Join(names, ", "))
	}
	d.addTurns(0, d.index)
	return d.label("Relations", labels...)
}
