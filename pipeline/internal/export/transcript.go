package export

import (
	"context"
	"strings"

	"github.com/babizoo/babizoo/unified"
)

// dialogBabi is the dataset that the public converter to CAMS was written for.
const dialogBabi = "dialog_babi"

// The speakers, as CAMS names them.
const (
	userSpeaker   = "USR"
	systemSpeaker = "SYS"
)

// utterance is a turn in CAMS. Its labels for the adjacency pair and the dialogue act are always empty.
type utterance struct {
	Speaker string `json:"speaker"`
	Text    string `json:"text"`
	APLabel string `json:"ap_label"`
	DALabel string `json:"da_label"`
	Slots   slots  `json:"slots"`
}

// slots are the arguments of one of dialog bAbI's API calls.
type slots struct {
	Food     string `json:"food_type,omitzero"`
	Location string `json:"location,omitzero"`
	Guests   string `json:"num_guests,omitzero"`
	Price    string `json:"price,omitzero"`
}

// transcriber reduces a subset's records to what was spoken: silences and the results of API calls are left out.
type transcriber struct {
	// isDialogBabi turns on the converter's rules for that dataset: API calls become slots, and values of the
	// knowledge base are put in angle brackets.
	isDialogBabi bool
	// restaurants has the restaurants' names that hold no underscore, and so look like ordinary words.
	restaurants map[string]bool
}

func newTranscriber(ctx context.Context, s *Subset) (*transcriber, error) {
	if s.dataset != dialogBabi {
		return &transcriber{}, nil
	}

	// A dialog can name a restaurant that is listed only in the results of another, even in another split.
	t := &transcriber{isDialogBabi: true, restaurants: map[string]bool{}}
	for r, err := range s.recordsOfAllSplits(ctx) {
		if err != nil {
			return nil, err
		}
		t.collectRestaurants(r)
	}
	return t, nil
}

// collectRestaurants notes the first word of each line of API results.
func (t *transcriber) collectRestaurants(r *unified.Record) {
	for i := range r.Dialog {
		turn := &r.Dialog[i]
		if !turn.Has(unified.KB) {
			continue
		}
		for result := range strings.Lines(turn.Utterance) {
			name, _, _ := strings.Cut(result, " ")
			if !strings.Contains(name, "_") && !t.restaurants[name] {
				t.restaurants[strings.Clone(name)] = true
			}
		}
	}
}

// utterances returns the record's transcript, which is never nil. The record's knowledge comes first, as if the
// user had said it.
func (t *transcriber) utterances(r *unified.Record) []utterance {
	all := []utterance{}
	for _, text := range knowledgeLines(r) {
		all = append(all, utterance{Speaker: userSpeaker, Text: text})
	}

	lastReply := -1 // its index in all
	lastReplyLine := 0
	for i := range r.Dialog {
		turn := &r.Dialog[i]
		if !isSpoken(turn) {
			continue
		}
		switch {
		case t.isDialogBabi && turn.Query != nil:
			// An API call is no utterance. It gives its arguments to the reply on the line before.
			if lastReply >= 0 && lastReplyLine == turn.LineID-1 {
				all[lastReply].Slots.set(turn.Utterance)
			}
		case turn.IsReply():
			lastReply = len(all)
			lastReplyLine = turn.LineID
			all = append(all, utterance{Speaker: systemSpeaker, Text: t.markValues(turn.Utterance, t.restaurants)})
		default:
			// There are restaurants called "ask" and "venue", but a user who says those words does not mean them.
			all = append(all, utterance{Speaker: userSpeaker, Text: t.markValues(turn.Utterance, nil)})
		}
	}
	return all
}

func isSpoken(turn *unified.Turn) bool {
	return turn.Utterance != "" && turn.Utterance != "<SILENCE>" && !turn.Has(unified.KB)
}

// set fills the slots from a call such as "api_call thai rome two cheap". The calls of task 6 do not give the number
// of guests.
func (s *slots) set(call string) {
	words := strings.Fields(call)
	switch len(words) {
	case 4:
		s.Food = words[1]
		s.Location = words[2]
		s.Price = words[3]
	case 5:
		s.Food = words[1]
		s.Location = words[2]
		s.Guests = words[3]
		s.Price = words[4]
	}
}

// markValues puts < and > around the values of the knowledge base: the given names, and words with an underscore.
func (t *transcriber) markValues(text string, names map[string]bool) string {
	if !t.isDialogBabi {
		return text
	}
	words := strings.Split(text, " ")
	for i, word := range words {
		// In "You can ask for restaurants", "ask" is not the restaurant of that name.
		isVerb := i > 0 && words[i-1] == "can"
		isName := names[word] && !isVerb
		if isName || strings.Contains(word, "_") {
			words[i] = "<" + word + ">"
		}
	}
	return strings.Join(words, " ")
}
