package scan

import (
	"bytes"

	"github.com/babizoo/babizoo/adapters"
)

// sampleLines is enough to reach the first question of any story.
const sampleLines = 400

// Sample returns the first lines of a file's head, for telling its format. In the Numbered layout
// it leaves out lines that have no ID, and returns nil if they are more than a title might be.
func Sample(head []byte, layout adapters.Layout) []adapters.Line {
	var lines []adapters.Line
	var fields fieldSlab
	number := 0
	strays := 0
	for text := range bytes.Lines(head) {
		number++
		var line adapters.Line
		splitLine(&line, rawLine{text: stripLine(string(text)), number: number}, layout, &fields)
		switch {
		case line.ID == 0 && line.Text == "":
		case line.ID == 0 && layout == adapters.Numbered:
			strays++
		default:
			lines = append(lines, line)
		}
		if len(lines)+strays == sampleLines {
			break
		}
	}
	if strays > len(lines) || strays > 3+len(lines)/10 {
		return nil
	}
	return lines
}
