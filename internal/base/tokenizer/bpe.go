package tokenizer

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// bpe is byte-pair encoding. It starts with a token for each character, and merges neighbours by a ranked list.
type bpe struct {
	vocabulary *vocabulary
	merges     map[pair]merge
	// byteFallback spells the characters that the vocabulary lacks. It may be nil.
	byteFallback *byteTokens
	fusesUnknown bool
	// takesWholeWords says that a word which is a token is not merged at all.
	takesWholeWords bool

	// splitsAtSpaces says that splitAtSpaces may be used. joinsSpace has the characters that some token has before
	// a space.
	splitsAtSpaces bool
	joinsSpace     map[rune]bool
}

type bpeOptions struct {
	Type         string           `json:"type"`
	Vocab        map[string]int   `json:"vocab"`
	Merges       []jsontext.Value `json:"merges"`
	Unknown      *string          `json:"unk_token"`
	FuseUnknown  bool             `json:"fuse_unk"`
	ByteFallback bool             `json:"byte_fallback"`
	IgnoreMerges bool             `json:"ignore_merges"`
	Dropout      float64          `json:"dropout"`
	Prefix       string           `json:"continuing_subword_prefix"`
	Suffix       string           `json:"end_of_word_suffix"`
}

func parseBPE(text jsontext.Value, v *vocabulary) (*bpe, error) {
	var o bpeOptions
	if err := decodeStrictly(text, &o); err != nil {
		return nil, err
	}
	switch {
	case o.Dropout != 0:
		return nil, unsupported("BPE's dropout")
	case o.Prefix != "":
		return nil, unsupported("BPE's continuing_subword_prefix")
	case o.Suffix != "":
		return nil, unsupported("BPE's end_of_word_suffix")
	}

	if err := v.addAll(o.Vocab); err != nil {
		return nil, err
	}
	if o.Unknown != nil {
		if err := v.setUnknown(*o.Unknown); err != nil {
			return nil, err
		}
	}
	b := &bpe{
		vocabulary:      v,
		merges:          make(map[pair]merge, len(o.Merges)),
		fusesUnknown:    o.FuseUnknown,
		takesWholeWords: o.IgnoreMerges,
		joinsSpace:      map[rune]bool{},
	}
	_, hasSpaceMark := v.ids[spaceMark]
	b.splitsAtSpaces = hasSpaceMark && !v.isByteLevel && !o.IgnoreMerges
	if o.ByteFallback {
		b.byteFallback = v.findByteTokens()
	}

	for rank, written := range o.Merges {
		if err := b.addMerge(written, rank); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// addMerge takes a merge in either form: "a b", or ["a", "b"].
func (b *bpe) addMerge(written jsontext.Value, rank int) error {
	var halves []string
	if joined, err := jsontext.AppendUnquote(nil, written); err == nil {
		halves = strings.Split(string(joined), " ")
	} else if err := decodeStrictly(written, &halves); err != nil {
		halves = nil
	}
	if len(halves) != 2 {
		return fmt.Errorf("the merge %.60s is not of two tokens", written)
	}

	whole := halves[0] + halves[1]
	left, hasLeft := b.vocabulary.ids[halves[0]]
	right, hasRight := b.vocabulary.ids[halves[1]]
	if _, hasWhole := b.vocabulary.ids[whole]; !hasLeft || !hasRight || !hasWhole {
		return fmt.Errorf("the merge %.60s needs a token that is not in the vocab", written)
	}
	if id, isOrdinary := b.vocabulary.ordinary(whole); isOrdinary {
		b.merges[newPair(left, right)] = merge{rank: int32(rank), id: int32(id)}
	}
	if strings.HasPrefix(halves[1], spaceMark) {
		last, _ := utf8.DecodeLastRuneInString(halves[0])
		b.joinsSpace[last] = true
	}
	return nil
}

// splitAtSpaces cuts a text before each space that no merge reaches across. Llama 2 and its kin have no pre-tokenizer,
// so their word is the whole text. These cuts change no id, and give the cache words that come again.
func (b *bpe) splitAtSpaces(text string, isFirst bool, emit wordFunc) {
	done := 0
	literalPattern(spaceMark)(text, func(start, _ int) {
		last, size := utf8.DecodeLastRuneInString(text[done:start])
		if size == 0 || b.joinsSpace[last] {
			return
		}
		if _, isOwnToken := b.vocabulary.ordinary(text[start-size : start]); isOwnToken {
			emit(text[done:start], isFirst && done == 0)
			done = start
		}
	})
	emit(text[done:], isFirst && done == 0)
}

func (b *bpe) appendIDs(ids []int, word string) []int {
	if b.takesWholeWords {
		if id, isToken := b.vocabulary.ordinary(word); isToken {
			return append(ids, id)
		}
	}
	first := len(ids)
	ids = b.appendCharacters(ids, word)
	merged := mergeAll(ids[first:], func(left, right int) (merge, bool) {
		m, isListed := b.merges[newPair(left, right)]
		return m, isListed
	})
	return ids[:first+len(merged)]
}

// appendCharacters appends the tokens that merging starts from. Like the library, it leaves out a character that it
// cannot spell if there is no unknown token, and lets bytes pass an unknown token that is waiting.
func (b *bpe) appendCharacters(ids []int, word string) []int {
	isUnknownWaiting := false
	flush := func() {
		if isUnknownWaiting {
			ids = append(ids, b.vocabulary.unknown)
		}
		isUnknownWaiting = false
	}

	for word != "" {
		_, size := utf8.DecodeRuneInString(word)
		character := word[:size]
		word = word[size:]

		id, isToken := b.vocabulary.ordinary(character)
		switch {
		case isToken:
			flush()
			ids = append(ids, id)
		case b.byteFallback.canSpell(character):
			ids = b.byteFallback.appendIDs(ids, character)
		case b.vocabulary.unknown >= 0:
			if !b.fusesUnknown {
				flush()
			}
			isUnknownWaiting = true
		}
	}
	flush()
	return ids
}
