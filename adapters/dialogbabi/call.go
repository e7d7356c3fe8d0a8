package dialogbabi

import (
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/internal/tsv"
	"github.com/babizoo/babizoo/unified"
)

// apiCall is the first word of a reply that calls the booking service.
const apiCall = "api_call"

// The slots, in the order of a call's arguments.
const (
	slotCuisine = iota
	slotLocation
	slotNumber
	slotPrice
	slotCount
)

var slotNames = [slotCount]string{
	slotCuisine:  "cuisine",
	slotLocation: "location",
	slotNumber:   "number",
	slotPrice:    "price",
}

// call is an API call.
type call struct {
	arguments [slotCount]string // "" for a slot that is not set
	// isScripted marks the calls of tasks 1 to 5, whose users name each value exactly as the call does. Task 6 is
	// people's free speech, in which finding a value's word proves little.
	isScripted bool
}

// parseCall reads the line's reply as a call, if it is one. Of several replies it takes the first.
func parseCall(line adapters.Line) (c call, isCall bool, err error) {
	reply, _, _ := strings.Cut(line.Field(1), tsv.ListSeparator)
	firstWord, rest, _ := strings.Cut(reply, " ")
	if firstWord != apiCall {
		return call{}, false, nil
	}

	arguments := strings.Fields(rest)
	switch len(arguments) {
	case slotCount:
		c.isScripted = true
	case slotCount - 1: // task 6 has no number of guests
		arguments = slices.Insert(arguments, slotNumber, "")
	default:
		return call{}, false, unified.Errorf(line.Number, "api-call",
			"the call has %d arguments, but needs cuisine, location, number (not in task 6) and price. "+
				"A corpus with other calls can be read with --dataset fbdialog", len(arguments))
	}

	for slot, argument := range arguments {
		isPlaceholder := strings.HasPrefix(argument, attributePrefix) // such as R_cuisine
		if !isPlaceholder {
			c.arguments[slot] = argument
		}
	}
	return c, true, nil
}

// annotate gives the reply the call's arguments in DialogZoo's three forms.
func (c call) annotate(reply *unified.Turn) {
	reply.Query = c.query()
	reply.BeliefState = []unified.BeliefState{{InformedSlotValueTable: c.slotTable(), Domain: new(domain)}}
	reply.DialogActs = []unified.DialogAct{{Act: new(apiCall), SlotValueTable: c.slotTable(), Domain: new(domain)}}
}

// query returns the arguments as a JSON object.
func (c call) query() []byte {
	const usualBytes = 96

	object := append(make([]byte, 0, usualBytes), '{')
	for slot, argument := range c.arguments {
		if argument != "" {
			object = appendMember(object, slotNames[slot], argument)
		}
	}
	return append(object, '}')
}

// slotTable returns the arguments as a new table, which shares no memory with any other.
func (c call) slotTable() []unified.Slot {
	// One allocation holds the table and the copies that it points to.
	own := &struct {
		names     [slotCount]string
		arguments [slotCount]string
		values    [slotCount][1]unified.SlotValue
		table     [slotCount]unified.Slot
	}{names: slotNames, arguments: c.arguments}

	table := own.table[:0]
	for slot, argument := range c.arguments {
		if argument != "" {
			own.values[slot][0].Value = &own.arguments[slot]
			table = append(table, unified.Slot{Slot: &own.names[slot], Values: own.values[slot][:]})
		}
	}
	return table
}
