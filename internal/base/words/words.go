// Package words finds whole words and names in text.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsWordRune reports whether r is a letter, a digit or an underscore.
func IsWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }

// Boundary reports whether byte offset i is between two characters of text and not inside a word.
func Boundary(text string, i int) bool {
	if i == 0 || i == len(text) {
		return true
	}
	before, _ := utf8.DecodeLastRuneInString(text[:i])
	after, _ := utf8.DecodeRuneInString(text[i:])
	return utf8.RuneStart(text[i]) && (!IsWordRune(before) || !IsWordRune(after))
}

// Next returns the byte offset of the first occurrence of phrase at or after from that is not part of a
// longer word, or -1.
func Next(text, phrase string, from int) int {
	for phrase != "" {
		i := strings.Index(text[from:], phrase)
		if i < 0 {
			break
		}
		if i += from; Boundary(text, i) && Boundary(text, i+len(phrase)) {
			return i
		}
		from = i + 1
	}
	return -1
}

// Last is like Next, for the last occurrence.
func Last(text, phrase string) int {
	last := -1
	for i := Next(text, phrase, 0); i >= 0; i = Next(text, phrase, i+1) {
		last = i
	}
	return last
}

// Span returns the place, in code points, of the phrase that stands at a byte offset of text.
func Span(text, phrase string, offset int) (start, end *int) {
	span := new([2]int)
	span[0] = utf8.RuneCountInString(text[:offset])
	span[1] = span[0] + utf8.RuneCountInString(phrase)
	return &span[0], &span[1]
}
