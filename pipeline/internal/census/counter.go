package census

import (
	"io"
	"iter"
	"math"
	"strconv"
	"strings"

	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/internal/base/tokens"
	"github.com/babizoo/babizoo/internal/data/fingerprint"
	"github.com/babizoo/babizoo/internal/data/loose"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

const (
	// maxPendingLines is how many distinct lines may wait to be tokenized.
	maxPendingLines = 1 << 16
	// maxAnswerRunes is how much of an answer is shown.
	maxAnswerRunes = 200
)

// Counter counts the rows of one shard, and writes a count file whenever its buffer is full. It is not safe for
// concurrent use. It holds on to the rows' strings until then, so their bytes must not be reused.
type Counter struct {
	tokenizer *tokens.Counter
	save      Saver
	buffer    buffer
	hasher    fingerprint.Hasher
	current   currentRecord
	// finder is nil unless the Counter matches loosely, and place is then that of the current record.
	finder *loose.Finder
	place  loose.Place
}

// currentRecord is the record whose examples a Counter is counting.
type currentRecord struct {
	record *unified.Record
	// hash is that of its examples in the families that go by whole records, and copyHash its own. They differ only in
	// a loose match.
	hash     fingerprint.Hash
	copyHash fingerprint.Hash
	idOffset uint32       // of its id in the file's texts
	examples familyCounts // so far
}

// Saver stores the next count file of a Counter. It calls write for the file's content, and keeps the index for
// the merge.
type Saver func(index Index, write func(io.Writer) error) error

// NewCounter returns an empty Counter. Call Flush after the last row.
func NewCounter(tokenizer *tokens.Counter, save Saver) *Counter {
	return &Counter{tokenizer: tokenizer, save: save, buffer: newBuffer()}
}

// Flush saves what has been counted since the last count file, if there is anything.
func (c *Counter) Flush() error {
	if len(c.buffer.segments) == 0 {
		return nil
	}
	defer c.buffer.reset()
	c.buffer.tokenize(c.tokenizer)
	return c.buffer.save(c.save)
}

func (c *Counter) flushIfFull() error {
	if !c.buffer.isFull() {
		return nil
	}
	return c.Flush()
}

func (c *Counter) tokenizeIfFull() {
	if len(c.buffer.lines) >= maxPendingLines {
		c.buffer.tokenize(c.tokenizer)
	}
}

// Examples counts a record and its examples, and yields the examples as l.Examples does.
func (c *Counter) Examples(l *linearize.Linearizer, r *unified.Record) iter.Seq2[linearize.Example, error] {
	return func(yield func(linearize.Example, error) bool) {
		if err := c.addRecord(r); err != nil {
			yield(linearize.Example{}, err)
			return
		}
		for example, err := range l.Examples(r) {
			if err != nil {
				yield(example, err)
				return
			}
			c.addWholeExample(&example)
			if !yield(example, nil) {
				return
			}
		}
	}
}

// Record counts what Examples counts, for a caller that has no use for the examples. So a record may be of any length.
// The linearizer must have the Counter's tokenizer.
func (c *Counter) Record(l *linearize.Linearizer, r *unified.Record) error {
	if err := c.addRecord(r); err != nil {
		return err
	}
	for digest, err := range l.Digests(r) {
		if err != nil {
			return err
		}
		c.addExample(&digest.Example, digest.PromptTokens, fingerprint.OfDigest(digest.PromptHash))
	}
	return nil
}

// addRecord counts a record, and makes it the current one. A new count file starts only here, since the entries
// of the record's examples refer to its id among the texts of the same file.
func (c *Counter) addRecord(r *unified.Record) error {
	if err := c.flushIfFull(); err != nil {
		return err
	}

	var examples familyCounts
	present := examples.add(r.Tasks)
	for i := range r.Dialog {
		present |= examples.add(r.Dialog[i].Tasks)
	}

	split := selection.Key{Dataset: r.Dataset, Subset: r.Subset, Split: r.Split}
	s := c.buffer.segment(segmentKey{Key: split, Families: present, OfRecords: true})
	s.Records++
	c.addDialog(s, r.Dialog)
	c.addKnowledge(s, r.Knowledge)

	c.current = currentRecord{record: r, idOffset: c.buffer.storeText(r.ID)}
	c.hashRecord()
	c.buffer.increment(recordEntry, entryKey{hash: c.current.copyHash, segment: s.index})
	c.addWholeRecordEntries(split, &examples)
	c.tokenizeIfFull()
	return nil
}

func (c *Counter) addDialog(s *bufferedSegment, turns []unified.Turn) {
	s.Turns += int64(len(turns))
	for i := range turns {
		turn := &turns[i]
		if turn.IsReply() {
			s.Replies++
		}
		for _, role := range turn.Roles {
			s.Roles[role]++
		}
		c.buffer.addText(s, turn.Utterance)
	}
}

func (c *Counter) addKnowledge(s *bufferedSegment, k *unified.Knowledge) {
	if k == nil {
		return
	}
	if k.Text != nil {
		c.buffer.addText(s, *k.Text)
	}
	for _, fact := range k.Graph {
		c.buffer.addText(s, fact.Source)
		c.buffer.addText(s, fact.Relation)
		c.buffer.addText(s, fact.Target)
	}
}

// addWholeRecordEntries counts the current record once for each of its families that are compared by whole
// records. One entry stands for all the record's examples of a family.
func (c *Counter) addWholeRecordEntries(split selection.Key, examples *familyCounts) {
	for f, task := range families {
		if examples[f] == 0 || fingerprint.ByPrompt(task) {
			continue
		}
		s := c.buffer.segment(segmentKey{Key: split, Families: family(f).set()})
		key := entryKey{hash: c.current.hash, extra: uint64(examples[f]), segment: s.index}
		e := c.buffer.increment(exampleEntry, key)
		if e.count == 1 {
			e.text = c.current.idOffset
		}
	}
}

// addWholeExample is addExample for an example that has its prompt.
func (c *Counter) addWholeExample(example *linearize.Example) {
	promptLength := c.tokenizer.Count(example.Prompt, math.MaxInt)
	c.addExample(example, promptLength, fingerprint.Example(example.Task, example.Prompt, c.current.hash))
}

// addExample counts the next example of the current record. The prompt's hash is used only in the families that are
// compared by it.
func (c *Counter) addExample(example *linearize.Example, promptLength int, promptHash fingerprint.Hash) {
	f := familyOf(example.Task)
	s := c.exampleSegment(example, f, "")
	c.addSizes(s, example, promptLength)
	answer := c.addAnswer(s, example, f)
	c.addGold(s, example, f, promptHash)

	if fingerprint.ByPrompt(example.Task) {
		if c.finder != nil {
			promptHash = c.finder.QuestionHash(*example.TurnIndex, promptHash)
		}
		e := c.buffer.increment(exampleEntry, entryKey{hash: promptHash, extra: 1, segment: s.index})
		if e.count == 1 {
			e.text = c.current.idOffset
			e.ordinal = c.current.examples[f]
		}
	}
	c.current.examples[f]++

	turn := fingerprint.Text(lastUserTurn(c.current.record, example), uint64(f))
	c.buffer.increment(lookupEntry, entryKey{hash: turn, extra: answer.Lo, segment: s.index})
}

// Row counts a row of a mixture, which is an example without its record. The tokens that are counted are therefore
// those of its prompt and completion, and there are no baselines.
//
// In a family that is compared by whole records, the example's id stands in for its record's fingerprint. So such
// a row is a duplicate only if the same example was drawn twice.
func (c *Counter) Row(example *linearize.Example, source string) error {
	if err := c.flushIfFull(); err != nil {
		return err
	}
	f := familyOf(example.Task)
	if f < 0 {
		return unified.Errorf(0, "schema", "the example %s is of the unknown family %.40q", example.ID, example.Task)
	}

	promptLength := c.tokenizer.Count(example.Prompt, math.MaxInt)
	s := c.exampleSegment(example, f, source)
	c.addSizes(s, example, promptLength)
	c.addAnswer(s, example, f)

	hash := fingerprint.Example(example.Task, example.Prompt, fingerprint.Text(example.ID, 0))
	e := c.buffer.increment(exampleEntry, entryKey{hash: hash, extra: 1, segment: s.index})
	if e.count == 1 {
		e.text = c.buffer.storeText(example.RecordID)
		e.ordinal = ordinalOf(strings.TrimPrefix(example.ID, example.RecordID))
	}

	c.buffer.addText(s, example.Prompt)
	c.buffer.addText(s, example.Completion)
	c.tokenizeIfFull()
	return nil
}

func (c *Counter) exampleSegment(example *linearize.Example, f family, source string) *bufferedSegment {
	split := selection.Key{Dataset: example.Dataset, Subset: example.Subset, Split: example.Split}
	return c.buffer.segment(segmentKey{Key: split, Source: source, Families: f.set()})
}

// addSizes counts an example, with the lengths of its prompt and completion and its number of candidates.
func (c *Counter) addSizes(s *bufferedSegment, example *linearize.Example, promptLength int) {
	completionLength := c.tokenizer.Count(example.Completion, math.MaxInt)

	s.Examples++
	s.Prompts[promptLength]++
	s.Completions[completionLength]++
	if len(example.Candidates) > 0 {
		s.Candidates[len(example.Candidates)]++
	}
}

// addAnswer counts an example's completion, and returns its hash.
func (c *Counter) addAnswer(s *bufferedSegment, example *linearize.Example, f family) fingerprint.Hash {
	hash := fingerprint.Text(example.Completion, uint64(f))
	e := c.buffer.increment(answerEntry, entryKey{hash: hash, segment: s.index})
	if e.count == 1 {
		e.text = c.buffer.storeText(human.Truncate(example.Completion, maxAnswerRunes))
	}
	return hash
}

// ordinalOf returns the number that ends an example's id, such as the 2 of /MRC/2, or 0 if there is none.
func ordinalOf(id string) uint32 {
	digits := id[strings.LastIndexByte(id, '/')+1:]
	ordinal, _ := strconv.ParseUint(digits, 10, 32)
	return uint32(ordinal)
}

// lastUserTurn returns the utterance by which the lookup baseline finds its answer: that of the last turn of a
// user in the example's prompt or, if there is none, that of the prompt's last turn.
func lastUserTurn(r *unified.Record, example *linearize.Example) string {
	last := lastPromptTurn(r, example)
	if last < 0 {
		return ""
	}
	for i := last; i >= 0; i-- {
		turn := &r.Dialog[i]
		if turn.Has(unified.User) || turn.Has(unified.Role1) {
			return turn.Utterance
		}
	}
	return r.Dialog[last].Utterance
}

// lastPromptTurn returns the index of the last turn that the example's prompt shows, or -1 if it shows none.
func lastPromptTurn(r *unified.Record, example *linearize.Example) int {
	if example.TurnIndex == nil {
		return len(r.Dialog) - 1
	}
	index := *example.TurnIndex
	turn := &r.Dialog[index]
	if turn.Utterance == example.Completion || turn.IsReply() {
		return index - 1
	}
	return index
}
