package adapterkit

import (
	"unicode/utf8"

	"github.com/babizoo/babizoo/internal/base/words"
)

// IndexWord returns the byte offset of the first occurrence of phrase in text, at or after the offset from, that is
// not part of a longer word: "den" is not found in "garden". It returns -1 if there is none, or if phrase is empty.
func IndexWord(text, phrase string, from int) int {
	return words.Next(text, phrase, from)
}

// IsWordBoundary reports whether a byte offset of text is neither inside a character nor inside a word. A word is a
// run of letters, digits and underscores. The start and the end of the text are boundaries.
func IsWordBoundary(text string, offset int) bool {
	return words.Boundary(text, offset)
}

// Span returns the place of text[from:to] as a record gives it. Go counts bytes, but a record's spans count code
// points, as Python does.
func Span(text string, from, to int) (start, end int) {
	start = utf8.RuneCountInString(text[:from])
	return start, start + utf8.RuneCountInString(text[from:to])
}
