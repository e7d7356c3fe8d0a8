package census

import (
	"encoding/binary"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/internal/base/tokens"
	"github.com/babizoo/babizoo/internal/data/fingerprint"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

const (
	// heldLines is how many distinct lines wait to be tokenized. Most lines of these datasets repeat.
	heldLines = 1 << 16
	// longestAnswer is how many characters of an answer are shown.
	longestAnswer = 200
	// A Counter writes a tally file and starts afresh at these sizes.
	fullMarks, fullBytes = 1 << 17, 32 << 20
)

var families = unified.Tasks()

// family is an index into families, and familySet has a bit for each.
type (
	family    int
	familySet uint32
)

func familyOf(task unified.Task) family { return family(slices.Index(families, task)) }

// cellName says whose figures a cell holds: those of one family's examples in a split, or those of the
// split's records that have examples of just these families. Every row of every table is a sum of cells.
type cellName struct {
	selection.Key
	Source    string
	Families  familySet
	OfRecords bool
}

// cell holds the figures that simply add up.
type cell struct {
	cellName
	Records, Turns, Replies, Tokens, Examples int64

	Roles map[string]int64
	// These count the examples by their length, and by their number of candidates.
	Prompts, Completions, Candidates map[int]int64

	index        uint32
	lines, words map[string]uint32
}

func newCell(name cellName) *cell {
	return &cell{cellName: name, Roles: map[string]int64{}, Prompts: map[int]int64{}, Completions: map[int]int64{}, Candidates: map[int]int64{}}
}

// Counter counts a part. It is for one goroutine, and keeps the strings of its rows for a while.
type Counter struct {
	tokenizer *tokens.Counter
	save      Saver
	cells     []*cell
	byName    map[cellName]*cell
	recent    [2]*cell

	marks  [kinds][]mark
	places [kinds]map[identity]uint32
	texts  []byte
	bytes  int // of the text seen

	hasher fingerprint.Hasher
	record struct {
		*unified.Record
		hash     fingerprint.Hash
		id       uint32
		examples [32]uint32 // so far, by family
	}
}

// Saver stores the next tally file of a Counter, which write writes.
type Saver func(write func(io.Writer) error) error

// NewCounter returns an empty Counter. Call Flush after the last row.
func NewCounter(tokenizer *tokens.Counter, save Saver) *Counter {
	c := &Counter{tokenizer: tokenizer, save: save, byName: map[cellName]*cell{}}
	for kind := range c.places {
		c.places[kind] = map[identity]uint32{}
	}
	return c
}

// Flush saves what has been counted since the last time.
func (c *Counter) Flush() error {
	if c.cells == nil {
		return nil
	}
	err := c.save(c.write)
	c.cells, c.recent, c.texts, c.bytes = nil, [2]*cell{}, c.texts[:0], 0
	clear(c.byName)
	for kind := range c.marks {
		c.marks[kind] = c.marks[kind][:0]
		clear(c.places[kind])
	}
	return err
}

func (c *Counter) flushIfFull() error {
	if len(c.marks[exampleMark])+len(c.marks[recordMark]) < fullMarks && c.bytes < fullBytes {
		return nil
	}
	return c.Flush()
}

func (c *Counter) cell(name cellName) *cell {
	for _, known := range c.recent {
		if known != nil && known.cellName == name {
			return known
		}
	}
	found := c.byName[name]
	if found == nil {
		found = newCell(name)
		found.index, found.lines, found.words = uint32(len(c.cells)), map[string]uint32{}, map[string]uint32{}
		c.cells, c.byName[name] = append(c.cells, found), found
	}
	c.recent = [2]*cell{found, c.recent[0]}
	return found
}

// count counts one more of a mark, and returns it.
func (c *Counter) count(kind markKind, id identity) *mark {
	place, known := c.places[kind][id]
	if !known {
		place = uint32(len(c.marks[kind]))
		if int(place) == cap(c.marks[kind]) { // append would copy a large list again and again
			c.marks[kind] = slices.Grow(c.marks[kind], int(place))
		}
		c.places[kind][id], c.marks[kind] = place, append(c.marks[kind], mark{identity: id})
	}
	m := &c.marks[kind][place]
	m.count++
	return m
}

// keep stores a text, and returns its place. Later texts have higher places.
func (c *Counter) keep(text string) uint32 {
	place := uint32(len(c.texts))
	c.texts = append(binary.LittleEndian.AppendUint32(c.texts, uint32(len(text))), text...)
	return place
}

// Examples counts a record and its examples, and yields the examples as l.Examples does.
func (c *Counter) Examples(l *linearize.Linearizer, r *unified.Record) iter.Seq2[linearize.Example, error] {
	return func(yield func(linearize.Example, error) bool) {
		if err := c.Record(r); err != nil {
			yield(linearize.Example{}, err)
			return
		}
		for e, err := range l.Examples(r) {
			if err == nil {
				err = c.Example(&e)
			}
			if !yield(e, err) {
				return
			}
		}
	}
}

// Record counts a record. Its examples must follow, in order, through Example.
func (c *Counter) Record(r *unified.Record) error {
	if err := c.flushIfFull(); err != nil {
		return err
	}
	name := cellName{Key: selection.Key{Dataset: r.Dataset, Subset: r.Subset, Split: r.Split}, OfRecords: true}
	var counts [32]uint32
	note := func(tasks []unified.Task) {
		for _, task := range tasks {
			if f := familyOf(task); f >= 0 {
				name.Families |= 1 << f
				counts[f]++
			}
		}
	}
	note(r.Tasks)
	for i := range r.Dialog {
		note(r.Dialog[i].Tasks)
	}
	own := c.cell(name)
	own.Records++
	own.Turns += int64(len(r.Dialog))
	for i := range r.Dialog {
		turn := &r.Dialog[i]
		if turn.IsReply() {
			own.Replies++
		}
		for _, role := range turn.Roles {
			own.Roles[role]++
		}
		c.addText(own, turn.Utterance)
	}
	if k := r.Knowledge; k != nil {
		if k.Text != nil {
			c.addText(own, *k.Text)
		}
		for _, fact := range k.Graph {
			for _, text := range [...]string{fact.Source, fact.Relation, fact.Target} {
				c.addText(own, text)
			}
		}
	}

	c.record.Record, c.record.hash, c.record.id, c.record.examples = r, c.hasher.Record(r), c.keep(r.ID), [32]uint32{}
	c.count(recordMark, identity{key: c.record.hash, cell: own.index})
	for f, task := range families {
		if counts[f] > 0 && !fingerprint.ByPrompt(task) {
			of := c.cell(cellName{Key: name.Key, Families: 1 << f})
			if m := c.count(exampleMark, identity{key: c.record.hash, other: uint64(counts[f]), cell: of.index}); m.count == 1 {
				m.text = c.record.id
			}
		}
	}
	return c.tokenize(own, heldLines)
}

// Example counts an example of the last record.
func (c *Counter) Example(e *linearize.Example) error {
	f := familyOf(e.Task)
	of, answer, err := c.example(e, "", f)
	if fingerprint.ByPrompt(e.Task) {
		key := fingerprint.Example(e.Task, e.Prompt, c.record.hash)
		if m := c.count(exampleMark, identity{key: key, other: 1, cell: of.index}); m.count == 1 {
			m.text, m.ordinal = c.record.id, c.record.examples[f]
		}
	}
	c.record.examples[f]++
	c.count(lookupMark, identity{key: fingerprint.Text(lastUserTurn(c.record.Record, e), uint64(f)), other: answer.Lo, cell: of.index})
	return err
}

// Row counts an example whose record is not at hand, as in a mixture. The text that is counted is its own,
// and where the same data means the same record, only a row with the same id is that.
func (c *Counter) Row(e *linearize.Example, source string) error {
	if err := c.flushIfFull(); err != nil {
		return err
	}
	f := familyOf(e.Task)
	if f < 0 {
		return unified.Errorf(0, "schema", "the example %s is of the unknown family %.40q", e.ID, e.Task)
	}
	of, _, err := c.example(e, source, f)
	if err != nil {
		return err
	}
	key := fingerprint.Example(e.Task, e.Prompt, fingerprint.Text(e.ID, 0))
	if m := c.count(exampleMark, identity{key: key, other: 1, cell: of.index}); m.count == 1 {
		ordinal, _ := strconv.ParseUint(e.ID[strings.LastIndexByte(e.ID, '/')+1:], 10, 32) // every id ends in one
		m.text, m.ordinal = c.keep(e.RecordID), uint32(ordinal)
	}
	c.addText(of, e.Prompt)
	c.addText(of, e.Completion)
	return c.tokenize(of, heldLines)
}

func (c *Counter) example(e *linearize.Example, source string, f family) (of *cell, answer fingerprint.Hash, err error) {
	of = c.cell(cellName{Key: selection.Key{Dataset: e.Dataset, Subset: e.Subset, Split: e.Split}, Source: source, Families: 1 << f})
	of.Examples++
	if len(e.Candidates) > 0 {
		of.Candidates[len(e.Candidates)]++
	}
	answer = fingerprint.Text(e.Completion, uint64(f))
	if m := c.count(answerMark, identity{key: answer, cell: of.index}); m.count == 1 {
		m.text = c.keep(shorten(e.Completion))
	}
	length, err := c.tokenizer.Count(e.Prompt, math.MaxInt)
	if of.Prompts[length]++; err == nil {
		length, err = c.tokenizer.Count(e.Completion, math.MaxInt)
		of.Completions[length]++
	}
	return of, answer, err
}

func shorten(text string) string {
	if len(text) > longestAnswer {
		count := 0
		for i := range text {
			if count++; count > longestAnswer {
				return text[:i] + "…"
			}
		}
	}
	return text
}

// lastUserTurn returns what the lookup baseline goes by. Where no role is a user's, that is the last turn
// that the prompt shows.
func lastUserTurn(r *unified.Record, e *linearize.Example) string {
	last := len(r.Dialog) - 1
	if e.TurnIndex != nil {
		if last = *e.TurnIndex; r.Dialog[last].Utterance == e.Completion || r.Dialog[last].IsReply() {
			last--
		}
	}
	for i := last; i >= 0; i-- {
		if turn := &r.Dialog[i]; turn.Has(unified.User) || turn.Has(unified.Role1) {
			return turn.Utterance
		}
	}
	if last < 0 {
		return ""
	}
	return r.Dialog[last].Utterance
}

func (c *Counter) addText(to *cell, text string) {
	c.bytes += len(text)
	for line := range strings.SplitSeq(text, "\n") {
		to.lines[line]++
	}
}

// tokenize turns a cell's lines into words, if it has at least so many.
func (c *Counter) tokenize(of *cell, least int) error {
	if len(of.lines) < least {
		return nil
	}
	for line, times := range of.lines {
		err := c.tokenizer.Each(line, func(token string) {
			of.words[token] += times
			of.Tokens += int64(times)
		})
		if err != nil {
			return err
		}
	}
	clear(of.lines)
	return nil
}
