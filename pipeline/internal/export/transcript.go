package export

import (
	"context"
	"strings"

	"github.com/babizoo/babizoo/unified"
)

// utterance is a turn as CAMS has it.
type utterance struct {
	Speaker string `json:"speaker"`
	Text    string `json:"text"`
	APLabel string `json:"ap_label"`
	DALabel string `json:"da_label"`
	Slots   struct {
		Food     string `json:"food_type,omitzero"`
		Location string `json:"location,omitzero"`
		Guests   string `json:"num_guests,omitzero"`
		Price    string `json:"price,omitzero"`
	} `json:"slots"`
}

const userSpeaker, systemSpeaker = "USR", "SYS"

// transcriber turns a subset's records into what was said aloud.
type transcriber struct {
	booking bool            // the dialogs are dialog bAbI's, whose calls and names the converter knows
	names   map[string]bool // the restaurants that no underscore marks
}

func newTranscriber(ctx context.Context, s *Subset) (*transcriber, error) {
	t := &transcriber{booking: s.Shards[0].Dataset == "dialog_babi", names: map[string]bool{}}
	if !t.booking {
		return t, nil
	}
	// A dialog can name a restaurant that only another's results list.
	return t, each(s.everySplit(ctx), func(r *unified.Record) error {
		for i := range r.Dialog {
			if !r.Dialog[i].Has(unified.KB) {
				continue
			}
			for result := range strings.Lines(r.Dialog[i].Utterance) {
				if name, _, _ := strings.Cut(result, " "); !strings.Contains(name, "_") && !t.names[name] {
					t.names[strings.Clone(name)] = true
				}
			}
		}
		return nil
	})
}

func (t *transcriber) utterances(r *unified.Record) []utterance {
	all := []utterance{}
	for _, text := range knowledgeLines(r) {
		all = append(all, utterance{Speaker: userSpeaker, Text: text})
	}
	lastReply, lastLine := 0, -1
	for i := range r.Dialog {
		turn := &r.Dialog[i]
		switch {
		case turn.Utterance == "" || turn.Utterance == "<SILENCE>" || turn.Has(unified.KB):
		case t.booking && turn.Query != nil:
			if lastLine == turn.LineID-1 {
				all[lastReply].setSlots(strings.Fields(turn.Utterance)[1:])
			}
		case turn.IsReply():
			lastReply, lastLine = len(all), turn.LineID
			all = append(all, utterance{Speaker: systemSpeaker, Text: t.mark(turn.Utterance, t.names)})
		default: // a user who says "ask" or "venue" means no restaurant
			all = append(all, utterance{Speaker: userSpeaker, Text: t.mark(turn.Utterance, nil)})
		}
	}
	return all
}

func (u *utterance) setSlots(arguments []string) {
	switch s := &u.Slots; len(arguments) {
	case 3:
		s.Food, s.Location, s.Price = arguments[0], arguments[1], arguments[2]
	case 4:
		s.Food, s.Location, s.Guests, s.Price = arguments[0], arguments[1], arguments[2], arguments[3]
	}
}

// mark puts < and > around the values of the KB.
func (t *transcriber) mark(text string, names map[string]bool) string {
	if !t.booking {
		return text
	}
	words := strings.Split(text, " ")
	for i, word := range words {
		isVerb := i > 0 && words[i-1] == "can" // "You can ask for restaurants", and Ask is one
		if strings.Contains(word, "_") || names[word] && !isVerb {
			words[i] = "<" + word + ">"
		}
	}
	return strings.Join(words, " ")
}
