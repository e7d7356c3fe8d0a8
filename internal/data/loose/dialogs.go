package loose

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/babizoo/babizoo/unified"
)

// This file has the rule SharesTurns. To share most turns is not enough, since any two dialogs of dialog bAbI do. So a
// turn weighs as much as it is rare: the logarithm of the index's dialogs, divided by those that have the turn. That is
// how surprising it would be to share the turn by chance.

const (
	// minDialogTurns is the least that a dialog of the index has. With two it is a question and its answer.
	minDialogTurns = 3
	// maxDialogsPerTurn is the most dialogs that are looked at for having one turn. It keeps the time for a dialog
	// from growing with the index. A more common turn counts only once a rarer one has named the dialog.
	maxDialogsPerTurn = 1024
	// minSurprise is the weight that the turns of a match need in a small index. It stands for one in a million.
	minSurprise = 14
)

// turnSet is what is compared of a dialog.
type turnSet struct {
	// turns has the hashes of what the speakers say, sorted and each once.
	turns []uint32
	// results is the hash of what its first call returned, or 0.
	results uint32
}

// dialogList has the turnSet of each item that is a dialog.
type dialogList struct {
	dialogs []listedDialog
	turns   []uint32
}

type listedDialog struct {
	item    uint32 // its index in the Part
	results uint32
	end     int // of its turns
}

func (l *dialogList) add(item int, set turnSet) {
	l.turns = append(l.turns, set.turns...)
	l.dialogs = append(l.dialogs, listedDialog{item: uint32(item), results: set.results, end: len(l.turns)})
}

func (l *dialogList) find(item int) turnSet {
	i := sort.Search(len(l.dialogs), func(i int) bool { return int(l.dialogs[i].item) >= item })
	start := 0
	if i > 0 {
		start = l.dialogs[i-1].end
	}
	return turnSet{turns: l.turns[start:l.dialogs[i].end], results: l.dialogs[i].results}
}

// countUncommonTurns returns, for each of a number of items, how many of its dialog's turns are not too common to be
// looked up.
func countUncommonTurns(turns *table, items int) []uint32 {
	counts := make([]uint32, items)
	for rest := turns.entries; len(rest) > 0; {
		dialogs := sort.Search(len(rest), func(i int) bool { return rest[i].key() > rest[0].key() })
		if dialogs <= maxDialogsPerTurn {
			for _, e := range rest[:dialogs] {
				counts[e.value]++
			}
		}
		rest = rest[dialogs:]
	}
	return counts
}

func (p *Part) addDialog(number int) {
	set := p.content.ownTurns()
	if len(set.turns) < minDialogTurns {
		return
	}
	p.dialogs.add(number, set)
	for _, turn := range set.turns {
		p.tables.turns.add(uint64(turn), number)
	}
}

// ownTurns returns the record's dialog. A story has none. System prompts, results and silent turns do not count among
// the turns, because a copy in another format often lacks them.
func (c *content) ownTurns() turnSet {
	if c.isStory {
		return turnSet{}
	}
	var spoken []phrase
	var results uint32
	for i := range c.record.Dialog {
		turn := &c.record.Dialog[i]
		said := c.text.phrase(c.turns[i])
		switch {
		case turn.Has(unified.KB), turn.Has(unified.Tool):
			results = cmp.Or(results, uint32(scramble(said.hash)))
		case !turn.Has(unified.Instruction):
			spoken = append(spoken, said)
		}
	}
	return turnSet{turns: c.hashTurns(spoken), results: results}
}

// pastedTurns returns the lines of an utterance as the turns of a dialog, without their speakers' names.
func (c *content) pastedTurns(utterance string) turnSet {
	const maxNameBytes = 40
	var phrases []phrase
	for line := range strings.Lines(utterance) {
		if name, said, hasName := strings.Cut(line, ":"); hasName && len(name) <= maxNameBytes {
			line = said
		}
		phrases = append(phrases, c.phraseOf(line))
	}
	return turnSet{turns: c.hashTurns(phrases)}
}

func (c *content) hashTurns(phrases []phrase) []uint32 {
	silence := c.phraseOf("<SILENCE>")
	var turns []uint32
	for _, p := range phrases {
		if p.length > 0 && p != silence {
			turns = append(turns, uint32(scramble(p.hash)))
		}
	}
	slices.Sort(turns)
	return slices.Compact(turns)
}

