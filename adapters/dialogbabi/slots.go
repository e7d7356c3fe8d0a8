package dialogbabi

import (
	"slices"

	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/unified"
)

// slotValues has the values that the calls of one dialog give its slots.
//
// Looking for a dialog's own values needs no word list, so it also works for the out-of-vocabulary test sets and for
// derived corpora.
type slotValues struct {
	// slotsOf says for each value which slots have it.
	slotsOf map[string][slotCount]bool
	// lengths has the values' distinct lengths in bytes, in ascending order.
	lengths []int
	// isFirstByte marks the bytes that some value starts with.
	isFirstByte [256]bool
}

func (v *slotValues) add(c call) {
	if v.slotsOf == nil {
		v.slotsOf = map[string][slotCount]bool{}
	}
	for slot, argument := range c.arguments {
		if argument == "" {
			continue
		}
		slots := v.slotsOf[argument]
		slots[slot] = true
		v.slotsOf[argument] = slots

		v.isFirstByte[argument[0]] = true
		if at, known := slices.BinarySearch(v.lengths, len(argument)); !known {
			v.lengths = slices.Insert(v.lengths, at, len(argument))
		}
	}
}

// mark makes a user's turn an example of slot filling, if it names any of the values.
func (v *slotValues) mark(dialog *adapterkit.Builder, turn *unified.Turn) {
	if len(v.slotsOf) == 0 {
		return
	}
	var table []unified.Slot
	for slot, found := range v.find(turn.Utterance) {
		if len(found) > 0 {
			table = append(table, unified.Slot{Slot: new(slotNames[slot]), Values: found})
		}
	}

	if len(table) > 0 {
		dialog.SetTasks(turn, unified.TaskSF)
		turn.SlotsToFill = &unified.SlotsToFill{SlotValueTable: table}
	}
}

// find returns for each slot every place where the text has one of its values as a whole word, from left to right. It
// looks the text's words up among the values, so the time for a turn does not grow with the dialog's calls.
func (v *slotValues) find(text string) (found [slotCount][]unified.SlotValue) {
	characters := -1
	for offset := range text {
		characters++
		if !v.isFirstByte[text[offset]] || !adapterkit.IsWordBoundary(text, offset) {
			continue
		}
		for _, length := range v.lengths {
			if offset+length > len(text) {
				break
			}
			if !adapterkit.IsWordBoundary(text, offset+length) {
				continue
			}
			value := text[offset : offset+length]
			for slot, hasValue := range v.slotsOf[value] {
				if hasValue {
					found[slot] = append(found[slot], slotValueAt(value, characters))
				}
			}
		}
	}
	return found
}

// slotValueAt returns a value whose span starts after the given number of characters.
func slotValueAt(value string, start int) unified.SlotValue {
	_, length := adapterkit.Span(value, 0, len(value))
	return unified.SlotValue{Value: new(value), Start: new(start), End: new(start + length)}
}
