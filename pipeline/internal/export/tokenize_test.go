package export

import (
	"strings"
	"testing"
)

func TestTokenize(t *testing.T) {
	for text, want := range map[string]string{
		"i'm on it":               "i/'/m/on/it",
		"<SILENCE>":               "<silence>",
		"":                        "<silence>",
		"The  a AN":               "<silence>",
		"Is Zoë in the ΟΔΟΣ ?":    "is/zoë/in/οδο\u03c2",
		"option: resto_a_2stars.": "option/:/resto_a_2stars",
		"so , `` what ?!":         "so/, ``/what/?!",
		".":                       "",
	} {
		if got := strings.Join(tokenize(text), "/"); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
