package export

import (
	"strings"
	"testing"
)

func TestTokenize(t *testing.T) {
	tests := []struct {
		name string
		text string
		want string // the tokens, joined by slashes
	}{
		{name: "apostrophe", text: "i'm on it", want: "i/'/m/on/it"},
		{name: "silence", text: "<SILENCE>", want: "<silence>"},
		{name: "empty", text: "", want: "<silence>"},
		{name: "only articles", text: "The  a AN", want: "<silence>"},
		{name: "final sigma", text: "Is Zoë in the ΟΔΟΣ ?", want: "is/zoë/in/οδο\u03c2"},
		{name: "underscores and digits", text: "option: resto_a_2stars.", want: "option/:/resto_a_2stars"},
		{name: "runs of punctuation", text: "so , `` what ?!", want: "so/, ``/what/?!"},
		{name: "vowel signs", text: "किताब मेज़ पर है.", want: "किताब/मेज़/पर/है"},
		{name: "a joiner", text: "می\u200cروم", want: "می\u200cروم"},
		{name: "only a full stop", text: ".", want: ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := strings.Join(tokenize(test.text), "/")
			if got != test.want {
				t.Errorf("tokenize(%q) = %q, want %q", test.text, got, test.want)
			}
		})
	}
}
