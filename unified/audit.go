package unified

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Audit returns the breaks of the rules that a JSON Schema cannot state: spans equal their values,
// supporting turns are earlier statements, an answer is among its own candidates, line IDs run on, and
// the id agrees with the dataset, subset and split. The findings are errors, without a file or a line.
func (r *Record) Audit() []Finding {
	a := auditor{record: r}
	if prefix := r.Dataset + "/" + r.Subset + "/" + r.Split + "/"; r.ID != "" && r.Dataset != "" && !strings.HasPrefix(r.ID, prefix) {
		a.findings = append(a.findings, Finding{
			Path: "id", Severity: Error, Rule: "id",
			Message: fmt.Sprintf("is %q, but the record's dataset, subset and split make it start with %q", r.ID, prefix),
		})
	}
	for a.index = range r.Dialog {
		turn := &r.Dialog[a.index]
		a.lineID(turn)
		a.supports(turn)
		a.candidates(turn)
		a.answerSpan(turn)
		a.annotationSpans(turn)
	}
	return a.findings
}

type auditor struct {
	record   *Record
	index    int // of the turn in hand
	findings []Finding
}

func (a *auditor) report(rule, field, format string, args ...any) {
	a.findings = append(a.findings, Finding{
		Path: fmt.Sprintf("dialog[%d].%s", a.index, field), Severity: Error, Rule: rule, Message: fmt.Sprintf(format, args...),
	})
}

func (a *auditor) lineID(turn *Turn) {
	if a.index == 0 || turn.LineID == 0 || a.record.Dialog[a.index-1].LineID == 0 {
		return
	}
	follows := func(earlier *Turn, id int) bool {
		if earlier.Has(KB) { // it has a source line for each of its own
			return id == earlier.LineID+1+strings.Count(earlier.Utterance, "\n")
		}
		return id == earlier.LineID || id == earlier.LineID+1
	}
	previous := &a.record.Dialog[a.index-1]
	if follows(previous, turn.LineID) {
		return
	}
	// One wrong ID is one finding: the turn after it runs on from the turn before it.
	if a.index > 1 {
		if before := &a.record.Dialog[a.index-2]; !follows(before, previous.LineID) && (follows(before, turn.LineID) || follows(before, turn.LineID-1)) {
			return
		}
	}
	a.report("line-id", "line_id", "is %d, after %d: a line is missing or out of order", turn.LineID, previous.LineID)
}

func (a *auditor) supports(turn *Turn) {
	for _, i := range turn.SupportingTurns {
		switch dialog := a.record.Dialog; {
		case i < 0: // the schema's business
		case i >= a.index:
			a.report("supporting-fact", "supporting_turns", "turn %d does not come before this one", i)
		case dialog[i].Has(User) || dialog[i].Has(System) || dialog[i].Has(Teacher):
			a.report("supporting-fact", "supporting_turns", "turn %d is a question, an answer or feedback, not a statement", i)
		}
	}
}

func (a *auditor) candidates(turn *Turn) {
	if len(turn.Candidates) == 0 || turn.Answers == nil && !slices.Contains(turn.Tasks, TaskMCQA) {
		return
	}
	answers := turn.Answers
	if answers == nil || len(answers) > 1 && slices.Contains(turn.Candidates, turn.Utterance) {
		answers = []string{turn.Utterance}
	}
	for _, answer := range answers {
		// Sources join candidates with |, so one that holds a | has been cut in two.
		if !slices.Contains(turn.Candidates, answer) && !strings.Contains("|"+strings.Join(turn.Candidates, "|")+"|", "|"+answer+"|") {
			a.report("answer-not-candidate", "candidates", "the answer %.60q is not among them", answer)
		}
	}
}

// spanFlaw says why text[start:end] is none of the values, or "". With no values, it only has to exist.
func spanFlaw(text string, start, end *int, values ...string) string {
	if start == nil || end == nil || *start < 0 {
		return ""
	}
	if length := utf8.RuneCountInString(text); *start > *end || *end > length {
		return fmt.Sprintf("%d to %d is no span of a text of %d code points", *start, *end, length)
	} else if length == len(text) {
		text = text[*start:*end]
	} else {
		text = string([]rune(text)[*start:*end])
	}
	if len(values) == 0 || slices.Contains(values, text) {
		return ""
	}
	return fmt.Sprintf("the span %d to %d reads %.60q, not %.60q; spans count code points, and exclude their end", *start, *end, text, values[0])
}

func (a *auditor) answerSpan(turn *Turn) {
	flaw := ""
	switch r := a.record; {
	case turn.DialogTurn != nil && *turn.DialogTurn >= len(r.Dialog):
		a.report("span", "dialog_turn", "is %d, but the dialog has %d turns", *turn.DialogTurn, len(r.Dialog))
	case turn.DialogTurn != nil && *turn.DialogTurn >= 0:
		flaw = spanFlaw(r.Dialog[*turn.DialogTurn].Utterance, turn.Start, turn.End, turn.Answers...)
	case r.Knowledge != nil && r.Knowledge.Text != nil:
		flaw = spanFlaw(*r.Knowledge.Text, turn.Start, turn.End, turn.Answers...)
	}
	if flaw != "" {
		a.report("span", "start", "%s", flaw)
	}
}

func (a *auditor) annotationSpans(turn *Turn) {
	check := func(text string, s Span, field string, indices ...int) {
		var values []string
		if s.Value != nil {
			values = []string{*s.Value}
		}
		if flaw := spanFlaw(text, s.Start, s.End, values...); flaw != "" {
			for _, i := range indices {
				field = strings.Replace(field, "[]", fmt.Sprintf("[%d]", i), 1)
			}
			a.report("span", field, "%s", flaw)
		}
	}
	slots := func(table []Slot, field string, indices ...int) {
		for i, slot := range table {
			for j, v := range slot.Values {
				if v.Start != nil {
					check(turn.Utterance, Span{v.Value, v.Start, v.End}, field, append(indices, i, j)...)
				}
			}
		}
	}
	if turn.SlotsToFill != nil {
		slots(turn.SlotsToFill.SlotValueTable, "slots_to_fill.slot_value_table[].values[]")
	}
	for i, act := range turn.DialogActs {
		slots(act.SlotValueTable, "dialog_acts[].slot_value_table[].values[]", i)
	}
	for i, entity := range turn.NamedEntityRecognition {
		for j, mention := range entity.Values {
			check(turn.Utterance, mention, "named_entity_recognition[].values[]", i, j)
		}
	}
	for i, mention := range turn.Characters { // its value is the person meant, not the word
		check(turn.Utterance, Span{Start: mention.Start, End: mention.End}, "characters[]", i)
	}
	for i, aspect := range turn.Aspects {
		if aspect.Target != nil {
			check(turn.Utterance, *aspect.Target, "aspects[].target", i)
		}
		if aspect.Opinion != nil {
			check(turn.Utterance, *aspect.Opinion, "aspects[].opinion", i)
		}
	}
	for i, emotion := range turn.Emotions {
		for j, e := range emotion.Evidences {
			text := turn.Utterance
			if e.Turn != nil {
				if text = ""; *e.Turn >= 0 && *e.Turn < len(a.record.Dialog) {
					text = a.record.Dialog[*e.Turn].Utterance
				}
			}
			check(text, Span{e.Span, e.Start, e.End}, "emotions[].evidences[]", i, j)
		}
	}
}
