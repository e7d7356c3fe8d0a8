package linearize

import (
	"cmp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/unified"
)

// This file turns the values of annotations into the text of completions.

func orEmpty(optional *string) string {
	if optional == nil {
		return ""
	}
	return *optional
}

func formatEach[T any](items []T, format func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = format(item)
	}
	return texts
}

// formatStates returns the slots of all domains, sorted by domain. If there are several domains, each slot has its
// own as a prefix, as in "hotel.area=north".
func formatStates(states []unified.BeliefState) []string {
	if len(states) == 0 {
		return nil
	}
	byDomain := func(a, b unified.BeliefState) int { return cmp.Compare(orEmpty(a.Domain), orEmpty(b.Domain)) }
	states = slices.SortedStableFunc(slices.Values(states), byDomain)
	hasSeveralDomains := byDomain(states[0], states[len(states)-1]) != 0

	var texts []string
	for _, state := range states {
		prefix := ""
		if hasSeveralDomains && state.Domain != nil {
			prefix = *state.Domain + "."
		}
		texts = append(texts, formatSlots(prefix, state.InformedSlotValueTable)...)
	}
	return texts
}

// formatSlots returns "slot=value" for each value, sorted by slot. A slot without values gives its name alone.
func formatSlots(prefix string, slots []unified.Slot) []string {
	byName := func(a, b unified.Slot) int { return cmp.Compare(orEmpty(a.Slot), orEmpty(b.Slot)) }
	var texts []string
	for _, slot := range slices.SortedStableFunc(slices.Values(slots), byName) {
		name := orEmpty(slot.Slot)
		if len(slot.Values) == 0 {
			texts = append(texts, prefix+name)
		}
		for _, value := range slot.Values {
			text := cmp.Or(orEmpty(value.Value), orEmpty(value.CanonicalValue))
			texts = append(texts, prefix+name+slotOperator(slot)+text)
		}
	}
	return texts
}

// slotOperator returns what stands between a slot and its value. Datasets spell equality in several ways.
func slotOperator(slot unified.Slot) string {
	relation := orEmpty(slot.Relation)
	if relation == "" || relation == "=" || strings.HasPrefix(relation, "equal") {
		return "="
	}
	return " " + relation + " "
}

// formatDialogAct returns a text such as "inform(area=north, price=low)".
func formatDialogAct(act unified.DialogAct) string {
	return orEmpty(act.Act) + "(" + strings.Join(formatSlots("", act.SlotValueTable), ", ") + ")"
}

func formatEmotion(e unified.Emotion) string {
	return cmp.Or(orEmpty(e.Emotion), orEmpty(e.Sentiment))
}

// formatMentions returns "mention=person" for each span, or the person alone if the span is not in the utterance.
func formatMentions(utterance string, spans []unified.Span) []string {
	runes := []rune(utterance)
	return formatEach(spans, func(span unified.Span) string {
		if !isWithin(span, len(runes)) {
			return orEmpty(span.Value)
		}
		return string(runes[*span.Start:*span.End]) + "=" + orEmpty(span.Value)
	})
}

// isWithin reports whether the span marks some characters of a text of the given length.
func isWithin(span unified.Span, length int) bool {
	if span.Start == nil || span.End == nil {
		return false
	}
	return 0 <= *span.Start && *span.Start < *span.End && *span.End <= length
}

// formatAspect returns the fields that the aspect has, as in "target=soup, sentiment=negative".
func formatAspect(aspect unified.Aspect) string {
	var fields []string
	add := func(name string, value *string) {
		if value != nil {
			fields = append(fields, name+"="+*value)
		}
	}
	add("target", spanValue(aspect.Target))
	add("category", aspect.Category)
	add("opinion", spanValue(aspect.Opinion))
	add("sentiment", aspect.Sentiment)
	return strings.Join(fields, ", ")
}

func spanValue(span *unified.Span) *string {
	if span == nil {
		return nil
	}
	return span.Value
}

// formatRelatedPair returns a text such as "Ann and Bo: siblings, colleagues".
func formatRelatedPair(pair unified.InstanceRelation) string {
	names := formatEach(pair.Relations, func(r unified.Relation) string { return orEmpty(r.Relation) })
	return orEmpty(pair.Instance1) + " and " + orEmpty(pair.Instance2) + ": " + strings.Join(names, ", ")
}
