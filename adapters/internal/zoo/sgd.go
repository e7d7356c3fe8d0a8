package zoo

import (
	"regexp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/unified"
)

// sgd reads a list of dialogs. A turn has a frame for each service that it is about:
//
//	{"dialogue_id": "1_00000", "services": ["Ferries_1"], "turns": [
//		{"speaker": "USER", "utterance": "To Tartu", "frames": [
//			{"service": "Ferries_1", "slots": [{"slot": "to", "start": 3, "exclusive_end": 8}],
//			 "actions": [{"act": "INFORM", "slot": "to", "values": ["Tartu"], "canonical_values": ["Tartu"]}],
//			 "state": {"active_intent": "FindFerry", "requested_slots": [], "slot_values": {"to": ["Tartu"]}}}]}]}
//
// A system's frame has no state, and may have a "service_call" and its "service_results".
type sgd struct{}

func (sgd) describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "sgd",
		Description: "Schema-Guided Dialogue: dialogs with an assistant, with acts, states, calls and results",
		License:     "CC BY-SA 4.0",
		Citation: "Rastogi, Zang, Sunkara, Gupta and Khaitan. " +
			"Towards Scalable Multi-domain Conversational Agents: The Schema-Guided Dialogue Dataset. 2020",
		Counts: counts(defaultSubset, 16_142, 2_482, 4_201),
	}
}

var sgdMarks = regexp.MustCompile(`"dialogue_id"\s*:\s*"\d+_\d{5}"`)

func (sgd) recognize(name string, head []byte) (adapters.Match, bool) {
	if baseName(name) == "schema.json" {
		return sideFile(), hasKeys(head, "service_name")
	}
	m, ok := claimFrames(name, head, sgdMarks)
	if ok && multiwozMarks.Match(head) {
		m.Certainty = adapters.OnRequest
	}
	return m, ok
}

// claimFrames takes the split from the file's folder, even if the user has named only the file.
func claimFrames(name string, head []byte, marks *regexp.Regexp) (adapters.Match, bool) {
	m, ok := claimObjects(head, marks, "dialogue_id", "turns", "frames", "speaker", "utterance")
	m.Split = adapterkit.FileSplit(name)
	return m, ok
}

func (sgd) read(f *file) error {
	return f.readEach(f.items(), func(d *draft, dialog *value) {
		d.Domain = dialog.Get("services").Texts()
		for _, source := range someItems(dialog.Get("turns")) {
			turn := d.addFramedTurn(source)
			turn.Extra = source.Extra()
		}
	})
}

// addTaskTurn appends a turn of the user or the system, in a dialog about a task. A reply with words is an example.
func (d *draft) addTaskTurn(source *value) *unified.Turn {
	speaker := source.Get("speaker")
	role := strings.ToUpper(speaker.Text())
	if role != unified.User && role != unified.System {
		speaker.Failf("role", "is %.40q, but must be the user or the system", speaker.Text())
	}

	turn := d.say(role, source.Get("utterance").Text())
	if role == unified.System && strings.TrimSpace(turn.Utterance) != "" {
		turn.Tasks = []unified.Task{unified.TaskDCRG}
	}
	return turn
}

func (d *draft) addFramedTurn(source *value) *unified.Turn {
	turn := d.addTaskTurn(source)
	for _, frame := range source.Get("frames").Items() {
		d.readFrame(turn, frame)
	}
	if turn.BeliefState != nil {
		turn.Tasks = append(turn.Tasks, unified.TaskDST)
	}
	if turn.ActiveIntents != nil {
		turn.Tasks = append(turn.Tasks, unified.TaskID)
	}
	return turn
}

// mention is a slot with the words of its value.
type mention struct{ slot, words string }

func (d *draft) readFrame(turn *unified.Turn, frame *value) {
	service := frame.Get("service")
	domain := service.Text()

	actions := optionalItems(frame.Get("actions"))
	spans := d.readFrameSlots(turn, optionalItems(frame.Get("slots")), actions)
	for _, action := range actions {
		turn.DialogActs = append(turn.DialogActs, readAction(action, domain, spans))
	}

	if state := frame.Get("state"); state.Exists() {
		readFrameState(turn, state, domain)
	} else if len(actions) == 0 {
		service.Keep() // no field of the turn names it
	}

	// A turn has room for one call. Any further one stays in its extra.
	if call := frame.Get("service_call"); call.Exists() && turn.Query == nil {
		turn.Query = call.JSON()
		if results := frame.Get("service_results"); results.Exists() {
			turn.QueryingResult = adapterkit.Object{{Key: "results", Value: results.JSON()}}.JSON()
		}
	}
}

