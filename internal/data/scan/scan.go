// Package scan divides UTF-8 text into the blocks that adapters parse. It is the one place that deals
// with line endings, byte order marks, blank lines, line IDs and the size limits.
package scan

import (
	"errors"
	"io"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/unified"
)

const (
	chunkBytes     = 256 << 10
	maxRecordBytes = 16 << 20
	maxJSONBytes   = 64 << 20
	// A line is a turn or two, so these bound a record's memory before it is parsed. A book has some
	// 10,000 lines.
	maxRecordLines, maxResourceLines = 100_000, 1 << 20
	maxFields                        = 256 // the last of them holds the rest of the line
	maxBlockFields                   = 2_000_000
	maxBlockFaults                   = 100

	bom = "\ufeff"
	// BookTitle starts a block of the Books layout.
	BookTitle = "_BOOK_TITLE_"
)

// Position is the start of a block.
type Position struct {
	Offset int64
	Line   int  // from 1
	Index  int  // counts the blocks before it
	InList bool // it is an item of a JSON list
}

// Scanner reads blocks. The strings that it yields are cut from large chunks, not allocated singly.
type Scanner struct {
	in     io.Reader
	layout adapters.Layout
	runOn  bool // line IDs must count up by one

	rest  string   // read from in, and not yet taken
	next  Position // of rest
	ended bool     // in has no more
	err   error

	start        Position
	raw          []rawLine
	unterminated bool
	lines        []adapters.Line
	fields       []string
	list         listState
}

type rawLine struct {
	text   string
	number int
}

// New returns a Scanner of the file that m describes, for a reader that stands at the given place.
func New(in io.Reader, m adapters.Match, at Position) *Scanner {
	return &Scanner{in: in, layout: m.Layout, runOn: m.Shape == adapters.Records, next: at}
}

// Scan moves to the next block, without looking into it. After it returns false, see Err.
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

// Err returns what stopped the Scanner early: an error of the reader, or a finding past which
// nothing can be read.
func (s *Scanner) Err() error { return s.err }

// Start returns the position of the current block.
func (s *Scanner) Start() Position { return s.start }

// Text returns the current block as it stands in the file, but for blank lines and line endings.
func (s *Scanner) Text() string {
	texts := make([]string, len(s.raw))
	for i, line := range s.raw {
		texts[i] = line.text
	}
	return strings.Join(texts, "\n")
}

func (s *Scanner) scanLines() {
	single := s.layout == adapters.Lines || s.layout == adapters.JSONL
	for len(s.raw) == 0 || !single {
		size, terminated := s.peekLine()
		if size == 0 {
			return
		}
		if text := clean(s.rest[:size]); trim(text) != "" {
			if len(s.raw) == 0 {
				s.start = s.next
			} else if s.opensBlock(text) {
				return
			}
			s.raw, s.unterminated = append(s.raw, rawLine{text, s.next.Line}), !terminated
			if s.overLimit(s.start.Line, int(s.next.Offset-s.start.Offset)+len(text)) {
				return
			}
		}
		s.advance(size, 1)
	}
}

func (s *Scanner) opensBlock(text string) bool {
	if s.layout == adapters.Books {
		return strings.HasPrefix(trim(text), BookTitle)
	}
	id, _ := cutID(text)
	return id == 1
}

func (s *Scanner) advance(size, lines int) {
	s.rest = s.rest[size:]
	s.next.Offset += int64(size)
	s.next.Line += lines
}

// peekLine returns the size of the next line with its ending, or 0 if there is none.
func (s *Scanner) peekLine() (size int, terminated bool) {
	for searched := 0; ; {
		if i := strings.IndexByte(s.rest[searched:], '\n'); i >= 0 {
			return searched + i + 1, true
		}
		searched = len(s.rest)
		if s.overLimit(s.next.Line, searched) || !s.fill() {
			if s.err != nil {
				return 0, false
			}
			return searched, false
		}
	}
}

func (s *Scanner) overLimit(line, size int) bool {
	limit := maxRecordBytes
	if s.layout == adapters.JSON || s.layout == adapters.JSONL {
		limit = maxJSONBytes
	}
	switch {
	case size > limit:
		s.err = unified.Errorf(line, "limit", "the record is longer than the limit of %d MiB", limit>>20)
	case len(s.raw) > maxRecordLines && s.runOn:
		s.err = unified.Errorf(line, "limit", "the record has more lines than the limit of %d turns", maxRecordLines)
	case len(s.raw) > maxResourceLines:
		s.err = unified.Errorf(line, "limit", "the block has more lines than the limit of %d", maxResourceLines)
	}
	return s.err != nil
}

