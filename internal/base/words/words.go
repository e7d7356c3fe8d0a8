// Package words finds whole words and names in text. A word is a run of letters, digits and underscores.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsWordRune reports whether r is a letter, a digit or an underscore.
func IsWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_'
}

// Boundary reports whether a byte offset of text is neither inside a character nor inside a word. The start and the
// end of the text are boundaries.
func Boundary(text string, offset int) bool {
	if offset == 0 || offset == len(text) {
		return true
	}
	if !utf8.RuneStart(text[offset]) {
		return false
	}

	before, _ := utf8.DecodeLastRuneInString(text[:offset])
	after, _ := utf8.DecodeRuneInString(text[offset:])
	return !IsWordRune(before) || !IsWordRune(after)
}

// Next returns the byte offset of the first occurrence of phrase in text, at or after the offset from, that is not
// part of a longer word. It returns -1 if there is none, or if phrase is empty.
func Next(text, phrase string, from int) int {
	if phrase == "" {
		return -1
	}

	for {
		distance := strings.Index(text[from:], phrase)
		if distance < 0 {
			return -1
		}
		start := from + distance
		if Boundary(text, start) && Boundary(text, start+len(phrase)) {
			return start
		}
		from = start + 1
	}
}
