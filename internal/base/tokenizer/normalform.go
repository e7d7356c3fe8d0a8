package tokenizer

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// normalForm returns the step for one of Unicode's normal forms. Go's package differs from the library in two ways:
// it knows newer characters, and it breaks up a run of more than 30 combining marks with a joiner.
func normalForm(form norm.Form) func(string) string {
	return func(text string) string {
		if form.QuickSpanString(text) == len(text) {
			return text
		}

		known := characters().normalizable
		var normal strings.Builder
		start := 0
		for offset, r := range text {
			if r >= utf8.RuneSelf && !known.has(r) {
				normal.WriteString(normalizeKnown(form, text[start:offset]))
				_, size := utf8.DecodeRuneInString(text[offset:])
				start = offset + size
				normal.WriteString(text[offset:start])
			}
		}
		normal.WriteString(normalizeKnown(form, text[start:]))
		return normal.String()
	}
}

// normalizeKnown takes a text without newer characters. It has no joiner either, since that is not normalizable.
func normalizeKnown(form norm.Form, text string) string {
	normal := form.String(text)
	if !strings.Contains(normal, norm.GraphemeJoiner) {
		return normal
	}

	switch form {
	case norm.NFC:
		return string(compose(decompose(norm.NFD, text)))
	case norm.NFKC:
		return string(compose(decompose(norm.NFKD, text)))
	}
	return string(decompose(form, text))
}

// decompose replaces each character with its parts, and sorts each run of combining marks by class.
func decompose(form norm.Form, text string) []rune {
	var parts []rune
	for _, r := range text {
		parts = append(parts, []rune(form.String(string(r)))...)
	}

	byClass := func(a, b rune) int { return cmp.Compare(combiningClass(a), combiningClass(b)) }
	start := 0
	for i, r := range parts {
		if combiningClass(r) == 0 {
			slices.SortStableFunc(parts[start:i], byClass)
			start = i + 1
		}
	}
	slices.SortStableFunc(parts[start:], byClass)
	return parts
}

// compose joins each character to the last base before it, unless a mark of the same class or higher is in between.
func compose(parts []rune) []rune {
	var composed []rune
	base := -1
	for _, r := range parts {
		last := len(composed) - 1
		if base >= 0 && (base == last || combiningClass(composed[last]) < combiningClass(r)) {
			if pair := []rune(norm.NFC.String(string([]rune{composed[base], r}))); len(pair) == 1 {
				composed[base] = pair[0]
				continue
			}
		}
		if combiningClass(r) == 0 {
			base = len(composed)
		}
		composed = append(composed, r)
	}
	return composed
}

func combiningClass(r rune) uint8 { return norm.NFD.PropertiesString(string(r)).CCC() }