// fill adds to rest, and reports whether there was more. Chunks double while a line goes on.
func (s *Scanner) fill() bool {
	if s.ended {
		return false
	}
	chunk := make([]byte, len(s.rest)+min(max(chunkBytes, len(s.rest)), maxRecordBytes))
	kept := copy(chunk, s.rest)
	n, err := io.ReadFull(s.in, chunk[kept:])
	s.ended = err != nil
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		s.err = err
		return false
	}
	s.rest = unsafe.String(&chunk[0], kept+n) // the chunk is never written again
	return n > 0
}

// Block returns the current block, and a finding for each line that is wrong in any format, joined. What
// is left of such a block can still be parsed for its other faults.
func (s *Scanner) Block() (adapters.Block, error) {
	s.lines, s.fields = s.lines[:0], s.fields[:0]
	var faults []error
	due := 1
	for i, raw := range s.raw {
		fault := checkText(raw)
		if fault != nil {
			raw.text = strings.ToValidUTF8(raw.text, "?")
		}
		var line adapters.Line
		line, s.fields = split(raw, s.layout, s.fields)
		if len(s.fields) > maxBlockFields {
			return adapters.Block{}, unified.Errorf(s.start.Line, "limit", "the record's lines have more fields than the limit of %d", maxBlockFields)
		}
		if s.layout == adapters.Numbered && (line.ID == 0 || s.runOn && line.ID != due) {
			if fault == nil {
				fault = wrongID(raw, line.ID, due, i == 0)
			}
			if following := s.idOf(i + 1); following == due+1 || following == 0 && line.ID != 0 {
				line.ID = due // only this ID is wrong; else a line is missing or stray, and the IDs go on from here
			}
		}
		if fault != nil && len(faults) < maxBlockFaults {
			faults = append(faults, fault)
		}
		if line.ID != 0 || s.layout != adapters.Numbered {
			s.lines, due = append(s.lines, line), line.ID+1
		}
	}
	return adapters.Block{Lines: s.lines, Unterminated: s.unterminated}, errors.Join(faults...)
}

func (s *Scanner) idOf(i int) (id int) {
	if i < len(s.raw) {
		id, _ = cutID(s.raw[i].text)
	}
	return id
}

func wrongID(raw rawLine, id, due int, first bool) error {
	if id == 0 {
		return missingID(raw, first)
	}
	return unified.Errorf(raw.number, "line-id", "line ID %d stands where %d is due: a line is missing, repeated or out of order", id, due)
}

// missingID words the cause. Only the file's first block can start with a line that has no ID.
func missingID(raw rawLine, first bool) error {
	advice := "every line of this format starts with a number from 1 and a space"
	switch rest := strings.TrimLeft(raw.text, "0123456789"); {
	case strings.HasPrefix(raw.text, `"`):
		advice = "a spreadsheet may have put quotes around the fields, which this format does not have"
	case strings.HasPrefix(raw.text, "\x1b"):
		advice = "it starts with a terminal's colour code"
	case strings.HasPrefix(rest, "\u00a0"):
		advice = "a no-break space stands where a space is due, as in text copied from a web page"
	case first:
		advice = "if it is a title or header above the data, remove it"
	}
	return unified.Errorf(raw.number, "line-id", "%.40q has no line ID: %s", raw.text, advice)
}

func checkText(raw rawLine) error {
	if utf8.ValidString(raw.text) && strings.IndexByte(raw.text, 0) < 0 {
		return nil
	}
	for i, r := range raw.text {
		line := func() int { return raw.number + strings.Count(raw.text[:i], "\n") }
		if r == 0 {
			return unified.Errorf(line(), "encoding", "the line holds a NUL byte: the file is damaged or is not text")
		}
		if r == utf8.RuneError && !strings.HasPrefix(raw.text[i:], "\ufffd") {
			return unified.Errorf(line(), "encoding", "byte 0x%02X is not UTF-8: name the file's encoding, "+
				"as in --encoding windows-1252", raw.text[i])
		}
	}
	return nil
}
