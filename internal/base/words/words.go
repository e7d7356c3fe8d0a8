// Package words finds whole words and names in text. A word is a run of letters, digits and underscores.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsWordRune reports whether r is a letter, a digit or an underscore, or a mark on a letter, such as a vowel sign of
// Hindi.
func IsWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || isMarkOnLetter(r)
}

func isMarkOnLetter(r rune) bool {
	return r >= utf8.RuneSelf && unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r) // those follow emoji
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

	// strings.Index stops at each byte that equals its pattern's first. So in a long text it is faster to look for
	// the phrase's end, from its rarest letter on. See BenchmarkNext.
	skipped := 0
	if len(text)-from >= longText {
		skipped = rarestLetter(phrase)
	}

	for from+len(phrase) <= len(text) {
		distance := strings.Index(text[from+skipped:], phrase[skipped:])
		if distance < 0 {
			return -1
		}
		start := from + distance
		if strings.HasPrefix(text[start:], phrase[:skipped]) && isWhole(text, start, start+len(phrase)) {
			return start
		}
		from = start + 1
	}
	return -1
}

// longText is the length in bytes from which rarestLetter saves more time than it takes.
const longText = 256

// rarestLetter returns the offset of the letter that is least frequent in English, or of the first byte that is
// none of the frequent ones. Only the phrase's start is looked at.
func rarestLetter(phrase string) int {
	const (
		frequentFirst = " etaoinhsrdlumwcfgypb"
		maxOffset     = 8
	)
	rarest := 0
	highestRank := -1
	for i := range min(len(phrase), maxOffset) {
		rank := strings.IndexByte(frequentFirst, phrase[i])
		if rank < 0 {
			return i
		}
		if rank > highestRank {
			rarest = i
			highestRank = rank
		}
	}
	return rarest
}

func isWhole(text string, start, end int) bool {
	return Boundary(text, start) && Boundary(text, end)
}
