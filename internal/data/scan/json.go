package scan

import (
	"strings"

	"github.com/babizoo/babizoo/unified"
)

// listState is where the scanner stands among the brackets and commas around the records.
type listState int

const (
	outside listState = iota
	afterBracket
	afterRecord
	afterComma
)

// scanJSON takes the next object. It only finds where the object ends; its parser judges the rest.
func (s *Scanner) scanJSON() {
	if s.list == outside && s.next.InList {
		s.list = afterBracket
	}
	for s.err == nil && (s.rest != "" || s.fill()) {
		size, lines := 1, 0
		switch c := s.rest[0]; {
		case c == '\n':
			lines = 1
		case c == ' ' || c == '\t' || c == '\r' || c == 0x1A:
		case strings.HasPrefix(s.rest, bom):
			size = len(bom)
		case c == '{' && s.list != afterRecord:
			s.takeObject()
			return
		case c == '[' && s.list == outside:
			s.list = afterBracket
		case c == ',' && s.list == afterRecord:
			s.list = afterComma
		case c == ']' && (s.list == afterBracket || s.list == afterRecord):
			s.list = outside
		default:
			found, _, _ := strings.Cut(s.rest, "\n")
			s.err = unified.Errorf(s.next.Line, "json", "%.40q is out of place: the file must hold JSON objects, "+
				"or a list of them, and nothing else, such as a title or a comment", clean(found))
		}
		s.next.InList = s.list != outside
		s.advance(size, lines)
	}
}

func (s *Scanner) takeObject() {
	s.start = s.next
	size := 0
	for depth, quoted := 0, false; size == 0 || depth > 0; size++ {
		for size >= len(s.rest) {
			if s.overLimit(s.start.Line, size) || !s.fill() {
				if s.err == nil {
					s.err = unified.Errorf(s.start.Line, "cut-off", "the file ends inside the JSON object that starts here: it is cut off")
				}
				return
			}
		}
		switch c := s.rest[size]; {
		case c == '\\':
			size++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{':
			depth++
		case c == '}':
			depth--
		}
	}
	text := s.rest[:size]
	s.raw = append(s.raw, rawLine{text, s.start.Line})
	s.advance(size, strings.Count(text, "\n"))
	if s.list != outside {
		s.list = afterRecord
	}
}
