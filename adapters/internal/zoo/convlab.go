package zoo

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/unified"
)

// convlab reads ConvLab-3's form of many datasets: one list with the dialogs of all splits.
//
//	{"dataset": "woz", "data_split": "train", "domains": ["restaurant"], "turns": [
//		{"speaker": "user", "utterance": "Greek food", "state": {"restaurant": {"food": "greek", "area": ""}},
//		 "dialogue_acts": {"binary": [], "categorical": [], "non-categorical": [
//			{"intent": "inform", "domain": "restaurant", "slot": "food", "value": "Greek", "start": 0, "end": 5}]}}]}
type convlab struct{}

func (convlab) describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "convlab",
		Description: "Dialogs about tasks, with acts and states, in the unified format of ConvLab-3",
		License:     "CC BY 4.0 for camrest, Apache 2.0 for woz",
		Citation:    "Zhu et al. ConvLab-3: A Flexible Dialogue System Toolkit Based on a Unified Data Format. 2022",
		Subsets:     "the dialogs' own dataset: camrest, woz, multiwoz21 and so on",
		Counts:      slices.Concat(counts("camrest", 406, 135, 135), counts("woz", 600, 200, 400)),
	}
}

var (
	// convlabMarks matches the datasets whose licences are known.
	convlabMarks = regexp.MustCompile(`"dataset"\s*:\s*"(camrest|woz)"`)
	// convlabOthers matches the other files of a data.zip.
	convlabOthers = regexp.MustCompile(`(?i)/data/(ontology|\w+db)\.json$`)
)

func (convlab) recognize(name string, head []byte) (adapters.Match, bool) {
	m, ok := claimObjects(head, convlabMarks, "dataset", "data_split", "turns", "speaker", "utterance")
	if !ok {
		return sideFile(), convlabOthers.MatchString(name)
	}
	m.Subset = defaultSubset
	return m, true
}

func (convlab) read(f *file) error {
	return f.readEach(f.items(), func(d *draft, dialog *value) {
		split := filled(dialog.Get("data_split"))
		d.Split = cmp.Or(adapterkit.SplitName(split), split)
		if f.Subset == defaultSubset { // and not one that the user has chosen
			d.Subset = adapterkit.SafeName(filled(dialog.Get("dataset")))
		}
		if domains := dialog.Get("domains"); domains.Exists() {
			d.Domain = domains.Texts()
		}
		for _, source := range someItems(dialog.Get("turns")) {
			d.addConvlabTurn(source)
		}
	})
}

func (d *draft) addConvlabTurn(source *value) {
	turn := d.addTaskTurn(source)
	if acts := source.Get("dialogue_acts"); acts.Exists() {
		for _, kind := range acts.Members() {
			for _, act := range kind.Items() {
				turn.DialogActs = append(turn.DialogActs, d.readConvlabAct(turn, act))
			}
		}
	}

	if state := source.Get("state"); state.Exists() {
		for _, domain := range state.Members() {
			turn.BeliefState = append(turn.BeliefState, readConvlabState(domain))
		}
	}
	if turn.BeliefState != nil {
		turn.Tasks = append(turn.Tasks, unified.TaskDST)
	}

	if call := source.Get("service_call"); call.Exists() {
		turn.Query = call.JSON()
	}
	if results := source.Get("db_results"); results.Exists() {
		turn.QueryingResult = results.JSON()
	}
	turn.Extra = source.Extra()
}

func (d *draft) readConvlabAct(turn *unified.Turn, source *value) unified.DialogAct {
	act := unified.DialogAct{Act: new(source.Get("intent").Text()), Domain: new(source.Get("domain").Text())}
	name := source.Get("slot").Text()
	if !source.Get("value").Exists() {
		if name != "" {
			act.SlotValueTable = []unified.Slot{newSlot(name)}
		}
		return act
	}

	text := source.Get("value").Text()
	act.SlotValueTable = []unified.Slot{newSlot(name, text)}
	if !source.Get("start").Exists() {
		return act
	}
	span, ok := spanAt(turn.Utterance, source.Get("start").Int(), source.Get("end").Int())
	if !ok || *span.Value != text {
		source.Failf("span", "start and end are not the place of %.60q; spans count code points", text)
		return act
	}
	act.SlotValueTable[0].Values[0] = slotValue(span)
	fillSlot(turn, name, slotValue(span))
	return act
}

// readConvlabState leaves out the slots that are not set, whose value is "". Bars divide a slot's alternatives.
func readConvlabState(domain *value) unified.BeliefState {
	state := unified.BeliefState{Domain: new(domain.Key())}
	for _, slot := range domain.Members() {
		if text := slot.Text(); text != "" {
			informed := newSlot(slot.Key(), strings.Split(text, "|")...)
			state.InformedSlotValueTable = append(state.InformedSlotValueTable, informed)
		}
	}
	return state
}
