package export

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

const silentToken = "<silence>"

// isWordRune is what \w matches in Python.
func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || r == '_' }

// tokenize is the usual tokenizer of memory networks for dialog bAbI. Runs of word characters and runs
// of others are tokens, in lower case, without articles and without a closing stop.
func tokenize(text string) []string {
	if strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		text = cases.Lower(language.Und).String(text) // as Python does it, with a final sigma
	} else {
		text = strings.ToLower(text)
	}
	tokens := make([]string, 0, 4+len(text)/5)
	for rest := text; rest != "" && text != silentToken; {
		first, _ := utf8.DecodeRuneInString(rest)
		end := strings.IndexFunc(rest, func(r rune) bool { return isWordRune(r) != isWordRune(first) })
		if end < 0 {
			end = len(rest)
		}
		switch token := strings.TrimSpace(rest[:end]); token {
		case "", "a", "an", "the":
		default:
			tokens = append(tokens, token)
		}
		rest = rest[end:]
	}
	if len(tokens) == 0 {
		return append(tokens, silentToken)
	}
	if last := tokens[len(tokens)-1]; last == "." || last == "?" || last == "!" {
		return tokens[:len(tokens)-1]
	}
	return tokens
}