// readFrameSlots returns the spans of a frame's slots. SGD gives only their numbers, so the values of the frame's
// actions are all that can show a span to be off.
func (d *draft) readFrameSlots(turn *unified.Turn, slots, actions []*value) map[mention]unified.Span {
	isInAction := map[mention]bool{}
	for _, action := range actions {
		for _, words := range action.Get("values").Texts() {
			isInAction[mention{action.Get("slot").Text(), words}] = true
		}
	}

	spans := map[mention]unified.Span{}
	for _, slot := range slots {
		span, isPlaced := d.readFrameSlot(turn, slot)
		if !isPlaced {
			continue
		}
		found := mention{slot.Get("slot").Text(), *span.Value}
		spans[found] = span
		if len(actions) > 0 && !isInAction[found] {
			d.warnf("unplaced-mention", "in turn %d the span of %s holds %.60q, which none of the actions has; "+
				"spans count code points", len(d.Dialog)-1, found.slot, found.words)
		}
	}
	return spans
}

// readFrameSlot reads the place of a slot's value, if it has one. In MultiWOZ, a slot may be copied from another and
// have none, and one that has a place also spells its value.
func (d *draft) readFrameSlot(turn *unified.Turn, slot *value) (unified.Span, bool) {
	if !slot.Get("start").Exists() {
		return unified.Span{}, false
	}
	name := slot.Get("slot").Text()
	start := slot.Get("start").Int()
	end := slot.Get("exclusive_end").Int()
	span, ok := spanAt(turn.Utterance, start, end)
	spelt := slot.Get("value")
	switch {
	case !ok && spelt.Exists():
		d.warnf("unplaced-mention", "turn %d has a slot whose span lies outside of its text", len(d.Dialog)-1)
		fillSlot(turn, name, unified.SlotValue{Value: new(spelt.Text())})
		slot.Keep()
		return unified.Span{}, false
	case !ok:
		slot.Failf("span", "%d to %d is no span of the utterance; spans count code points", start, end)
		return unified.Span{}, false
	}

	named := slotValue(span)
	if spelt.Exists() && spelt.Text() != *span.Value {
		named.CanonicalValue = new(spelt.Text())
	}
	fillSlot(turn, name, named)
	return span, true
}

func readAction(action *value, domain string, spans map[mention]unified.Span) unified.DialogAct {
	name := action.Get("slot").Text()
	slot := newSlot(name, action.Get("values").Texts()...)
	canonical := optionalItems(action.Get("canonical_values"))
	for i := range slot.Values {
		if span, isPlaced := spans[mention{name, *slot.Values[i].Value}]; isPlaced {
			slot.Values[i] = slotValue(span)
		}
		if i < len(canonical) {
			slot.Values[i].CanonicalValue = new(canonical[i].Text())
		}
	}

	act := unified.DialogAct{Act: new(action.Get("act").Text()), Domain: &domain}
	if name != "" || slot.Values != nil {
		act.SlotValueTable = []unified.Slot{slot}
	}
	return act
}

func readFrameState(turn *unified.Turn, source *value, domain string) {
	const noIntent = "NONE"

	intent := source.Get("active_intent").Text()
	if intent != noIntent && !slices.Contains(turn.ActiveIntents, intent) {
		turn.ActiveIntents = append(turn.ActiveIntents, intent)
	}

	requested := source.Get("requested_slots").Texts()
	state := unified.BeliefState{Domain: &domain, Intent: &intent, RequestedSlots: requested}
	for _, slot := range source.Get("slot_values").Members() {
		state.InformedSlotValueTable = append(state.InformedSlotValueTable, newSlot(slot.Key(), slot.Texts()...))
	}
	turn.BeliefState = append(turn.BeliefState, state)
}

// optionalItems returns the items of a list that need not be there.
func optionalItems(list *value) []*value {
	if !list.Exists() {
		return nil
	}
	return list.Items()
}
