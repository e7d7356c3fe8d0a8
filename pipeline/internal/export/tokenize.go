package export

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// silenceToken stands for a silent turn, and for any text that has no other token.
const silenceToken = "<silence>"

// tokenize is the usual tokenizer of memory networks for dialog bAbI. It puts the text in lower case, and cuts it
// into runs of word characters and runs of other characters. It drops spaces, articles, and a final ".", "?" or "!".
func tokenize(text string) []string {
	const (
		bytesPerToken = 5 // an estimate
		spareTokens   = 4 // a fact gets two more appended
	)
	text = lowerCase(text)
	tokens := make([]string, 0, len(text)/bytesPerToken+spareTokens)
	if text == silenceToken {
		return append(tokens, silenceToken)
	}

	for text != "" {
		end := runLength(text)
		token := strings.TrimSpace(text[:end])
		if token != "" && !isArticle(token) {
			tokens = append(tokens, token)
		}
		text = text[end:]
	}
	if len(tokens) == 0 {
		return append(tokens, silenceToken)
	}

	last := tokens[len(tokens)-1]
	if last == "." || last == "?" || last == "!" {
		return tokens[:len(tokens)-1]
	}
	return tokens
}

// lowerCase does what Python's str.lower does. Unlike strings.ToLower, that knows the Greek final sigma, but it is
// too slow to use on ASCII as well.
func lowerCase(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return cases.Lower(language.Und).String(text)
	}
	return strings.ToLower(text)
}

// runLength returns the length in bytes of the run of word characters, or of other characters, that starts the text.
func runLength(text string) int {
	first, _ := utf8.DecodeRuneInString(text)
	inWord := isWordRune(first)
	for i, r := range text {
		if isWordRune(r) != inWord && !isAttached(r) {
			return i
		}
	}
	return len(text)
}

// isAttached reports whether a character belongs to the one before it, as the vowel signs of Hindi do, and the joiners
// of Persian. Python's \w lacks them, and so cuts such words into pieces.
func isAttached(r rune) bool {
	return r >= utf8.RuneSelf && (unicode.IsMark(r) || unicode.Is(unicode.Join_Control, r))
}

// isWordRune reports whether \w matches r in Python.
func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || r == '_' }

func isArticle(token string) bool { return token == "a" || token == "an" || token == "the" }
