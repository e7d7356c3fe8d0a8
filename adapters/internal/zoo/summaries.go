package zoo

import (
	"regexp"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/unified"
)

// This file has the two datasets of summaries. In both, a dialog is one string with a line for each turn.

// dialogSum reads JSONL. A test dialog has "summary1" to "summary3" in place of "summary":
//
//	{"fname": "dev_0", "dialogue": "#Person1#: Noon?\n#Person2#: Yes.", "summary": "They meet at noon."}
type dialogSum struct{}

// samsum reads a list:
//
//	{"id": "13800001", "dialogue": "Ilse: Noon?\r\nOmar: Yes.", "summary": "They meet at noon."}
type samsum struct{}

func (dialogSum) describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "dialogsum",
		Description: "DialogSum: spoken dialogs from daily life, with summaries",
		License:     "CC BY-NC-SA 4.0",
		Citation:    "Chen, Liu, Chen and Zhang. DialogSum: A Real-Life Scenario Dialogue Summarization Dataset. 2021",
		Counts:      counts(defaultSubset, 12_460, 500, 500),
	}
}

func (samsum) describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "samsum",
		Description: "SAMSum: chats as in a messenger, with summaries. Its licence forbids sharing what is made of it",
		License:     "CC BY-NC-ND 4.0",
		Citation: "Gliwa, Mochol, Biesek and Wawer. " +
			"SAMSum Corpus: A Human-annotated Dialogue Dataset for Abstractive Summarization. 2019",
		Counts: counts(defaultSubset, 14_732, 818, 819),
	}
}

var (
	dialogSumMarks = regexp.MustCompile(`"dialogue"\s*:\s*"#Person\d#`)
	samsumMarks    = regexp.MustCompile(`"id"\s*:\s*"13\d{6}(-\d)?"`)
)

// isDialogSum tells the two formats apart. Copies of DialogSum often have "id" in place of "fname".
func isDialogSum(head []byte) bool {
	return hasKeys(head, "fname") || dialogSumMarks.Match(head)
}

func claimSummaries(head []byte, marks *regexp.Regexp) (adapters.Match, bool) {
	if !textDialogue.Match(head) {
		return adapters.Match{}, false
	}
	if m, ok := claimObjects(head, marks, "dialogue", "summary1"); ok {
		return m, true
	}
	return claimObjects(head, marks, "dialogue", "summary")
}

// textDialogue matches a dialog that starts with a speaker. In a table, "dialogue" may be a dialog's id.
var textDialogue = regexp.MustCompile(`"dialogue"\s*:\s*"[^":]+:`)

func (dialogSum) recognize(_ string, head []byte) (adapters.Match, bool) {
	m, ok := claimSummaries(head, dialogSumMarks)
	if ok && !isDialogSum(head) {
		m.Certainty = adapters.OnRequest
	}
	return m, ok
}

func (samsum) recognize(_ string, head []byte) (adapters.Match, bool) {
	m, ok := claimSummaries(head, samsumMarks)
	if ok && isDialogSum(head) {
		m.Certainty = adapters.OnRequest
	}
	return m, ok
}

func (dialogSum) read(f *file) error { return f.readEach(f.items(), readSummarized) }

func (samsum) read(f *file) error { return f.readEach(f.items(), readSummarized) }

// readSummarized takes the first summary. Any others stay in the extra.
func readSummarized(d *draft, item *value) {
	for line := range strings.Lines(item.Get("dialogue").Text()) {
		if strings.TrimSpace(line) != "" {
			d.sayLine(line)
		}
	}
	if len(d.Dialog) == 0 { // a record must have a turn
		d.say(unnamedRole, "")
	}

	summary := item.Get("summary")
	if first := item.Get("summary1"); first.Exists() && !summary.Exists() {
		summary = first
	}
	d.Summary = new(filled(summary))
	d.Tasks = []unified.Task{unified.TaskDS}
}
