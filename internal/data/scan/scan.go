// Package scan divides UTF-8 text into the blocks that adapters parse. It is the one place that deals
// with line endings, byte order marks, blank lines, line IDs and the size limits.
package scan

import (
	"errors"
	"io"
	"strings"
	"unsafe"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/unified"
)

// BookTitle starts a block of the Books layout.
const BookTitle = "_BOOK_TITLE_"

// How much is read at a time. The first chunk is small, since so are many files.
const (
	firstChunkBytes = 16 << 10
	chunkBytes      = 256 << 10
)

// These limits bound the memory that a block takes before it is parsed.
const (
	// MaxTextBytes is the size of the largest record in a text format.
	MaxTextBytes     = 16 << 20
	maxJSONBytes     = 64 << 20
	maxRecordLines   = 100_000 // a line is a turn or two
	maxResourceLines = 1 << 20 // a book has some 10,000 lines
)

// Position is the start of a block.
type Position struct {
	Offset int64
	Line   int  // counts from 1
	Index  int  // the number of blocks before this one
	InList bool // whether the block is an item of a JSON list
}

// Scanner reads a file block by block, in the manner of bufio.Scanner.
//
// The strings that it returns point into large chunks of the file, which saves an allocation for each. A chunk is
// never reused, so the strings may be kept.
type Scanner struct {
	in           io.Reader
	layout       adapters.Layout
	holdsRecords bool // false for a resource, whose line IDs need not count up by one
	maxBytes     int
	maxLines     int

	toRead int       // how many bytes to read next
	chunk  string    // the last that was read, which ends with unread
	unread string    // text that has come from in, and has not been scanned yet
	next   Position  // where unread starts
	atEOF  bool      // whether in has nothing more
	list   listState // used by the JSON layout
	err    error

	// The current block.
	start        Position
	raw          []rawLine
	unterminated bool
	episode      episodeState // used by the layout Episodes

	// The memory behind the results of Block.
	lines  []adapters.Line
	fields fieldSlab
}

// rawLine is a line without its ending. In the JSON layout it is a whole object, which may span lines.
type rawLine struct {
	text   string
	number int
}

// New returns a Scanner of the file that m describes. The reader must stand at the given position of that file.
func New(in io.Reader, m adapters.Match, at Position) *Scanner {
	s := &Scanner{
		in:           in,
		layout:       m.Layout,
		holdsRecords: m.Shape == adapters.Records,
		maxBytes:     MaxTextBytes,
		maxLines:     maxResourceLines,
		toRead:       firstChunkBytes,
		next:         at,
	}
	if isJSON(m.Layout) {
		s.maxBytes = maxJSONBytes
	}
	if s.holdsRecords {
		s.maxLines = maxRecordLines
	}
	return s
}

// MaxLineBytes returns the limit on a line in a layout, or 0 if one line can hold any number of blocks.
func MaxLineBytes(layout adapters.Layout) int {
	switch layout {
	case adapters.JSON, adapters.JSONSplits:
		return 0
	case adapters.JSONL:
		return maxJSONBytes
	}
	return MaxTextBytes
}

func isJSON(layout adapters.Layout) bool {
	return layout == adapters.JSON || layout == adapters.JSONL
}

// Scan moves to the next block. It only finds where the block ends, and leaves the checks of its content to Block.
// After it returns false, see Err.
func (s *Scanner) Scan() bool {
	s.raw = s.raw[:0]
	if s.layout == adapters.JSON {
		s.scanJSON()
	} else {
		s.scanLines()
	}
	if s.err != nil || len(s.raw) == 0 {
		return false
	}
	s.next.Index++
	return true
}

// Err returns what stopped the Scanner early: an error of the reader, or a finding past which nothing can be read.
func (s *Scanner) Err() error { return s.err }

// Start returns the position of the current block.
func (s *Scanner) Start() Position { return s.start }

// Text returns the current block as it stands in the file, except that blank lines are left out, and the other
// lines are joined by "\n".
func (s *Scanner) Text() string {
	texts := make([]string, len(s.raw))
	for i, line := range s.raw {
		texts[i] = line.text
	}
	return strings.Join(texts, "\n")
}

