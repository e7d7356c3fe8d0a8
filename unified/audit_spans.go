package unified

import (
	"fmt"
	"slices"
	"unicode/utf8"
)

const spanRule = "span"

// checkAnswerSpan checks the turn's Start and End, which point into another turn or into the knowledge text.
func (a *auditor) checkAnswerSpan(turn *Turn) {
	r := a.record
	var text string
	switch {
	case turn.DialogTurn != nil && *turn.DialogTurn >= len(r.Dialog):
		a.report(spanRule, "dialog_turn", "is %d, but the dialog has %d turns", *turn.DialogTurn, len(r.Dialog))
		return
	case turn.DialogTurn != nil && *turn.DialogTurn >= 0:
		text = r.Dialog[*turn.DialogTurn].Utterance
	case r.Knowledge != nil && r.Knowledge.Text != nil:
		text = *r.Knowledge.Text
	default:
		return
	}

	if problem := spanProblem(text, turn.Start, turn.End, turn.Answers); problem != "" {
		a.report(spanRule, "start", "%s", problem)
	}
}

func (a *auditor) checkAnnotationSpans(turn *Turn) {
	text := turn.Utterance
	if turn.SlotsToFill != nil {
		a.checkSlots(text, turn.SlotsToFill.SlotValueTable, "slots_to_fill")
	}
	for i, act := range turn.DialogActs {
		a.checkSlots(text, act.SlotValueTable, "dialog_acts[%d]", i)
	}
	for i, entity := range turn.NamedEntityRecognition {
		for j, mention := range entity.Values {
			a.checkSpan(text, mention, "named_entity_recognition[%d].values[%d]", i, j)
		}
	}
	for i, mention := range turn.Characters {
		mention.Value = nil // it names the person who is meant, whom the text may call "she"
		a.checkSpan(text, mention, "characters[%d]", i)
	}
	for i, aspect := range turn.Aspects {
		if aspect.Target != nil {
			a.checkSpan(text, *aspect.Target, "aspects[%d].target", i)
		}
		if aspect.Opinion != nil {
			a.checkSpan(text, *aspect.Opinion, "aspects[%d].opinion", i)
		}
	}
	for i, emotion := range turn.Emotions {
		for j, evidence := range emotion.Evidences {
			span := Span{Value: evidence.Span, Start: evidence.Start, End: evidence.End}
			a.checkSpan(a.evidenceText(turn, evidence), span, "emotions[%d].evidences[%d]", i, j)
		}
	}
}

// evidenceText returns the utterance that an evidence of the turn points into, or "" if there is no such turn.
func (a *auditor) evidenceText(turn *Turn, evidence Evidence) string {
	if evidence.Turn == nil {
		return turn.Utterance
	}
	if *evidence.Turn < 0 || *evidence.Turn >= len(a.record.Dialog) {
		return ""
	}
	return a.record.Dialog[*evidence.Turn].Utterance
}

// checkSpan checks a span of text. The span's path in the turn is formatted only if there is a finding.
func (a *auditor) checkSpan(text string, span Span, pathFormat string, indices ...any) {
	if problem := span.problem(text); problem != "" {
		a.report(spanRule, fmt.Sprintf(pathFormat, indices...), "%s", problem)
	}
}

// checkSlots is checkSpan for each value of a slot_value_table. The path is that of the object that has the table.
func (a *auditor) checkSlots(text string, slots []Slot, pathFormat string, indices ...any) {
	for i, slot := range slots {
		for j, value := range slot.Values {
			span := Span{Value: value.Value, Start: value.Start, End: value.End}
			if problem := span.problem(text); problem != "" {
				owner := fmt.Sprintf(pathFormat, indices...)
				a.report(spanRule, fmt.Sprintf("%s.slot_value_table[%d].values[%d]", owner, i, j), "%s", problem)
			}
		}
	}
}

// problem is spanProblem for a span with one value or none.
func (s Span) problem(text string) string {
	if s.Value == nil {
		return spanProblem(text, s.Start, s.End, nil)
	}
	return spanProblem(text, s.Start, s.End, []string{*s.Value})
}

// spanProblem says what is wrong with a span of text, or returns "". The span must lie within the text and, if any
// values are given, must equal one of them.
func spanProblem(text string, start, end *int, values []string) string {
	if start == nil || end == nil || *start < 0 {
		return "" // there is no span, or Check reports it
	}
	length := utf8.RuneCountInString(text)
	if *start > *end || *end > length {
		return fmt.Sprintf("%d to %d is no span of a text of %d code points", *start, *end, length)
	}

	var covered string
	if length == len(text) { // each code point is one byte
		covered = text[*start:*end]
	} else {
		covered = string([]rune(text)[*start:*end])
	}
	if len(values) == 0 || slices.Contains(values, covered) {
		return ""
	}
	const format = "the span %d to %d reads %.60q, not %.60q; spans count code points, and exclude their end"
	return fmt.Sprintf(format, *start, *end, covered, values[0])
}
