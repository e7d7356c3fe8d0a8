package linearize

import (
	"slices"
	"strings"
	"unicode"

	"github.com/babizoo/babizoo/internal/base/words"
	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/unified"
)

// This file finds what a completion names, such as a restaurant or a phone number. A model can only copy that from
// its prompt, so a token budget must keep a line that holds it.

// These bound the work for a completion that is a long list, and for a dialog that is very long.
const (
	maxNames        = 64
	maxTurnsPerName = 256
)

// names returns what the draft's completion names, in lower case and each once. Where the record says itself what an
// answer rests on, there are none. It goes by the turn alone, and so may be called before the draft is composed.
func (d *draft) names() []string {
	if d.isOfWholeRecord() {
		return nil
	}
	turn := d.turn()
	hasEvidence := len(evidenceTurns(turn)) > 0 || turn.Start != nil

	var found []string
	completion := turn.Utterance
	switch {
	case d.task == unified.TaskDST:
		found = stateValues(turn)
		completion = strings.Join(formatStates(turn.BeliefState, false), "; ")
	case isGoldReply(d.record, d.index, d.task) && !hasEvidence:
		found = slices.Concat(turn.Answers, stateValues(turn), actValues(turn), d.resultNames(), nameWords(completion))
	}

	completion = strings.ToLower(completion)
	var names []string
	for _, name := range found {
		name = strings.ToLower(name)
		if len(names) < maxNames && !slices.Contains(names, name) && holds(completion, name) {
			names = append(names, name)
		}
	}
	return names
}

// holds reports whether a text in lower case has the name as whole words.
func holds(text, name string) bool { return words.Next(text, name, 0) >= 0 }

func stateValues(turn *unified.Turn) []string {
	var values []string
	for _, state := range turn.BeliefState {
		values = appendSlotValues(values, state.InformedSlotValueTable)
	}
	return values
}

func actValues(turn *unified.Turn) []string {
	var values []string
	for _, act := range turn.DialogActs {
		values = appendSlotValues(values, act.SlotValueTable)
	}
	return values
}

func appendSlotValues(values []string, slots []unified.Slot) []string {
	for _, slot := range slots {
		for _, value := range slot.Values {
			values = append(values, orEmpty(value.Value))
		}
	}
	return values
}

// resultNames returns the names of what the latest call has returned. Those can be plain words, such as "prezzo".
func (d *draft) resultNames() []string {
	o := d.outline()
	count, _ := slices.BinarySearch(o.turnsWithResults, d.index+1)
	if count == 0 {
		return nil
	}
	if latest := o.turnsWithResults[count-1]; latest != o.namedTurn {
		o.namedTurn = latest
		o.resultNames = dialog.ResultNames(d.record.Dialog[latest].QueryingResult)
	}
	return o.resultNames
}

// nameWords returns the words of a text that look like names: those with a digit or an underscore, and those with a
// capital that do not open a sentence. A single character, such as "I" or the number of an item, is none.
func nameWords(text string) []string {
	var names []string
	for sentence := range strings.FieldsFuncSeq(text, endsSentence) {
		isFirst := true
		for word := range strings.FieldsFuncSeq(sentence, isNoWordRune) {
			isCode := strings.ContainsFunc(word, func(r rune) bool { return r == '_' || unicode.IsDigit(r) })
			isProper := !isFirst && strings.ContainsFunc(word, unicode.IsUpper)
			if len(word) > 1 && (isCode || isProper) {
				names = append(names, word)
			}
			isFirst = false
		}
	}
	return names
}

func endsSentence(r rune) bool { return strings.ContainsRune(".!?\n", r) }

func isNoWordRune(r rune) bool { return !words.IsWordRune(r) }

// mentionsBefore returns, for each of the draft's names, a turn before the given index that holds it, if there is
// one. It serves a dialog that is longer than the window, and so must not read all earlier turns for each example.
func (d *draft) mentionsBefore(end int) []int {
	names := d.names()
	if len(names) == 0 {
		return nil
	}
	turnsByWord := d.turnsByWord()

	var mentions []int
	for _, name := range names {
		// The turns that have the name's rarest word are the fewest to look through.
		var rarest []int
		for i, word := range strings.FieldsFunc(name, isNoWordRune) {
			if turns := turnsByWord[word]; i == 0 || len(turns) < len(rarest) {
				rarest = turns
			}
		}
		count, _ := slices.BinarySearch(rarest, end)
		for _, i := range slices.Backward(rarest[max(count-maxTurnsPerName, 0):count]) {
			if holds(strings.ToLower(d.record.Dialog[i].Utterance), name) {
				mentions = append(mentions, i)
				break
			}
		}
	}
	return mentions
}

// turnsByWord returns the indices of the turns that have each word, in lower case.
func (d *draft) turnsByWord() map[string][]int {
	o := d.outline()
	if o.turnsByWord != nil {
		return o.turnsByWord
	}
	o.turnsByWord = map[string][]int{}
	for i := range d.record.Dialog {
		for word := range strings.FieldsFuncSeq(strings.ToLower(d.record.Dialog[i].Utterance), isNoWordRune) {
			if turns := o.turnsByWord[word]; len(turns) == 0 || turns[len(turns)-1] != i {
				o.turnsByWord[word] = append(turns, i)
			}
		}
	}
	return o.turnsByWord
}
