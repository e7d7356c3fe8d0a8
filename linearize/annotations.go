package linearize

import (
	"cmp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/unified"
)

// The families whose completion is an annotation of a turn.

func text(optional *string) string {
	if optional == nil {
		return ""
	}
	return *optional
}

func collect[T any](items []T, word func(T) string) []string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = word(item)
	}
	return words
}

// annotate shows the dialog up to and with the turn, if the turn has the annotation.
func (d *draft) annotate(field string, present bool, cue string, labels ...string) string {
	if !present {
		return field
	}
	d.addTurns(0, d.index+1)
	return d.label(cue, labels...)
}

// pairs returns slot=value for each value, by slot name.
func pairs(prefix string, slots []unified.Slot) (all []string) {
	bySlot := func(a, b unified.Slot) int { return cmp.Compare(text(a.Slot), text(b.Slot)) }
	for _, slot := range slices.SortedStableFunc(slices.Values(slots), bySlot) {
		relation := "="
		if given := text(slot.Relation); given != "" && given != "=" && !strings.HasPrefix(given, "equal") {
			relation = " " + given + " "
		}
		if len(slot.Values) == 0 {
			all = append(all, prefix+text(slot.Slot))
		}
		for _, value := range slot.Values {
			all = append(all, prefix+text(slot.Slot)+relation+cmp.Or(text(value.Value), text(value.CanonicalValue)))
		}
	}
	return all
}

// state leaves a reply out of the prompt: an API call spells out the state that it carries.
func state(d *draft) string {
	states := d.turn().BeliefState
	if states == nil {
		return "belief_state"
	}
	byDomain := func(a, b unified.BeliefState) int { return cmp.Compare(text(a.Domain), text(b.Domain)) }
	states = slices.SortedStableFunc(slices.Values(states), byDomain)
	var labels []string
	for _, s := range states {
		prefix := ""
		if s.Domain != nil && byDomain(states[0], states[len(states)-1]) != 0 {
			prefix = *s.Domain + "."
		}
		labels = append(labels, pairs(prefix, s.InformedSlotValueTable)...)
	}
	d.addTurns(0, d.index)
	if !d.turn().IsReply() {
		d.addTurns(d.index, d.index+1)
	}
	return d.label("State", labels...)
}

func slotFilling(d *draft) string {
	slots := d.turn().SlotsToFill
	if slots == nil {
		return "slots_to_fill"
	}
	return d.annotate("", true, "Slots", pairs("", slots.SlotValueTable)...)
}

func intents(d *draft) string {
	names := d.turn().ActiveIntents
	return d.annotate("active_intents", names != nil, "Intents", names...)
}

func emotions(d *draft) string {
	felt := d.turn().Emotions
	return d.annotate("emotions", felt != nil, "Emotions",
		collect(felt, func(e unified.Emotion) string { return cmp.Or(text(e.Emotion), text(e.Sentiment)) })...)
}

func rewriting(d *draft) string {
	return d.annotate("rewritten", d.turn().Rewritten != nil, "Rewritten", text(d.turn().Rewritten))
}

func sql(d *draft) string {
	d.addKnowledge()
	return d.annotate("sql", d.turn().SQL != nil, "SQL", text(d.turn().SQL))
}

// characters gives mention=person, or the person alone where the mention has no place.
func characters(d *draft) string {
	turn := d.turn()
	runes := []rune(turn.Utterance)
	return d.annotate("characters", turn.Characters != nil, "Characters", collect(turn.Characters, func(c unified.Span) string {
		if c.Start == nil || c.End == nil || *c.Start < 0 || *c.Start >= *c.End || *c.End > len(runes) {
			return text(c.Value)
		}
		return string(runes[*c.Start:*c.End]) + "=" + text(c.Value)
	})...)
}

func aspects(d *draft) string {
	opinions := d.turn().Aspects
	value := func(span *unified.Span) *string {
		if span == nil {
			return nil
		}
		return span.Value
	}
	return d.annotate("aspects", opinions != nil, "Opinions", collect(opinions, func(a unified.Aspect) string {
		var parts []string
		for i, part := range []*string{value(a.Target), a.Category, value(a.Opinion), a.Sentiment} {
			if part != nil {
				parts = append(parts, [...]string{"target=", "category=", "opinion=", "sentiment="}[i]+*part)
			}
		}
		return strings.Join(parts, ", ")
	})...)
}
