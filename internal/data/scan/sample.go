package scan

import (
	"bytes"

	"github.com/babizoo/babizoo/adapters"
)

// sampleLines is enough to tell a format.
const sampleLines = 400

// Sample returns the first lines of a file's head, for telling its format.
//
// In the layouts that have IDs it leaves out lines that have none, and returns nil if they are more than a title might
// be. It also goes on past its usual length to the first line with a tab, since a long story says nothing until its
// first question.
func Sample(head []byte, layout adapters.Layout) []adapters.Line {
	awaitsTab := HasIDs(layout) && bytes.IndexByte(head, '\t') >= 0

	var lines []adapters.Line
	var fields fieldSlab
	number := 0
	strays := 0
	for text := range bytes.Lines(head) {
		number++
		var line adapters.Line
		splitLine(&line, rawLine{text: stripLine(string(text)), number: number}, layout, &fields)
		switch {
		case lacksID(line.ID, layout) && line.Text != "":
			strays++
		case line.Text != "" || (HasIDs(layout) && !lacksID(line.ID, layout)):
			lines = append(lines, line)
		}

		awaitsTab = awaitsTab && line.Width() <= 1 && strays < sampleLines && len(lines) <= maxRecordLines
		if len(lines)+strays >= sampleLines && !awaitsTab {
			break
		}
	}
	if strays > len(lines) || strays > 3+len(lines)/10 {
		return nil
	}
	return lines
}
