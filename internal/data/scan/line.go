package scan

import (
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
)

const (
	byteOrderMark = "\ufeff"
	ctrlZ         = 0x1A // DOS tools end a file with it

	// maxFields limits the fields of a line. The last of them holds the rest of the line.
	maxFields = 256
)

// stripLine removes a line's ending and its byte order mark. Any line can start with a mark, if the file was
// made by joining others.
func stripLine(line string) string {
	for line != "" && isLineEnding(line[len(line)-1]) {
		line = line[:len(line)-1]
	}
	return strings.TrimPrefix(line, byteOrderMark)
}

func isLineEnding(c byte) bool { return c == '\n' || c == '\r' || c == ctrlZ }

// isSpaceOrTab is the only white space that we trim. The no-break space, for one, is an entity of WikiMovies.
func isSpaceOrTab(c byte) bool { return c == ' ' || c == '\t' }

func trimLeft(s string) string {
	for s != "" && isSpaceOrTab(s[0]) {
		s = s[1:]
	}
	return s
}

// trim is strings.Trim(s, " \t"), in a form that the compiler inlines.
func trim(s string) string {
	s = trimLeft(s)
	for s != "" && isSpaceOrTab(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

func isBlank(s string) bool { return trimLeft(s) == "" }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// cutID returns the line's ID and what follows it. If the line has no ID, it returns 0 and the whole line.
func cutID(line string) (id int, rest string) {
	const maxDigits = 9 // so that the ID fits in 32 bits
	rest = trimLeft(line)
	digits := 0
	for digits < len(rest) && digits < maxDigits && isDigit(rest[digits]) {
		id = id*10 + int(rest[digits]-'0')
		digits++
	}

	rest = rest[digits:]
	endsAfterDigits := rest == "" || isSpaceOrTab(rest[0])
	if id == 0 || !endsAfterDigits {
		return 0, line
	}
	return id, rest
}

// HasIDs reports whether the lines of a layout start with IDs.
func HasIDs(layout adapters.Layout) bool {
	return layout == adapters.Numbered || layout == adapters.Episodes
}

// lacksID reports whether the ID that splitLine has given a line means that it has none, though it should.
func lacksID(id int, layout adapters.Layout) bool {
	return id == noID || (id == 0 && layout == adapters.Numbered)
}

// splitLine fills a blank Line with the ID, text and fields of raw, as far as the layout has them. Returning the Line
// would copy it several times, which BenchmarkBlocks shows.
func splitLine(line *adapters.Line, raw rawLine, layout adapters.Layout, slab *fieldSlab) {
	line.Number = raw.number
	rest := raw.text
	switch layout {
	case adapters.Numbered:
		line.ID, rest = cutID(rest)
	case adapters.Episodes:
		line.ID, rest = episodeID(rest)
	}
	line.Text = trim(rest)
	if !isJSON(layout) {
		line.Fields = slab.split(rest)
	}
}

// fieldSlab allocates the Fields of many lines at once. It never hands out the same memory twice, because an adapter
// may well keep a slice of them in its record, as in turn.Candidates = line.Fields[2:].
type fieldSlab struct {
	free []string // has length 0
	size int      // of the last array, in fields
}

// split cuts the text at its tabs, and trims each field.
func (s *fieldSlab) split(text string) []string {
	// The first array is small, since a sample of a file needs no more.
	const (
		minSlabFields = 4 * maxFields
		maxSlabFields = 16 * maxFields
	)
	if cap(s.free) < maxFields {
		s.size = min(max(2*s.size, minSlabFields), maxSlabFields)
		s.free = make([]string, 0, s.size)
	}

	fields := s.free
	for len(fields) < maxFields-1 {
		tab := strings.IndexByte(text, '\t')
		if tab < 0 {
			break
		}
		fields = append(fields, trim(text[:tab]))
		text = text[tab+1:]
	}
	fields = append(fields, trim(text))

	s.free = fields[len(fields):]
	return slices.Clip(fields) // so that an append to them cannot reach the next line's fields
}
