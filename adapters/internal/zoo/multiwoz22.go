package zoo

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/unified"
)

// multiwoz22 reads the format of sgd. Its acts are in a side file, by dialog and turn:
//
//	{"SNG0001.json": {"0": {"dialog_act": {"Hotel-Inform": [["area", "north"]]},
//	                        "span_info": [["Hotel-Inform", "area", "north", 11, 16]]}}}
type multiwoz22 struct{}

func (multiwoz22) describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "multiwoz22",
		Description: "MultiWOZ 2.2: dialogs of tourists with a clerk, across several domains, with acts and states",
		License:     "MIT",
		Citation: "Zang, Rastogi, Sunkara, Gupta, Zhang and Chen. MultiWOZ 2.2: A Dialogue Dataset with " +
			"Additional Annotation Corrections and State Tracking Baselines. 2020",
		Counts: counts(defaultSubset, 8_437, 1_000, 1_000),
	}
}

const multiwozActs = "dialog_acts.json"

var multiwozMarks = regexp.MustCompile(`"dialogue_id"\s*:\s*"(P?MUL|S?SNG|WOZ)\d+\.json"`)

func (multiwoz22) recognize(name string, head []byte) (adapters.Match, bool) {
	if baseName(name) == multiwozActs {
		return sideFile(), true
	}
	m, ok := claimFrames(name, head, multiwozMarks)
	if ok && !multiwozMarks.Match(head) {
		m.Certainty = adapters.OnRequest
	}
	return m, ok
}

func (multiwoz22) read(f *file) error {
	// The acts are kept as text, which takes the least memory.
	actsOf := map[string]string{}
	err := f.readSide(multiwozActs, "/*", func(path []string, acts *value) {
		for _, turn := range acts.Members() {
			readMultiwozActs(new(unified.Turn), turn) // so that a fault is reported where it is
		}
		actsOf[path[0]] = string(acts.JSON())
	})
	if err != nil {
		return err
	}

	return f.readEach(f.items(), func(d *draft, dialog *value) {
		id := dialog.Get("dialogue_id")
		text, hasActs := actsOf[id.Text()]
		id.Keep()
		if !hasActs {
			d.warnf("missing-resource", "%s has no acts for this dialog", multiwozActs)
			text = "{}"
		}
		acts := adapterkit.ParseValue(adapterkit.Chunk{Text: text})

		d.Domain = dialog.Get("services").Texts()
		for i, source := range someItems(dialog.Get("turns")) {
			d.addMultiwozTurn(source, acts.Get(strconv.Itoa(i)))
		}
	})
}

// addMultiwozTurn keeps the turn's entry of the side file in its extra too, since not all of its spans fit their text.
func (d *draft) addMultiwozTurn(source, acts *value) {
	turn := d.addFramedTurn(source)
	extra := source.Rest()
	source.Extra()
	if acts.Exists() {
		readMultiwozActs(turn, acts)
		for _, member := range acts.Members() {
			extra.Add(member.Key(), member.Raw())
		}
	}
	turn.Extra = extra.Extra()
}

func readMultiwozActs(turn *unified.Turn, entry *value) {
	type actMention struct{ act, slot, value string }
	spans := map[actMention]unified.Span{}
	for _, info := range optionalItems(entry.Get("span_info")) {
		key := actMention{info.At(0).Text(), info.At(1).Text(), info.At(2).Text()}
		span, ok := spanAt(turn.Utterance, info.At(3).Int(), info.At(4).Int())
		if ok && strings.EqualFold(*span.Value, key.value) {
			spans[key] = span
		}
	}

	for _, source := range entry.Get("dialog_act").Members() {
		domain, name, _ := strings.Cut(source.Key(), "-")
		act := unified.DialogAct{Act: &name, Domain: new(strings.ToLower(domain))}
		for _, pair := range source.Items() {
			key := actMention{source.Key(), pair.At(0).Text(), pair.At(1).Text()}
			if key.slot == "none" {
				continue
			}
			slot := newSlot(key.slot, key.value)
			if span, isPlaced := spans[key]; isPlaced {
				slot.Values[0] = slotValue(span)
				slot.Values[0].CanonicalValue = &key.value
			}
			if key.value == "?" { // the slot is asked for
				slot.Values = nil
			}
			act.SlotValueTable = append(act.SlotValueTable, slot)
		}
		turn.DialogActs = append(turn.DialogActs, act)
	}
}
