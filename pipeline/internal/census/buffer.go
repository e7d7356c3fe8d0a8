package census

import (
	"cmp"
	"slices"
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

	entries    [numKinds][]entry // in the order in which they were first seen
	entryIndex [numKinds]map[entryKey]uint32

	texts []byte // as in the file
	// countedBytes is the size of all the text given to addText. It bounds the memory that the segments' lines and
	// tokens keep alive, since they are substrings of that text.
	countedBytes int
}

// bufferedSegment is a segment that is still being counted.
type bufferedSegment struct {
	segment
	index uint32 // in buffer.segments
	// pendingLines counts the lines that have not been tokenized yet. Most lines of these datasets repeat, so
	// tokenizing each distinct one once saves most of the work.
	pendingLines map[string]uint32
	tokenCounts  map[string]uint32
}

func newBuffer() buffer {
	b := buffer{segmentByKey: map[segmentKey]*bufferedSegment{}}
	for kind := range numKinds {
		b.entryIndex[kind] = map[entryKey]uint32{}
	}
	return b
}

// reset empties the buffer, and keeps its memory for the next file.
func (b *buffer) reset() {
	b.segments = nil
	clear(b.segmentByKey)
	clear(b.recent[:])
	for kind := range numKinds {
		b.entries[kind] = b.entries[kind][:0]
		clear(b.entryIndex[kind])
	}
	b.texts = b.texts[:0]
	b.countedBytes = 0
}

func (b *buffer) isFull() bool {
	entries := len(b.entries[exampleEntry]) + len(b.entries[recordEntry])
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
		s = &bufferedSegment{
			segment:      newSegment(key),
			index:        uint32(len(b.segments)),
			pendingLines: map[string]uint32{},
			tokenCounts:  map[string]uint32{},
		}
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
	index, known := b.entryIndex[kind][key]
	if !known {
		entries := b.entries[kind]
		if len(entries) == cap(entries) {
			// Double it. Append grows a large slice by only a quarter, and so would copy it many more times.
			entries = slices.Grow(entries, len(entries))
		}
		index = uint32(len(entries))
		b.entries[kind] = append(entries, entry{entryKey: key})
		b.entryIndex[kind][key] = index
	}
	e := &b.entries[kind][index]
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
		s.pendingLines[line]++
	}
}

// tokenize moves the pending lines into the counts of tokens.
func (s *bufferedSegment) tokenize(tokenizer *tokens.Counter) {
	for line, times := range s.pendingLines {
		tokenizer.Each(line, func(token string) {
			s.tokenCounts[token] += times
			s.Tokens += int64(times)
		})
	}
	clear(s.pendingLines)
}

// addTokenEntries tokenizes all pending lines, and makes an entry for each token of each segment. It is the last
// step before the buffer is written.
func (b *buffer) addTokenEntries(tokenizer *tokens.Counter) {
	entries := b.entries[tokenEntry]
	for _, s := range b.segments {
		s.tokenize(tokenizer)
		for token, count := range s.tokenCounts {
			key := entryKey{hash: fingerprint.Text(token, 0), segment: s.index}
			entries = append(entries, entry{entryKey: key, count: count})
		}
	}

	// A map's order is random, and the same rows must give the same bytes.
	slices.SortFunc(entries, func(x, y entry) int {
		return cmp.Or(x.hash.Compare(y.hash), cmp.Compare(x.segment, y.segment))
	})
	b.entries[tokenEntry] = entries
}
