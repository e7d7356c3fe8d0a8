package tokenizer

import (
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// wordPiece is BERT's model. It takes the longest token that fits, again and again.
type wordPiece struct {
	vocabulary *vocabulary
	// prefix marks the tokens that go on with a word, as in "##ing".
	prefix string
	// maxCharacters is the length past which a word is unknown.
	maxCharacters int
}

type wordPieceOptions struct {
	Type          string         `json:"type"`
	Vocab         map[string]int `json:"vocab"`
	Unknown       string         `json:"unk_token"`
	Prefix        string         `json:"continuing_subword_prefix"`
	MaxCharacters int            `json:"max_input_chars_per_word"`
}

func parseWordPiece(text jsontext.Value, v *vocabulary) (*wordPiece, error) {
	o := wordPieceOptions{MaxCharacters: 100}
	if err := decodeStrictly(text, &o); err != nil {
		return nil, err
	}
	if err := v.addAll(o.Vocab); err != nil {
		return nil, err
	}
	if err := v.setUnknown(o.Unknown); err != nil {
		return nil, err
	}

	v.startsWord = map[int]bool{}
	for token, id := range o.Vocab {
		rest, goesOn := strings.CutPrefix(token, o.Prefix)
		v.texts[id] = rest
		v.startsWord[id] = !goesOn
	}
	return &wordPiece{vocabulary: v, prefix: o.Prefix, maxCharacters: o.MaxCharacters}, nil
}

// appendIDs gives the unknown token for the whole word if any part of it cannot be spelt.
func (w *wordPiece) appendIDs(ids []int, word string) []int {
	if utf8.RuneCountInString(word) > w.maxCharacters {
		return append(ids, w.vocabulary.unknown)
	}

	first := len(ids)
	prefix := ""
	for word != "" {
		id, length := w.longestToken(prefix, word)
		if length == 0 {
			return append(ids[:first], w.vocabulary.unknown)
		}
		ids = append(ids, id)
		word = word[length:]
		prefix = w.prefix
	}
	return ids
}

// longestToken returns the longest start of the text that is a token after the prefix. Its length is 0 if none is.
func (w *wordPiece) longestToken(prefix, text string) (id, length int) {
	for text != "" {
		if id, isToken := w.vocabulary.ordinary(prefix + text); isToken {
			return id, len(text)
		}
		_, size := utf8.DecodeLastRuneInString(text)
		text = text[:len(text)-size]
	}
	return 0, 0
}
