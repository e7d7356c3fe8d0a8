package loose

import (
	"slices"
	"sort"
	"strconv"

	"github.com/babizoo/babizoo/internal/base/textlist"
	"github.com/babizoo/babizoo/unified"
)

// Options are the choices for an Index.
type Options struct {
	// NeedsAnswer makes a question match only where it has the same answer. That suits a search for copies. Held-out
	// questions have been given away whatever the answer.
	NeedsAnswer bool
}

// item is a question or a whole record. Items are numbered in the order in which they were added.
type item struct {
	answerHash   uint64
	answerLength uint32
	// record is the number of its record in the Part.
	record uint32
}

func (i item) answer() phrase { return phrase{hash: i.answerHash, length: int(i.answerLength)} }

// tables are the ways to look something up.
type tables struct {
	// items gives the items that have a key of one of the rules.
	items table
	// phrases has the phraseKind of each passage and question, and starts their lengths, by their first letters.
	phrases table
	starts  table
	// turns gives the items whose dialogs have a turn.
	turns table
}

// The kinds of key in tables.items.
const (
	equalExchangeKey = iota + 1
	equalRecordKey
	loneQuestionKey
	questionWithPassageKey
	reorderedKey
)

// Part collects the items of some records, such as those of a shard. Parts can be filled side by side, and Join makes
// an Index of them.
type Part struct {
	options Options
	tables  tables
	items   []item
	ids     textlist.List // of the items
	records int
	// dialogs has the hashes of the turns of each item that is a dialog.
	dialogs dialogList
	content content
}

// NewPart returns an empty Part. All of an Index's must have the same options.
func NewPart(o Options) *Part { return &Part{options: o} }

// Add adds a record's items.
func (p *Part) Add(r *unified.Record) {
	c := &p.content
	c.read(r)

	numbers := map[unified.Task]int{} // of the examples so far
	next := 0                         // the first turn that numbers does not count
	for _, e := range c.exchanges {
		for ; next < e.turn; next++ {
			for _, task := range r.Dialog[next].Tasks {
				numbers[task]++
			}
		}
		if e.isItem && e.before.length()+e.question.length() > 0 {
			p.addQuestion(e, r.ID+"/"+string(e.task)+"/"+strconv.Itoa(numbers[e.task]))
		}
	}

	if !c.isOneItem() && c.text.length() > 0 {
		number := p.addItem(r.ID, phrase{})
		p.tables.items.add(c.recordKey(), number)
		p.addDialog(number)
	}
	p.records++
}

func (p *Part) addItem(id string, answer phrase) int {
	added := item{answerHash: answer.hash, answerLength: uint32(answer.length), record: uint32(p.records)}
	p.items = append(p.items, added)
	return p.ids.Append(id)
}

func (p *Part) addQuestion(e exchange, id string) {
	number := p.addItem(id, p.content.answer(e))
	p.tables.items.add(p.content.exchangeKey(e, p.options), number)
	p.addPhrases(e, number)
	p.addSentences(e, number)
}

// exchangeKey is the key of the rule Equal for an exchange.
func (c *content) exchangeKey(e exchange, o Options) uint64 {
	hash := c.text.hashOfBoth(e.before, e.question)
	if o.NeedsAnswer {
		hash = combine(hash, c.text.hash(e.reply))
	}
	return combine(equalExchangeKey, hash)
}

// recordKey is the key of the rule Equal for a whole record.
func (c *content) recordKey() uint64 {
	return combine(equalRecordKey, c.text.hash(span{end: c.text.length()}))
}

// Finish frees what the Part needs only while records are added.
func (p *Part) Finish() {
	p.content = content{}
	p.items = slices.Clone(p.items)
	for _, t := range []*table{&p.tables.items, &p.tables.phrases, &p.tables.starts, &p.tables.turns} {
		t.compact()
		t.entries = slices.Clone(t.entries)
	}
}

// Index holds the items of some records. It is safe for concurrent use.
type Index struct {
	options Options
	tables  tables
	parts   []*Part
	// firstItems has the number of each part's first item.
	firstItems []int
	dialogs    int
	// uncommonTurns is what countUncommonTurns gives. It is nil if there are no dialogs.
	uncommonTurns []uint32
}

// Join returns the Index of the parts, which it takes over.
func Join(o Options, parts ...*Part) *Index {
	x := &Index{options: o, parts: parts}
	var items, phrases, starts, turns []*table
	count := 0
	for _, p := range parts {
		x.firstItems = append(x.firstItems, count)
		count += len(p.items)
		x.dialogs += len(p.dialogs.dialogs)

		items = append(items, &p.tables.items)
		phrases = append(phrases, &p.tables.phrases)
		starts = append(starts, &p.tables.starts)
		turns = append(turns, &p.tables.turns)
	}
	x.tables = tables{
		items:   joinTables(items, x.firstItems),
		phrases: joinTables(phrases, nil),
		starts:  joinTables(starts, nil),
		turns:   joinTables(turns, x.firstItems),
	}
	if x.dialogs > 0 {
		x.uncommonTurns = countUncommonTurns(&x.tables.turns, count)
	}
	return x
}

// Place says where a record stands among those of an Index: the index of its Part, and its number in that.
type Place struct {
	Part   int
	Record int
}

// Before reports whether p comes before another place.
func (p Place) Before(other Place) bool {
	if p.Part != other.Part {
		return p.Part < other.Part
	}
	return p.Record < other.Record
}

// locate returns the index of the part that has an item, and the item's index in that part.
func (x *Index) locate(number int) (part, index int) {
	part = sort.SearchInts(x.firstItems, number+1) - 1
	return part, number - x.firstItems[part]
}

func (x *Index) item(number int) item {
	part, index := x.locate(number)
	return x.parts[part].items[index]
}

func (x *Index) placeOf(number int) Place {
	part, index := x.locate(number)
	return Place{Part: part, Record: int(x.parts[part].items[index].record)}
}

func (x *Index) idOf(number int) string {
	part, index := x.locate(number)
	return x.parts[part].ids.At(index)
}
