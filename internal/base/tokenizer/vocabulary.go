package tokenizer

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// spaceMark is what SentencePiece's vocabularies have in place of a space.
const spaceMark = "▁"

// maxIDs is far more than any model has. It keeps one wrong id from taking all memory.
const maxIDs = 1 << 24

// vocabulary has the tokens of the model and the added ones.
type vocabulary struct {
	// ids goes by the spelling in the file.
	ids map[string]int
	// texts has, by id, the bytes that a token stands for in a word.
	texts []string
	// modelSize is the number of the model's own tokens.
	modelSize int
	unknown   int

	special map[string]bool
	// extra has the added tokens that the model lacks.
	extra       map[string]bool
	isByteLevel bool
	// startsWord is set for WordPiece, whose tokens do not hold the space before a word.
	startsWord map[int]bool
}

func newVocabulary(added []AddedToken, isByteLevel bool) *vocabulary {
	v := &vocabulary{
		ids:         map[string]int{},
		unknown:     -1,
		special:     map[string]bool{},
		extra:       map[string]bool{},
		isByteLevel: isByteLevel,
	}
	for _, token := range added {
		v.special[token.Content] = token.Special
	}
	return v
}

// addAll adds the tokens of a model.
func (v *vocabulary) addAll(ids map[string]int) error {
	for token, id := range ids {
		if id < 0 || id >= maxIDs {
			return fmt.Errorf("the token %q has the id %d, which is not between 0 and %d", token, id, maxIDs)
		}
		if id < len(v.texts) && v.texts[id] != "" {
			return fmt.Errorf("two tokens have the id %d", id)
		}
		v.add(token, id)
	}
	v.modelSize = len(ids)
	return nil
}

func (v *vocabulary) add(token string, id int) {
	for len(v.texts) <= id {
		v.texts = append(v.texts, "")
	}
	v.ids[token] = id
	v.texts[id] = token
	if v.isByteLevel {
		v.texts[id] = unmapBytes(token)
	}
}

// addExtra adds a token that the model lacks.
func (v *vocabulary) addExtra(token string, id int) {
	v.add(token, id)
	v.texts[id] = token
	v.extra[token] = true
}

// setUnknown names the token for text that the vocabulary cannot spell.
func (v *vocabulary) setUnknown(token string) error {
	id, isKnown := v.ids[token]
	if !isKnown {
		return fmt.Errorf("the unk_token %q is not in the vocab", token)
	}
	v.unknown = id
	return nil
}

// ordinary returns the id of a token that the model may give: one of its own that is not special. A single character
// is always ordinary, because there is no other way to spell it.
func (v *vocabulary) ordinary(token string) (int, bool) {
	id, isKnown := v.ids[token]
	if !isKnown || v.extra[token] {
		return 0, false
	}
	return id, !v.special[token] || utf8.RuneCountInString(token) == 1
}

// byteTokens has the id of the token for each byte, such as <0x0A>, or -1 if the vocabulary lacks it.
type byteTokens [256]int

func (v *vocabulary) findByteTokens() *byteTokens {
	tokens := new(byteTokens)
	for b := range tokens {
		tokens[b] = -1
		if id, isKnown := v.ids[fmt.Sprintf("<0x%02X>", b)]; isKnown {
			tokens[b] = id
			v.texts[id] = string([]byte{byte(b)})
		}
	}
	return tokens
}

// canSpell reports whether there is a token for each byte of the text. A nil receiver has none.
func (t *byteTokens) canSpell(text string) bool {
	if t == nil {
		return false
	}
	for i := range len(text) {
		if t[text[i]] < 0 {
			return false
		}
	}
	return true
}

func (t *byteTokens) appendIDs(ids []int, text string) []int {
	for i := range len(text) {
		ids = append(ids, t[text[i]])
	}
	return ids
}

// Decode returns the text of some ids, for people to read. It is not valid UTF-8 if they begin or end within a
// character. An id that the vocabulary lacks is written as a number.
func (t *Tokenizer) Decode(ids []int) string {
	var text strings.Builder
	for _, id := range ids {
		if id < 0 || id >= t.Size() {
			fmt.Fprintf(&text, "<token %d>", id)
			continue
		}
		if t.vocabulary.startsWord[id] {
			text.WriteByte(' ')
		}
		text.WriteString(t.vocabulary.texts[id])
	}
	if t.vocabulary.isByteLevel {
		return text.String()
	}
	return strings.ReplaceAll(text.String(), spaceMark, " ")
}
