package tsv

import (
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/rawjson"
	"github.com/babizoo/babizoo/unified"
)

// ListSeparator joins the items of a list in one field.
const ListSeparator = "|"

// labelsKey is the key in a reply's extra of a field of labels that its answers would not give back.
const labelsKey = "labels"

// SplitList returns the items of a field, without the spaces around them.
func SplitList(field string) []string {
	items := strings.Split(field, ListSeparator)
	for i, item := range items {
		items[i] = strings.Trim(item, " ")
	}
	return items
}

// SetLabels makes a reply an example whose answers are the labels in its utterance. Each of several labels is right,
// and the reply is the first, so that no model learns to say them all.
func SetLabels(dialog *adapterkit.Builder, reply *unified.Turn, task unified.Task) {
	field := reply.Utterance
	labels := slices.DeleteFunc(SplitList(field), func(label string) bool { return label == "" })
	if len(labels) == 0 { // nothing but separators
		labels = []string{field}
	}

	dialog.SetAnswers(reply, task, labels...)
	reply.Utterance = labels[0]
	if strings.Join(labels, ListSeparator) != field {
		Keep(reply, labelsKey, field)
	}
}

// Labels is the inverse of SetLabels.
func Labels(reply *unified.Turn) string {
	if field := Kept(reply, labelsKey); field != "" {
		return field
	}
	if len(reply.Answers) > 1 && reply.Utterance == reply.Answers[0] {
		return strings.Join(reply.Answers, ListSeparator)
	}
	return reply.Utterance
}

// Keep adds a field that has no other place to a turn's extra.
func Keep(turn *unified.Turn, key, field string) {
	extra, _ := adapterkit.ParseObject(string(turn.Extra), 0) // it is a valid object, or empty
	extra.Add(key, rawjson.Quote(field))
	turn.Extra = extra.Extra()
}

// Kept returns what Keep has added under a key, or "".
func Kept(turn *unified.Turn, key string) string {
	if len(turn.Extra) == 0 {
		return ""
	}
	extra, _ := adapterkit.ParseObject(string(turn.Extra), 0) // it is a valid object
	field, _ := extra.GetString(key)
	return field
}
