package loose

import (
	"github.com/babizoo/babizoo/internal/data/fingerprint"
	"github.com/babizoo/babizoo/unified"
)

// Match is an item that a record matches.
type Match struct {
	// ID is that of the item's example or record, and Place that of its record.
	ID    string
	Place Place
	Rule  Rule
}

// hit is a Match that has only the item's number. The zero value is no match.
type hit struct {
	item int
	rule Rule
}

func (h hit) isFound() bool { return h.rule != "" }

// earliest returns the hit whose item was added first, and of two with one item that of the rule Equal, or else a.
func earliest(a, b hit) hit {
	switch {
	case !b.isFound():
		return a
	case !a.isFound(), b.item < a.item, b.item == a.item && b.rule == Equal:
		return b
	}
	return a
}

// Finder finds the items that records match. It reuses its memory, and so is for one goroutine.
type Finder struct {
	index   *Index
	content content
	// self is the record's own place, if it is in the index.
	self *Place

	// byTurn has what the example of each turn matches by its questions, and equals the item that it is equal to.
	byTurn []hit
	equals []hit
	// whole is what the record matches as a whole, and equalRecord the item that it is equal to.
	whole       hit
	equalRecord hit

	search phraseSearch
	// answers has the results of firstWithAnswer, since a record may repeat a question before one long reply.
	answers map[answerSearch]hit
	// shared counts, by item, the turns that each dialog shares with the one that is looked for. It is 0 but for the
	// items in sharers.
	shared  []uint32
	sharers []int
}

// NewFinder returns a Finder of the index's items.
func (x *Index) NewFinder() *Finder {
	return &Finder{index: x, shared: make([]uint32, len(x.uncommonTurns))}
}

// Read looks for what a record matches, which the other methods then tell. For a record that is in the index itself,
// self is its place, and otherwise nil.
func (f *Finder) Read(r *unified.Record, self *Place) {
	c := &f.content
	c.read(r)
	f.self = self
	f.answers = emptied(f.answers)
	f.byTurn = append(f.byTurn[:0], make([]hit, len(r.Dialog))...)
	f.equals = append(f.equals[:0], make([]hit, len(r.Dialog))...)

	for _, e := range c.exchanges {
		if e.isItem {
			f.equals[e.turn] = f.first(c.exchangeKey(e, f.index.options), Equal)
		}
		f.byTurn[e.turn] = f.equals[e.turn]
	}
	f.findHeld()
	for _, e := range c.exchanges {
		f.byTurn[e.turn] = earliest(f.byTurn[e.turn], f.findReordered(e))
	}
	f.passOn()

	f.equalRecord = f.first(c.recordKey(), Equal)
	if c.isOneItem() {
		f.equalRecord = f.equals[c.exchanges[0].turn]
	}
	f.whole = earliest(f.first(c.recordKey(), Equal), f.findDialog())
}

// passOn gives a turn's match to the later turns whose prompts show it. In a dialog that is all of them, and in a story
// the feedback on an answer.
func (f *Finder) passOn() {
	for i := 1; i < len(f.byTurn); i++ {
		if !f.content.isStory || f.content.record.Dialog[i].Has(unified.Teacher) {
			f.byTurn[i] = earliest(f.byTurn[i], f.byTurn[i-1])
		}
	}
}

// first returns the first item that has the key.
func (f *Finder) first(key uint64, rule Rule) hit {
	entries := f.index.tables.items.find(key)
	if len(entries) == 0 {
		return hit{}
	}
	return hit{item: int(entries[0].value), rule: rule}
}

// maxAnswers is how many of the items with one key are tried for their answer.
const maxAnswers = 64

// firstWithAnswer returns the first item that has the key, and whose answer the reply holds.
func (f *Finder) firstWithAnswer(key uint64, rule Rule, reply span) hit {
	entries := f.index.tables.items.find(key)
	asked := answerSearch{key: key, reply: reply}
	if found, isKnown := f.answers[asked]; isKnown || len(entries) == 0 {
		return found
	}

	var found hit
	for _, e := range entries[:min(len(entries), maxAnswers)] {
		if f.content.text.holds(reply, f.index.item(int(e.value)).answer()) {
			found = hit{item: int(e.value), rule: rule}
			break
		}
	}
	f.answers[asked] = found
	return found
}

type answerSearch struct {
	key   uint64
	reply span
}

// emptied returns an empty map. It does not reuse a large one, since each clearing of that would take as long as the
// first.
func emptied[K comparable, V any](m map[K]V) map[K]V {
	const large = 1024
	if m == nil || len(m) > large {
		return map[K]V{}
	}
	clear(m)
	return m
}

// OfExample returns the first item that the example of a turn matches. For nil, it is the first that any part of the
// record matches.
func (f *Finder) OfExample(turn *int) (Match, bool) {
	found := earliest(f.whole, f.ofQuestions(turn))
	if !found.isFound() {
		return Match{}, false
	}
	return Match{ID: f.index.idOf(found.item), Place: f.index.placeOf(found.item), Rule: found.rule}, true
}

func (f *Finder) ofQuestions(turn *int) hit {
	if turn != nil {
		return f.byTurn[*turn]
	}
	var found hit
	for _, h := range f.byTurn {
		found = earliest(found, h)
	}
	return found
}

// QuestionHash returns a fingerprint for the question that a turn answers, in a record that is in the index. Questions
// that match one item have the same. One without letters has none, and gets the exact hash that is given.
func (f *Finder) QuestionHash(turn int, exact fingerprint.Hash) fingerprint.Hash {
	return f.hashOf(f.equals[turn], f.byTurn[turn], exact)
}

// RecordHash is QuestionHash for the whole record.
func (f *Finder) RecordHash(exact fingerprint.Hash) fingerprint.Hash {
	return f.hashOf(f.equalRecord, earliest(f.whole, f.ofQuestions(nil)), exact)
}

// CopyHash returns a fingerprint that the record shares with those that it matches as a whole. To hold another's
// question does not make it a copy.
func (f *Finder) CopyHash(exact fingerprint.Hash) fingerprint.Hash {
	if f.content.isOneItem() {
		return f.RecordHash(exact)
	}
	return f.hashOf(f.equalRecord, f.whole, exact)
}

// hashOf returns the fingerprint of the first match, unless that is no earlier than the record of the first equal item.
// For a dialog holds its own earlier questions, and is no repeat of those.
func (f *Finder) hashOf(equal, first hit, exact fingerprint.Hash) fingerprint.Hash {
	if !equal.isFound() {
		return exact
	}
	chosen := equal
	if first.isFound() && f.index.placeOf(first.item).Before(f.index.placeOf(equal.item)) {
		chosen = first
	}
	return fingerprint.Hash{Hi: scramble(uint64(chosen.item)), Lo: uint64(chosen.item)}
}
