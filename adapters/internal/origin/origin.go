// Package origin tells a dataset's own files from those that others have made in its format. Only its own get its
// licence, its citation, its locale and its published counts.
//
// This has no say in which format a file is read as. That rests on the file's structure alone.
package origin

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/babizoo/babizoo/adapters"
)

// Mark returns the match of a file of an English dataset, with SiblingOf set unless the file is the dataset's own. It
// is if it has one of the dataset's names, and is no translation.
func Mark(dataset string, m adapters.Match, head []byte) adapters.Match {
	if m.Certainty != adapters.ByName || (m.Shape == adapters.Records && LooksTranslated(head)) {
		m.SiblingOf = dataset
	}
	return m
}

// SiblingIf returns the value of SiblingOf for a file that is a sibling, or is not.
func SiblingIf(isSibling bool, dataset string) string {
	if isSibling {
		return dataset
	}
	return ""
}

// Locale returns the dataset's locale for one of its own files, and otherwise "und", which is "undetermined".
func Locale(m adapters.Match, own string) string {
	if m.SiblingOf != "" {
		return "und"
	}
	return own
}

// foreignEscape matches a character beyond ASCII as JSON may spell it, which takes two escapes for an emoji.
var foreignEscape = regexp.MustCompile(`(?i)\\u(d[89ab]..\\u....|00[89a-f].|0[1-9a-f]..|[1-9a-f]...)`)

// LooksTranslated reports whether a head has much text in another script, or much text with hardly any of the commonest
// English words. A translation keeps the names, the ids and the labels of its original.
func LooksTranslated(head []byte) bool {
	const (
		charactersPerForeign = 50  // English has a few names and signs beyond ASCII
		minForeign           = 8   // and so may a file of a few lines
		minWords             = 100 // fewer say too little
		wordsPerCommon       = 20
	)
	common := strings.Fields("the you to is my and for what of with are have this it that")
	text := foreignEscape.ReplaceAllLiteralString(string(head), "é")

	characters := 0
	foreign := 0
	words := 0
	commonWords := 0
	for word := range strings.FieldsSeq(text) {
		for _, r := range word {
			characters++
			if r > unicode.MaxASCII {
				foreign++
			}
		}
		// Keys and labels have quotes or commas about them, and so do not count as words.
		if !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) }) {
			words++
		}
		if slices.Contains(common, word) {
			commonWords++
		}
	}

	hasOtherScript := foreign >= minForeign && foreign*charactersPerForeign > characters
	hasOtherWords := words >= minWords && commonWords*wordsPerCommon < words
	return hasOtherScript || hasOtherWords
}