// findDialog tries the record's own turns, and then each user's message that may have a dialog pasted into it.
func (f *Finder) findDialog() hit {
	c := &f.content
	if f.index.dialogs == 0 {
		return hit{}
	}
	found := f.matchTurns(c.ownTurns())
	for i := range c.record.Dialog {
		turn := &c.record.Dialog[i]
		if turn.Has(unified.User) && strings.Count(turn.Utterance, "\n") >= minDialogTurns-1 {
			found = earliest(found, f.matchTurns(c.pastedTurns(turn.Utterance)))
		}
	}
	return found
}

// weighedTurns are the turns of a dialog that is looked for.
type weighedTurns struct {
	turnSet
	// dialogs has the number of other dialogs in the index that have each turn.
	dialogs []int
	// known counts the turns that some have.
	known int
}

// matchTurns returns the first dialog of the index that the turns match.
func (f *Finder) matchTurns(set turnSet) hit {
	turns := set.turns
	if len(turns) < 2 {
		return hit{}
	}
	own := weighedTurns{turnSet: set, dialogs: make([]int, len(turns))}
	common := 0
	for i, turn := range turns {
		entries := f.index.tables.turns.find(uint64(turn))
		own.dialogs[i] = f.countOthers(entries)
		if own.dialogs[i] > 0 {
			own.known++
		}
		if len(entries) > maxDialogsPerTurn {
			common++
		} else {
			f.countShared(entries)
		}
	}

	var found hit
	for _, number := range f.sharers {
		shared := int(f.shared[number])
		f.shared[number] = 0
		// Thousands of dialogs may share a turn or two. The counts alone rule out those that isSameDialog would refuse.
		sharesAllOfOwn := shared == own.known-common
		sharesAllOfOther := shared == int(f.index.uncommonTurns[number])
		sharesMost := 2*shared > len(turns)
		mayMatch := sharesAllOfOwn || sharesAllOfOther || sharesMost
		isLater := found.isFound() && number > found.item
		if !mayMatch || isLater {
			continue
		}
		part, index := f.index.locate(number)
		if !f.isSelf(number) && f.isSameDialog(own, f.index.parts[part].dialogs.find(index)) {
			found = hit{item: number, rule: SharesTurns}
		}
	}
	f.sharers = f.sharers[:0]
	return found
}

// countShared notes one more shared turn for each of the dialogs that have it.
func (f *Finder) countShared(entries []entry) {
	for _, e := range entries {
		if f.shared[e.value] == 0 {
			f.sharers = append(f.sharers, int(e.value))
		}
		f.shared[e.value]++
	}
}

// countOthers returns the number of dialogs that have a turn, but for the record's own.
func (f *Finder) countOthers(entries []entry) int {
	if f.self == nil {
		return len(entries)
	}
	i := sort.Search(len(entries), func(i int) bool { return !f.index.placeOf(int(entries[i].value)).Before(*f.self) })
	if i < len(entries) && f.isSelf(int(entries[i].value)) {
		return len(entries) - 1
	}
	return len(entries)
}

func (f *Finder) isSelf(number int) bool { return f.self != nil && f.index.placeOf(number) == *f.self }

// isSameDialog reports whether a dialog is another of the index in disguise.
func (f *Finder) isSameDialog(own weighedTurns, other turnSet) bool {
	// A turn is rare if no other dialog has it. In a large index, the dialog may be there two or three times.
	rareLimit := min(max(f.index.dialogs/100, 1), 3)
	unique := math.Log(float64(f.index.dialogs + 1)) // the weight of a turn that one dialog has

	shared := 0
	rare := 0
	surprise := 0.0
	for i, turn := range own.turns {
		if _, isShared := slices.BinarySearch(other.turns, turn); !isShared {
			continue
		}
		shared++
		surprise += unique - math.Log(float64(own.dialogs[i]))
		if own.dialogs[i] <= rareLimit {
			rare++
		}
	}

	switch {
	case shared == len(own.turns): // It is a part of the other, which must be more than the greeting.
		return 2*shared >= len(other.turns) || surprise >= 2*unique
	case shared == len(other.turns): // It holds all of the other.
		return rare > 0 || surprise >= 2*unique
	case 2*shared <= len(own.turns):
		return false
	case 2*rare > len(own.turns):
		return true
	}
	// Dialogs that are made of the same phrases differ in their results, or in turns that other dialogs have. An edit
	// makes new turns.
	hasOtherResults := own.results != 0 && other.results != 0 && own.results != other.results
	isEdited := shared == own.known && !hasOtherResults
	needed := max(2*unique, minSurprise)
	// Two generated dialogs seldom differ in just one turn, since another request brings another reply. So less
	// evidence will do.
	differsInOneTurn := shared == len(own.turns)-1 && shared == len(other.turns)-1
	if differsInOneTurn {
		needed = minSurprise / 2
	}
	return isEdited && surprise >= needed
}
