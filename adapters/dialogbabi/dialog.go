package dialogbabi

import (
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/internal/base/words"
	"github.com/babizoo/babizoo/unified"
)

const (
	apiCall = "api_call"
	domain  = "restaurant"
)

var slotNames = [...]string{"cuisine", "location", "number", "price"}

// call holds the arguments of an API call, in the order of slotNames. An unset one is "".
type call struct {
	values [len(slotNames)]string
	// scripted marks the form of tasks 1 to 5, whose users name each value exactly as the call
	// does. Task 6 is people's free speech, where a word says too little.
	scripted bool
}

// readDialog reads one dialog. A line with a reply is an exchange; any other is a result of a call.
func readDialog(dialog adapters.Block, sink adapters.Sink) error {
	r := sink.Record()
	var named []call
	var faults []error
	for lines := dialog.Lines; len(lines) > 0; {
		run := slices.IndexFunc(lines, func(line adapters.Line) bool { return line.Width() > 1 })
		if run < 0 {
			run = len(lines)
		}
		if run > 0 {
			faults = append(faults, addResults(r, lines[:run]))
			lines = lines[run:]
			continue
		}
		c, err := addExchange(r, lines[0], sink)
		if faults = append(faults, err); c != nil && c.scripted {
			named = append(named, *c)
		}
		lines = lines[1:]
	}
	if err := errors.Join(faults...); err != nil {
		return err
	}
	if last := dialog.Lines[len(dialog.Lines)-1]; last.Width() <= 1 {
		if dialog.Unterminated {
			return unified.Errorf(last.Number, "cut-off", "the file ends in the middle of a call's results: it is cut off")
		}
		sink.Warn(last.Number, "no-reply", "the dialog ends with results that nobody answers; is the file cut off?")
	}
	for i := range r.Dialog {
		if turn := &r.Dialog[i]; named != nil && turn.Has(unified.User) {
			markSlots(turn, named)
		}
	}
	adapterkit.Finish(r, "en", domain)
	return nil
}

func addExchange(r *unified.Record, line adapters.Line, sink adapters.Sink) (*call, error) {
	if err := adapterkit.RequirePair(line, "user's turn", "reply"); err != nil {
		return nil, err
	}
	c, err := readCall(line)
	if err != nil {
		return nil, err
	}
	adapterkit.WarnIfEmpty(line, sink)
	adapterkit.Add(r, unified.User, line, line.Fields[0])
	reply := adapterkit.Add(r, unified.System, line, line.Fields[1])
	reply.Tasks = adapterkit.Task(unified.TaskDCRG)
	if c != nil {
		c.annotate(reply)
	}
	return c, nil
}

// readCall returns the call in the line's reply, or nil if the reply is none.
func readCall(line adapters.Line) (c *call, err error) {
	rest, isCall := strings.CutPrefix(line.Field(1), apiCall)
	if !isCall || rest != "" && rest[0] != ' ' {
		return c, nil
	}
	arguments := strings.Fields(rest)
	c = &call{scripted: len(arguments) == len(slotNames)}
	if len(arguments) == len(slotNames)-1 {
		arguments = slices.Insert(arguments, slices.Index(slotNames[:], "number"), "")
	} else if !c.scripted {
		return nil, unified.Errorf(line.Number, "api-call", "the call has %d arguments, but needs cuisine, location, "+
			"number (not in task 6) and price. A corpus with other calls can be read with --dataset fbdialog", len(arguments))
	}
	for i, value := range arguments {
		if !strings.HasPrefix(value, "R_") { // a placeholder, such as R_cuisine
			c.values[i] = value
		}
	}
	return c, nil
}

func (c *call) annotate(reply *unified.Turn) {
	slots, query := make([]unified.Slot, 0, len(slotNames)), append(make([]byte, 0, 96), '{')
	for i, value := range c.values {
		if value != "" {
			slots = append(slots, unified.Slot{Slot: &slotNames[i], Values: []unified.SlotValue{{Value: &c.values[i]}}})
			query = appendMember(query, slotNames[i], value)
		}
	}
	query = append(query, '}')
	reply.Tasks, reply.Query = []unified.Task{unified.TaskDCRG, unified.TaskDST}, query
	reply.BeliefState = []unified.BeliefState{{InformedSlotValueTable: slots, Domain: new(domain)}}
	reply.DialogActs = []unified.DialogAct{{Act: new(apiCall), SlotValueTable: slots, Domain: new(domain)}}
}

// appendMember adds a member to an open JSON object.
func appendMember(object []byte, key, value string) []byte {
	if object[len(object)-1] != '{' {
		object = append(object, ',')
	}
	object, _ = jsontext.AppendQuote(object, key) // fails only on invalid UTF-8, which no line holds
	object, _ = jsontext.AppendQuote(append(object, ':'), value)
	return object
}

// markSlots finds the values of the dialog's own calls in a user's turn. That needs no word list, so
// it holds for the out-of-vocabulary test sets and for derived corpora.
func markSlots(turn *unified.Turn, calls []call) {
	var slots []unified.Slot
	for slot := range slotNames {
		var values []unified.SlotValue
		for i := range calls {
			value := &calls[i].values[slot]
			if slices.ContainsFunc(calls[:i], func(earlier call) bool { return earlier.values[slot] == *value }) {
				continue
			}
			for at := words.Next(turn.Utterance, *value, 0); at >= 0; at = words.Next(turn.Utterance, *value, at+1) {
				start, end := words.Span(turn.Utterance, *value, at)
				values = append(values, unified.SlotValue{Value: value, Start: start, End: end})
			}
		}
		if values != nil {
			slices.SortFunc(values, func(a, b unified.SlotValue) int { return *a.Start - *b.Start })
			slots = append(slots, unified.Slot{Slot: &slotNames[slot], Values: values})
		}
	}
	if slots != nil {
		turn.Tasks, turn.SlotsToFill = adapterkit.Task(unified.TaskSF), &unified.SlotsToFill{SlotValueTable: slots}
	}
}
