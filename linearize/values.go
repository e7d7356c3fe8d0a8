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

// distinct returns the texts without their repeats, in the same order.
func distinct(texts []string) []string {
	isSeen := map[string]bool{}
	return slices.DeleteFunc(texts, func(text string) bool {
		wasSeen := isSeen[text]
		isSeen[text] = true
		return wasSeen
	})
}

func compareDomains(a, b unified.BeliefState) int {
	return cmp.Compare(orEmpty(a.Domain), orEmpty(b.Domain))
}

func hasSeveralDomains(states []unified.BeliefState) bool {
	return slices.ContainsFunc(states, func(s unified.BeliefState) bool { return compareDomains(s, states[0]) != 0 })
}

// domainsOf returns the domains that some states name, sorted.
func domainsOf(states []unified.BeliefState) []string {
	var domains []string
	for _, state := range states {
		if domain := orEmpty(state.Domain); domain != "" {
			domains = append(domains, domain)
		}
	}
	slices.Sort(domains)
	return slices.Compact(domains)
}

// formatStates returns the slots of all domains, sorted by domain. With namesDomains, each slot has its domain as a
// prefix, as in "hotel.area=north".
func formatStates(states []unified.BeliefState, namesDomains bool) []string {
	var texts []string
	for _, state := range slices.SortedStableFunc(slices.Values(states), compareDomains) {
		domain := ""
		if namesDomains {
			domain = orEmpty(state.Domain)
		}
		texts = append(texts, formatState(domain, state.InformedSlotValueTable)...)
	}
	return texts
}

// formatState gives only the first of the values that a slot equals. They are ways to say one thing, and any of them
// is right. The domain may be "".
func formatState(domain string, slots []unified.Slot) []string {
	slots = slices.Clone(slots)
	for i := range slots {
		slot := &slots[i]
		if len(slot.Values) > 1 && slotOperator(*slot) == "=" {
			slot.Values = slot.Values[:1]
		}
		if domain != "" { // MultiWOZ has it in the slot's name already, as in "hotel-area"
			slot.Slot = new(strings.TrimPrefix(orEmpty(slot.Slot), domain+"-"))
		}
	}

	if domain == "" {
		return formatSlots("", slots)
	}
	return formatSlots(domain+".", slots)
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

// mention is some words of an utterance, and all who are meant by them. The words are "" if their place is not known.
type mention struct {
	words  string
	people []string
}

// groupMentions makes one mention of spans that follow each other and have one place, as those of "we" do.
func groupMentions(utterance string, spans []unified.Span) []mention {
	runes := []rune(utterance)
	var mentions []mention
	for i, span := range spans {
		switch {
		case !isWithin(span, len(runes)):
			mentions = append(mentions, mention{})
		case i == 0 || !isWithin(spans[i-1], len(runes)) || !haveOnePlace(span, spans[i-1]):
			mentions = append(mentions, mention{words: string(runes[*span.Start:*span.End])})
		}
		last := &mentions[len(mentions)-1]
		last.people = append(last.people, orEmpty(span.Value))
	}
	return mentions
}

func haveOnePlace(a, b unified.Span) bool { return *a.Start == *b.Start && *a.End == *b.End }

// formatMention returns a text such as "we=Ann, Bo", or the people alone if the mention has no words.
func formatMention(m mention) string {
	people := strings.Join(m.people, ", ")
	if m.words == "" {
		return people
	}
	return m.words + "=" + people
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
	return formatPair(pair) + ": " + strings.Join(names, ", ")
}

func formatPair(pair unified.InstanceRelation) string {
	return orEmpty(pair.Instance1) + " and " + orEmpty(pair.Instance2)
}
