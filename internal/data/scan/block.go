package scan

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/unified"
)

const (
	maxBlockFields   = 2_000_000
	maxBlockFindings = 100
)

// Block returns the current block. The error joins a finding for each line that no format allows, because of its
// encoding or its line ID. The block is then repaired as far as possible, so that it can still be parsed for its
// other faults.
//
// The next call reuses the slice Lines. The strings and each line's Fields are never overwritten, so a record may
// keep them.
func (s *Scanner) Block() (adapters.Block, error) {
	if err := s.Indented(); err != nil {
		return adapters.Block{}, err
	}

	s.lines = s.lines[:0]
	var findings []error
	fieldCount := 0
	wantID := 1
	isSurelyText := s.isSurelyText()
	for i, raw := range s.raw {
		var finding error
		if !isSurelyText {
			finding = CheckEncoding(raw.text, raw.number)
		}
		if finding != nil {
			raw.text = strings.ToValidUTF8(raw.text, "?")
		}

		s.lines = append(s.lines, adapters.Line{})
		line := &s.lines[len(s.lines)-1]
		splitLine(line, raw, s.layout, &s.fields)
		fieldCount += len(line.Fields)
		if fieldCount > maxBlockFields {
			return adapters.Block{}, unified.Errorf(s.start.Line, "limit",
				"the record's lines have more fields than the limit of %d", maxBlockFields)
		}

		if !s.isValidID(line.ID, wantID) {
			if finding == nil {
				finding = idError(raw, line.ID, wantID, i == 0)
			}
			line.ID = s.repairID(i, line.ID, wantID)
		}
		if finding == nil && line.ID == noID {
			finding = missingIDError(raw, i == 0)
		}
		if finding != nil && len(findings) < maxBlockFindings {
			findings = append(findings, finding)
		}

		if lacksID(line.ID, s.layout) {
			s.lines = s.lines[:len(s.lines)-1]
			continue
		}
		wantID = line.ID + 1
	}
	return adapters.Block{Lines: s.lines, Unterminated: s.unterminated}, errors.Join(findings...)
}

// isSurelyText checks the encoding of all the block's lines at once, which is faster than one by one. It reports false
// too if they do not lie in one chunk.
func (s *Scanner) isSurelyText() bool {
	end := len(s.chunk) - len(s.unread)
	start := end - int(s.next.Offset-s.start.Offset)
	return len(s.raw) > 1 && start >= 0 && isText(s.chunk[start:end])
}

func isText(text string) bool { return utf8.ValidString(text) && strings.IndexByte(text, 0) < 0 }

// isValidID reports whether a line may have the ID, which is 0 if it has none.
func (s *Scanner) isValidID(id, want int) bool {
	switch {
	case s.layout != adapters.Numbered:
		return true
	case s.holdsRecords:
		return id == want
	}
	return id != 0
}

// repairID returns the ID to give to line i of the block, whose own ID is not valid. The aim is that one mistake
// gives one finding. In "1 2 9 4" only the 9 is wrong, so it becomes 3. In "1 2 4 5" a line is missing, so the 4
// stays and the count goes on from there. A line that is left with the ID 0 is a stray one, and is dropped.
func (s *Scanner) repairID(i, id, want int) int {
	nextID := 0
	if i+1 < len(s.raw) {
		nextID, _ = cutID(s.raw[i+1].text)
	}
	nextFits := nextID == want+1
	nextSaysNothing := nextID == 0 && id != 0
	if nextFits || nextSaysNothing {
		return want
	}
	return id
}

// idError returns the finding for a line whose ID is wrong or missing.
func idError(raw rawLine, id, want int, startsBlock bool) error {
	if id == 0 {
		return missingIDError(raw, startsBlock)
	}
	return unified.Errorf(raw.number, "line-id",
		"line ID %d stands where %d is due: a line is missing, repeated or out of order", id, want)
}

// missingIDError returns the finding for a line without an ID.
func missingIDError(raw rawLine, startsBlock bool) error {
	advice := missingIDAdvice(raw.text, startsBlock)
	return unified.Errorf(raw.number, "line-id", "%.40q has no line ID: %s", raw.text, advice)
}

// missingIDAdvice names the likely reason why a line has no ID.
func missingIDAdvice(text string, startsBlock bool) string {
	afterDigits := strings.TrimLeft(text, "0123456789")
	switch {
	case strings.HasPrefix(text, `"`):
		return "a spreadsheet may have put quotes around the fields, which this format does not have"
	case strings.HasPrefix(text, "\x1b"):
		return "it starts with a terminal's colour code"
	case strings.HasPrefix(afterDigits, "\u00a0"):
		return "a no-break space stands where a space is due, as in text copied from a web page"
	case startsBlock:
		// Every later block starts with an ID, so this is the first line of the file.
		return "if it is a title or header above the data, remove it"
	}
	return "every line of this format starts with a number from 1 and a space"
}

// CheckEncoding returns a finding if a text, which starts at the given line, has a NUL byte or is not UTF-8.
func CheckEncoding(text string, line int) error {
	if isText(text) {
		return nil
	}

	for i, r := range text {
		switch {
		case r == '\n': // within a JSON object, or a cell in quotes
			line++
		case r == 0:
			return unified.Errorf(line, "encoding", "the line holds a NUL byte: the file is damaged or is not text")
		case r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd"):
			return unified.Errorf(line, "encoding",
				"byte 0x%02X is not UTF-8: name the file's encoding, as in --encoding windows-1252", text[i])
		}
	}
	return nil
}

// Quoted returns the number of the block's first line that has a field in quotes, as a spreadsheet adds them, or 0.
// None of our formats has such quoting, and some have bare quotes, so it cannot be undone without guessing.
func Quoted(b adapters.Block) int {
	for i := range b.Lines {
		for _, field := range b.Lines[i].Fields {
			if isInQuotes(field) && !hasBareQuote(field[1:len(field)-1]) {
				return b.Lines[i].Number
			}
		}
	}
	return 0
}

func isInQuotes(field string) bool {
	return len(field) > len(`""`) && field[0] == '"' && field[len(field)-1] == '"'
}

// hasBareQuote reports whether the text has a quote that is not doubled, as a spreadsheet would have done.
func hasBareQuote(text string) bool {
	return strings.Contains(strings.ReplaceAll(text, `""`, ""), `"`)
}
