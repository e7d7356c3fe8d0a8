package zoo

import (
	"strings"
	"unicode/utf8"

	"github.com/babizoo/babizoo/unified"
)

// This file has what the four datasets of intents share.

// request appends a user's turn as an example of intent detection.
func (d *draft) request(utterance, intent string) *unified.Turn {
	turn := d.say(unified.User, utterance, unified.TaskID)
	turn.ActiveIntents = []string{intent}
	return turn
}

// markedText is an utterance that is put together from pieces, some of which are the values of slots.
type markedText struct {
	text  strings.Builder
	runes int
	slots []string
	spans []unified.Span
}

// add appends a piece. slot is "" for plain words. A value's span leaves out the white space around it.
func (m *markedText) add(piece, slot string) {
	if slot != "" {
		words := strings.TrimSpace(piece)
		spaceBefore, _, _ := strings.Cut(piece, words)
		start := m.runes + utf8.RuneCountInString(spaceBefore)
		end := start + utf8.RuneCountInString(words)
		m.slots = append(m.slots, slot)
		m.spans = append(m.spans, unified.Span{Value: &words, Start: &start, End: &end})
	}
	m.text.WriteString(piece)
	m.runes += utf8.RuneCountInString(piece)
}

// markedRequest is request for an utterance with slots.
func (d *draft) markedRequest(m *markedText, intent string) {
	turn := d.request(m.text.String(), intent)
	for i, slot := range m.slots {
		fillSlot(turn, slot, slotValue(m.spans[i]))
	}
	if turn.SlotsToFill != nil {
		turn.SlotsToFill.Intent = &intent
	}
}
