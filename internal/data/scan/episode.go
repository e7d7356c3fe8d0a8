package scan

import (
	"strings"

	"github.com/babizoo/babizoo/adapters"
)

// noID is what episodeID returns for a line that is neither numbered nor a heading.
const noID = -2

// episodeID is cutID for the layout Episodes, in which 0 is an ID too.
func episodeID(line string) (id int, rest string) {
	if id, rest := cutID(line); id != 0 {
		return id, rest
	}

	text := trimLeft(line)
	if text == "0" || strings.HasPrefix(text, "0 ") || strings.HasPrefix(text, "0\t") {
		return 0, text[1:]
	}
	if isHeading(trim(text)) {
		return adapters.HeadingID, line
	}
	return noID, line
}

// isHeading reports whether a line is a name between two hash signs, such as "#weather#".
func isHeading(text string) bool {
	name, opens := strings.CutPrefix(text, "#")
	name, closes := strings.CutSuffix(name, "#")
	return opens && closes && name != "" && !strings.ContainsAny(name, "#\t")
}

// episodeState is what decides where a block of the layout Episodes ends.
type episodeState struct {
	hasHeading bool
	// lastID is noID until the block has a heading or a numbered line.
	lastID int
	// lastIsFact says that the last line had the ID 0 and no reply.
	lastIsFact bool
}

// add takes the next line. If that starts a block, it reports so, and the state is that of the new block.
func (e *episodeState) add(text string) (startsBlock bool) {
	id, rest := episodeID(text)
	isFact := id == 0 && !strings.Contains(trim(rest), "\t")
	switch {
	case id == noID:
		return false
	case isFact && (e.hasHeading || e.lastIsFact):
		return false
	}

	startsBlock = id <= e.lastID || e.lastID == noID
	if startsBlock {
		e.hasHeading = id == adapters.HeadingID
	}
	e.lastID = id
	e.lastIsFact = isFact
	return startsBlock
}
