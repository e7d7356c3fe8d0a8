package scan

import (
	"bytes"
	"strings"

	"github.com/babizoo/babizoo/adapters"
)

// clean removes a line's ending, and a byte order mark: files that were joined have one inside.
// Ctrl-Z is how DOS tools end a file.
func clean(line string) string {
	for line != "" && (line[len(line)-1] == '\n' || line[len(line)-1] == '\r' || line[len(line)-1] == 0x1A) {
		line = line[:len(line)-1]
	}
	return strings.TrimPrefix(line, bom)
}

// trim removes spaces and tabs, and no other white space: U+00A0 is an entity of WikiMovies.
func trim(s string) string {
	for s != "" && (s[0] == ' ' || s[0] == '\t') {
		s = s[1:]
	}
	for s != "" && (s[len(s)-1] == ' ' || s[len(s)-1] == '\t') {
		s = s[:len(s)-1]
	}
	return s
}

// cutID returns the line's ID and what follows it, or 0 and the line.
func cutID(line string) (id int, rest string) {
	const maxDigits = 9
	start := 0
	for start < len(line) && (line[start] == ' ' || line[start] == '\t') {
		start++
	}
	end := start
	for ; end < len(line) && end-start < maxDigits && '0' <= line[end] && line[end] <= '9'; end++ {
		id = id*10 + int(line[end]-'0')
	}
	if id == 0 || (end < len(line) && line[end] != ' ' && line[end] != '\t') {
		return 0, line
	}
	return id, line[end:]
}

// split makes a Line, whose fields it appends to the given ones.
func split(raw rawLine, layout adapters.Layout, fields []string) (adapters.Line, []string) {
	line, rest := adapters.Line{Number: raw.number}, raw.text
	if layout == adapters.Numbered {
		line.ID, rest = cutID(rest)
	}
	line.Text = trim(rest)
	if layout == adapters.JSON || layout == adapters.JSONL {
		return line, fields
	}
	first := len(fields)
	for {
		tab := strings.IndexByte(rest, '\t')
		if tab < 0 || len(fields)-first == maxFields-1 {
			break
		}
		fields, rest = append(fields, trim(rest[:tab])), rest[tab+1:]
	}
	fields = append(fields, trim(rest))
	line.Fields = fields[first:len(fields):len(fields)]
	return line, fields
}

// Quoted returns the number of the block's first line with a field in quotes as a spreadsheet adds
// them, or 0. None of our formats has such quoting, and some have bare
// quotes, so it cannot be undone without guessing.
func Quoted(b adapters.Block) int {
	for _, line := range b.Lines {
		for _, field := range line.Fields {
			if len(field) < 3 || field[0] != '"' || field[len(field)-1] != '"' {
				continue
			}
			if inner := field[1 : len(field)-1]; !strings.Contains(strings.ReplaceAll(inner, `""`, ""), `"`) {
				return line.Number
			}
		}
	}
	return 0
}

// sampleLines is enough to reach the first question of any story.
const sampleLines = 400

// Sample returns the first lines of a file's head, for telling its format. In the Numbered layout
// it leaves out lines that have no ID, and returns nil if they are more than a title might be.
func Sample(head []byte, layout adapters.Layout) []adapters.Line {
	var lines []adapters.Line
	var fields []string
	number, strays := 0, 0
	for text := range bytes.Lines(head) {
		number++
		var line adapters.Line
		line, fields = split(rawLine{clean(string(text)), number}, layout, fields)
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

// Mostly reports whether there are lines, and nine in ten of them fit. A file with a few bad lines
// should be recognised and get errors for them, not be passed over.
func Mostly(lines []adapters.Line, fits func(adapters.Line) bool) bool {
	misfits := 0
	for _, line := range lines {
		if !fits(line) {
			misfits++
		}
	}
	return len(lines) > 0 && misfits*10 <= len(lines)
}
