package census

import (
	"strings"

	"github.com/babizoo/babizoo/internal/base/tokens"
	"github.com/babizoo/babizoo/internal/data/fingerprint"
)

// A buffer is full, and is written as a count file, when it reaches either of these sizes.
const (
	maxBufferedEntries = 1 << 17 // of records and examples
	maxBufferedText    = 32 << 20
)

// buffer holds the content of the next count file.
type buffer struct {
	segments     []*bufferedSegment
	segmentByKey map[segmentKey]*bufferedSegment
	// recent caches the last two segments used. Counting mostly alternates between a segment of records and one of
	// examples, and comparing keys is cheaper than hashing their four strings.
	recent [2]*bufferedSegment

	entries [numKinds]entrySet
	// pendingLines counts the lines that have not been tokenized yet, and lines has their texts in the same order. Most
	// lines of these datasets repeat, so tokenizing each distinct one once saves most of the work.
	pendingLines entrySet
	lines        []string

	texts []byte // as in the file
	// countedBytes is the size of all the text given to addText. It bounds the number of token entries, and the memory
	// that the lines keep alive.
	countedBytes int
}

// bufferedSegment is a segment that is still being counted.
type bufferedSegment struct {
	segment
	index uint32 // in buffer.segments
}

func newBuffer() buffer {
	return buffer{segmentByKey: map[segmentKey]*bufferedSegment{}}
}

// reset empties the buffer, and keeps its memory for the next file.
func (b *buffer) reset() {
	b.segments = nil
	clear(b.segmentByKey)
	clear(b.recent[:])
	for kind := range numKinds {
		b.entries[kind].reset()
	}
	b.texts = b.texts[:0]
	b.countedBytes = 0
}

func (b *buffer) isFull() bool {
	entries := len(b.entries[exampleEntry].entries) + len(b.entries[recordEntry].entries)
	return entries >= maxBufferedEntries || b.countedBytes >= maxBufferedText
}

// segment returns the segment with the given key, which it creates if need be.
func (b *buffer) segment(key segmentKey) *bufferedSegment {
	for _, s := range b.recent {
		if s != nil && s.segmentKey == key {
			return s
		}
	}

	s := b.segmentByKey[key]
	if s == nil {
		s = &bufferedSegment{segment: newSegment(key), index: uint32(len(b.segments))}
		b.segments = append(b.segments, s)
		b.segmentByKey[key] = s
	}
	b.recent[1] = b.recent[0]
	b.recent[0] = s
	return s
}

// increment counts one more occurrence, and returns its entry, whose count is 1 if it is new. The pointer is
// valid until the next call.
func (b *buffer) increment(kind entryKind, key entryKey) *entry {
	e := b.entries[kind].get(key)
	e.count++
	return e
}

// storeText adds a text to the file's texts, and returns its offset. Later texts have higher offsets.
func (b *buffer) storeText(text string) uint32 {
	offset := uint32(len(b.texts))
	b.texts = appendSized(b.texts, text)
	return offset
}

// addText adds a text to those whose tokens a segment counts.
func (b *buffer) addText(s *bufferedSegment, text string) {
	b.countedBytes += len(text)
	for line := range strings.SplitSeq(text, "\n") {
		e := b.pendingLines.get(entryKey{hash: fingerprint.Text(line, 0), segment: s.index})
		if e.count == 0 {
			b.lines = append(b.lines, line)
		}
		e.count++
	}
}

// tokenize turns the pending lines into entries of tokens.
func (b *buffer) tokenize(tokenizer *tokens.Counter) {
	for i, line := range b.pendingLines.entries {
		s := b.segments[line.segment]
		tokenizer.Each(b.lines[i], func(token string) {
			key := entryKey{hash: fingerprint.Text(token, 0), segment: s.index}
			b.entries[tokenEntry].get(key).count += line.count
			s.Tokens += int64(line.count)
		})
	}
	b.pendingLines.reset()
	clear(b.lines)
	b.lines = b.lines[:0]
}
