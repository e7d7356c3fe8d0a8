package zoo

import (
	"regexp"
	"strings"

	"github.com/babizoo/babizoo/adapters"
)

// hwu64 reads a CSV file for each intent, with the slots marked in the text:
//
//	answerid;scenario;intent;answer_annotation;answer_from_anno;answer_from_user
//	7;alarm;set;"wake me at [time : six]";"wake me at six";"Wake me at 6"
//
// Several scenarios have an intent of one name, so the label is both: alarm_set.
type hwu64 struct{}

func (hwu64) describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "hwu64",
		Description: "HWU64: requests to a home robot, with 64 intents and their slots",
		License:     "CC BY 4.0",
		Citation: "Liu, Eshghi, Swietojanski and Rieser. " +
			"Benchmarking Natural Language Understanding Services for building Conversational Agents. 2019",
		Subsets: "fold1 to fold10",
		Counts:  counts("fold1", 9_960, 0, 1_076),
	}
}

func hwuColumns() columns { return columns{"scenario", "intent", "answer_annotation"} }

var (
	hwuMarks = regexp.MustCompile(`(?i)answer_from_anno`)
	hwuFold  = regexp.MustCompile(`(?i)/KFold_(\d+)\b`)
	hwuSplit = regexp.MustCompile(`(?i)/(train|test)set\b`)
	// hwuSlot captures the name and the value of a slot.
	hwuSlot = regexp.MustCompile(`\[\s*([^\[\]:\s]+)\s*:\s*([^\[\]]*)\]`)
)

func (hwu64) recognize(name string, head []byte) (adapters.Match, bool) {
	m, ok := hwuColumns().claim(head, hwuMarks)
	if !ok {
		return m, false
	}
	if fold := lastMatch(hwuFold, name); fold != nil {
		m.Subset = "fold" + fold[1]
	}
	if split := lastMatch(hwuSplit, name); split != nil {
		m.Split = strings.ToLower(split[1])
	}
	m.Section = baseName(name)
	return m, true
}

func (hwu64) read(f *file) error {
	return f.readEach(f.rows(hwuColumns()), func(d *draft, row *value) {
		scenario := filled(row.Get("scenario"))
		d.Domain = []string{scenario}
		d.markedRequest(readHWUAnnotation(row.Get("answer_annotation")), scenario+"_"+filled(row.Get("intent")))

		plain := row.Get("answer_from_anno")
		if plain.Exists() && plain.Text() != d.Dialog[0].Utterance {
			plain.Keep()
		}
	})
}

func readHWUAnnotation(cell *value) *markedText {
	annotation := filled(cell)
	cell.Keep()

	marked := new(markedText)
	done := 0
	for _, found := range hwuSlot.FindAllStringSubmatchIndex(annotation, -1) {
		marked.add(annotation[done:found[0]], "")
		marked.add(annotation[found[4]:found[5]], annotation[found[2]:found[3]])
		done = found[1]
	}
	marked.add(annotation[done:], "")

	if strings.ContainsAny(marked.text.String(), "[]") {
		cell.Failf("fields", "has a bracket that is not part of a slot such as [date : today]")
	}
	return marked
}
