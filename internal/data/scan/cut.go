package scan

import (
	"io"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/unified"
)

// Cut reads a whole file, and divides it into parts that hold whole blocks. Each part but the last has at least size
// bytes. It returns the start of each part, followed by the end of the file.
//
// It reports the faults of the file as a whole. Those of a single block are left to whoever reads its part.
func Cut(in io.Reader, m adapters.Match, size int64) ([]Position, error) {
	return CutFrom(in, m, size, Position{Line: 1})
}

// CutFrom is Cut for a reader that stands at the given position of its file.
func CutFrom(in io.Reader, m adapters.Match, size int64, at Position) ([]Position, error) {
	ahead := newReadAhead(in)
	defer ahead.stop()

	var starts []Position
	var tabs tabCheck
	needsTabs := HasIDs(m.Layout) && m.Shape == adapters.Records
	s := New(ahead, m, at)
	for s.Scan() {
		if len(starts) == 0 || s.start.Offset-starts[len(starts)-1].Offset >= size {
			starts = append(starts, s.start)
		}
		if needsTabs {
			tabs.add(s.raw)
		}
	}

	if err := s.Err(); err != nil {
		return nil, err
	}
	if err := s.Unclosed(); err != nil {
		return nil, err
	}
	if tabs.areMissing() {
		return nil, unified.Errorf(starts[0].Line, "missing-tab",
			"the tabs are missing: no line has one, so no line has a reply. "+
				"If an editor turned them into spaces or commas, or the file is cut off, get a fresh copy")
	}
	return append(starts, s.next), nil
}

// tabCheck detects a file that has numbered lines, but not a single tab.
type tabCheck struct {
	sawID  bool
	sawTab bool
}

func (c *tabCheck) add(block []rawLine) {
	if c.sawTab {
		return
	}
	if id, _ := episodeID(block[0].text); id != noID {
		c.sawID = true
	}
	for _, line := range block {
		if strings.Contains(line.text, "\t") {
			c.sawTab = true
			return
		}
	}
}

func (c *tabCheck) areMissing() bool { return c.sawID && !c.sawTab }
