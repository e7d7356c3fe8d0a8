package dialogbabi

import (
	"slices"

	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/unified"
)

// slotValues lists, for each slot, the distinct values that the calls of one dialog give it.
//
// Looking for a dialog's own values needs no word list, so it also works for the out-of-vocabulary test sets and for
// derived corpora.
type slotValues [slotCount][]string

func (v *slotValues) add(c call) {
	for slot, argument := range c.arguments {
		if argument != "" && !slices.Contains(v[slot], argument) {
			v[slot] = append(v[slot], argument)
		}
	}
}

// mark makes a user's turn an example of slot filling, if it names any of the values.
func (v *slotValues) mark(dialog *adapterkit.Builder, turn *unified.Turn) {
	var table []unified.Slot
	for slot, values := range v {
		if found := findValues(turn.Utterance, values); len(found) > 0 {
			table = append(table, unified.Slot{Slot: new(slotNames[slot]), Values: found})
		}
	}

	if len(table) > 0 {
		dialog.SetTasks(turn, unified.TaskSF)
		turn.SlotsToFill = &unified.SlotsToFill{SlotValueTable: table}
	}
}

// findValues returns every place where the text has one of the values as a whole word, from left to right.
func findValues(text string, values []string) []unified.SlotValue {
	var found []unified.SlotValue
	for _, value := range values {
		offset := adapterkit.IndexWord(text, value, 0)
		for offset >= 0 {
			start, end := adapterkit.Span(text, offset, offset+len(value))
			found = append(found, unified.SlotValue{Value: new(value), Start: &start, End: &end})
			offset = adapterkit.IndexWord(text, value, offset+1)
		}
	}
	slices.SortFunc(found, func(a, b unified.SlotValue) int { return *a.Start - *b.Start })
	return found
}
