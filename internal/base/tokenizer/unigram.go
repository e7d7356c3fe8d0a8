package tokenizer

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// unigram is SentencePiece's model. Each token has a score, and a word is cut so that their sum is highest.
type unigram struct {
	vocabulary *vocabulary
	scores     []float64
	// prefixes has the id of each token, and notAToken for all else that a token begins with.
	prefixes     map[string]int
	unknownScore float64
	// byteFallback spells what the vocabulary lacks. It may be nil.
	byteFallback *byteTokens
}

const (
	notAToken = -1
	// unknownPenalty is how far an unknown character scores below the worst token.
	unknownPenalty = 10
)

type unigramOptions struct {
	Type         string   `json:"type"`
	Vocab        [][2]any `json:"vocab"`
	Unknown      *int     `json:"unk_id"`
	ByteFallback bool     `json:"byte_fallback"`
}

func parseUnigram(text jsontext.Value, v *vocabulary) (*unigram, error) {
	var o unigramOptions
	if err := decodeStrictly(text, &o); err != nil {
		return nil, err
	}
	if o.Unknown == nil {
		return nil, unsupported("Unigram without an unk_id")
	}
	if *o.Unknown < 0 || *o.Unknown >= len(o.Vocab) {
		return nil, errors.New("the unk_id is not in the vocab")
	}
	v.unknown = *o.Unknown
	v.modelSize = len(o.Vocab)

	u := &unigram{vocabulary: v, prefixes: map[string]int{}}
	for id, entry := range o.Vocab {
		token, isText := entry[0].(string)
		score, isNumber := entry[1].(float64)
		if !isText || !isNumber {
			return nil, fmt.Errorf("entry %d of the vocab is not a token and its score", id)
		}
		v.add(token, id)
		u.scores = append(u.scores, score)
		u.addPrefixes(token)
	}
	u.unknownScore = slices.Min(u.scores) - unknownPenalty
	if o.ByteFallback {
		u.byteFallback = v.findByteTokens()
	}
	return u, nil
}

func (u *unigram) addPrefixes(token string) {
	id, isOrdinary := u.vocabulary.ordinary(token)
	if !isOrdinary {
		return
	}
	for end := range token {
		if _, isThere := u.prefixes[token[:end]]; !isThere {
			u.prefixes[token[:end]] = notAToken
		}
	}
	u.prefixes[token] = id
}

// step is the last token of the best way to spell a word up to some offset.
type step struct {
	start int
	id    int
	// total is the score of the whole way.
	total float64
}

func (u *unigram) appendIDs(ids []int, word string) []int {
	best := u.findBestWays(word)

	// The way is read from its end. Unknown characters in a row become one token.
	first := len(ids)
	unknown := u.vocabulary.unknown
	for end := len(word); end > 0; {
		last := best[end]
		start := last.start
		for last.id == unknown && start > 0 && best[start].id == unknown {
			start = best[start].start
		}
		if last.id == unknown && u.byteFallback.canSpell(word[start:end]) {
			bytesStart := len(ids)
			ids = u.byteFallback.appendIDs(ids, word[start:end])
			slices.Reverse(ids[bytesStart:])
		} else {
			ids = append(ids, last.id)
		}
		end = start
	}
	slices.Reverse(ids[first:])
	return ids
}

// findBestWays returns the last step to each offset at which a character ends. Of equal ways it keeps the first.
func (u *unigram) findBestWays(word string) []step {
	best := make([]step, len(word)+1)
	for i := 1; i < len(best); i++ {
		best[i].total = math.Inf(-1)
	}
	offer := func(start, end, id int, score float64) {
		if total := best[start].total + score; total > best[end].total {
			best[end] = step{start: start, id: id, total: total}
		}
	}

	for start := range word {
		_, size := utf8.DecodeRuneInString(word[start:])
		if id, isPrefix := u.prefixes[word[start:start+size]]; !isPrefix || id == notAToken {
			offer(start, start+size, u.vocabulary.unknown, u.unknownScore)
		}
		for end := start; end < len(word); {
			_, size := utf8.DecodeRuneInString(word[end:])
			end += size
			id, isPrefix := u.prefixes[word[start:end]]
			if !isPrefix {
				break
			}
			if id != notAToken {
				offer(start, end, id, u.scores[id])
			}
		}
	}
	return best
}
