package worker

import (
	"unicode/utf8"

	"github.com/babizoo/babizoo/unified"
)

// sink is the adapters.Sink. It holds what a parser gives for one block, until the block has passed its checks.
type sink struct {
	// index counts the blocks of the split or the resource before this one.
	index     int
	record    *unified.Record // nil in a resource
	entries   []unified.Entry
	triples   []unified.Triple
	documents []unified.Document
	warnings  []unified.Finding
}

// reset empties the sink for the block of the given index, and keeps its memory.
func (s *sink) reset(index int) {
	s.index = index
	s.record = nil
	s.entries = s.entries[:0]
	s.triples = s.triples[:0]
	s.documents = s.documents[:0]
	s.warnings = s.warnings[:0]
}

func (s *sink) Record() *unified.Record { return s.record }

func (s *sink) Entry(text string) {
	s.entries = append(s.entries, unified.Entry{Index: s.index, Text: text})
}

func (s *sink) Triple(t unified.Triple) { s.triples = append(s.triples, t) }

func (s *sink) Document(d unified.Document) { s.documents = append(s.documents, d) }

func (s *sink) Warn(line int, rule, message string) {
	s.Note(unified.Finding{Line: line, Rule: rule, Message: message})
}

func (s *sink) Note(f unified.Finding) {
	f.Severity = unified.Warning
	s.warnings = append(s.warnings, f)
}

// checkResourceText returns a finding if a row of a resource is not UTF-8. The scanner has checked the block's lines,
// but a parser can cut one in the middle of a character.
func (s *sink) checkResourceText() []unified.Finding {
	isValid := true
	check := func(texts ...string) {
		for _, text := range texts {
			isValid = isValid && utf8.ValidString(text)
		}
	}
	for _, entry := range s.entries {
		check(entry.Text)
	}
	for _, triple := range s.triples {
		check(triple.Source, triple.Relation, triple.Target)
	}
	for _, document := range s.documents {
		check(document.Title)
		check(document.Sentences...)
	}

	if isValid {
		return nil
	}
	return []unified.Finding{*unified.Errorf(0, "encoding", "the adapter has made text of it that is not valid UTF-8")}
}