// scanLines collects the lines of the next block in s.raw.
func (s *Scanner) scanLines() {
	oneLinePerBlock := s.layout == adapters.Lines || s.layout == adapters.JSONL
	for {
		line := s.peekLine()
		if line == "" {
			return
		}
		text := stripLine(line)
		if isBlank(text) {
			s.advance(len(line), 1)
			continue
		}

		if len(s.raw) == 0 {
			s.startBlock(text)
		} else if !oneLinePerBlock && s.startsBlock(text) {
			return
		}
		s.raw = append(s.raw, rawLine{text: text, number: s.next.Line})
		s.unterminated = line[len(line)-1] != '\n'

		blockBytes := int(s.next.Offset-s.start.Offset) + len(text)
		if !s.withinLimits(blockBytes) {
			s.err = s.limitError(s.start.Line, blockBytes)
			return
		}
		s.advance(len(line), 1)
		if oneLinePerBlock && !s.goesOn() {
			return
		}
	}
}

// startBlock notes that a line is the first of a block.
func (s *Scanner) startBlock(text string) {
	s.start = s.next
	if s.layout == adapters.Episodes {
		s.episode = episodeState{lastID: noID}
		s.episode.add(text)
	}
}

// startsBlock reports whether a line that follows others is the first of a new block.
func (s *Scanner) startsBlock(text string) bool {
	switch s.layout {
	case adapters.Books:
		return strings.HasPrefix(trim(text), BookTitle)
	case adapters.Episodes:
		return s.episode.add(text)
	}
	id, _ := cutID(text)
	return id == 1
}

// peekLine returns the next line with its ending. It returns "" at the end of the file, and after an error.
func (s *Scanner) peekLine() string {
	searched := 0
	for {
		if i := strings.IndexByte(s.unread[searched:], '\n'); i >= 0 {
			return s.unread[:searched+i+1]
		}
		searched = len(s.unread)
		if !s.withinLimits(searched) {
			s.err = s.limitError(s.next.Line, searched)
			return ""
		}
		if !s.fill() {
			break
		}
	}
	if s.err != nil {
		return ""
	}
	return s.unread // the file's last line has no ending
}

// advance moves past size bytes, which hold the given number of line endings.
func (s *Scanner) advance(size, lines int) {
	s.unread = s.unread[size:]
	s.next.Offset += int64(size)
	s.next.Line += lines
}

// fill extends s.unread, and reports whether there was more to read.
func (s *Scanner) fill() bool {
	if s.atEOF {
		return false
	}
	// The chunks double while one line goes on, so that copying a long line takes linear time.
	growth := min(max(s.toRead, len(s.unread)), MaxTextBytes)
	s.toRead = chunkBytes
	chunk := make([]byte, len(s.unread)+growth)
	kept := copy(chunk, s.unread)

	n, err := io.ReadFull(s.in, chunk[kept:])
	s.atEOF = err != nil
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		s.err = err
		return false
	}
	s.chunk = unsafe.String(&chunk[0], kept+n) // safe, because the chunk is never written again
	s.unread = s.chunk
	return n > 0
}

// withinLimits reports whether a block may have this many bytes, and as many lines as the current one has so far.
func (s *Scanner) withinLimits(size int) bool {
	return size <= s.maxBytes && len(s.raw) <= s.maxLines
}

// limitError returns the finding for a block that is not withinLimits.
func (s *Scanner) limitError(line, size int) error {
	switch {
	case size > s.maxBytes:
		return TooLong(line, s.maxBytes)
	case s.holdsRecords:
		return unified.Errorf(line, "limit", "the record has more lines than the limit of %d turns", s.maxLines)
	}
	return unified.Errorf(line, "limit", "the block has more lines than the limit of %d", s.maxLines)
}

// TooLong returns the finding for a record that has more bytes than it may.
func TooLong(line, maxBytes int) *unified.Finding {
	return unified.Errorf(line, "limit", "the record is longer than the limit of %d MiB", maxBytes>>20)
}
