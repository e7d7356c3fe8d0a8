package scan

import (
	"io"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/unified"
)

// Cut reads a whole file, and returns the starts of stretches that hold whole blocks and, but for the
// last, at least size bytes; then the file's end. Faults of the file as a whole are found here; those
// of one block are left to whoever reads its stretch.
func Cut(in io.Reader, m adapters.Match, size int64) ([]Position, error) {
	return CutFrom(in, m, size, Position{Line: 1})
}

// CutFrom is Cut for a reader that stands at the given place.
func CutFrom(in io.Reader, m adapters.Match, size int64, at Position) ([]Position, error) {
	var starts []Position
	needsTab := m.Layout == adapters.Numbered && m.Shape == adapters.Records
	numbered, tabbed := false, false
	in, stop := readAhead(in)
	defer stop()
	s := New(in, m, at)
	for s.Scan() {
		if len(starts) == 0 || s.start.Offset-starts[len(starts)-1].Offset >= size {
			starts = append(starts, s.start)
		}
		if needsTab && !tabbed {
			id, _ := cutID(s.raw[0].text)
			numbered = numbered || id != 0
			tabbed = slices.ContainsFunc(s.raw, func(line rawLine) bool { return strings.Contains(line.text, "\t") })
		}
	}
	switch {
	case s.err != nil:
		return nil, s.err
	case s.next.InList:
		return nil, s.Unclosed()
	case numbered && !tabbed:
		return nil, unified.Errorf(starts[0].Line, "missing-tab", "the tabs are missing: no line has one, so no line has a "+
			"reply. If an editor turned them into spaces or commas, or the file is cut off, get a fresh copy")
	}
	return append(starts, s.next), nil
}

// Unclosed returns a finding if a whole file has ended within a JSON list.
func (s *Scanner) Unclosed() error {
	if !s.next.InList {
		return nil
	}
	return unified.Errorf(s.next.Line, "cut-off", "the file ends before the ] that closes its JSON list: it is cut off")
}
