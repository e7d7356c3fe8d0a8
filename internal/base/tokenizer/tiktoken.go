package tokenizer

import "fmt"

// rankedBPE is the byte-pair encoding of OpenAI's tiktoken. It has no list of merges: two neighbours merge if they
// spell a token, and the lowest id comes first.
type rankedBPE struct {
	vocabulary *vocabulary
}

// NewTiktoken returns one of tiktoken's encodings, without special tokens. tokens has the bytes of each by its id, and
// expression matches a word, in the syntax of regexp2.
func NewTiktoken(tokens []string, expression string) (*Tokenizer, error) {
	words, err := regexPattern(expression)
	if err != nil {
		return nil, err
	}
	v := newVocabulary(nil, false)
	for id, token := range tokens {
		v.add(token, id)
	}
	v.isByteLevel = true // for Decode
	for b := range 256 {
		if _, isKnown := v.ids[string([]byte{byte(b)})]; !isKnown {
			return nil, fmt.Errorf("there is no token for the byte %d", b)
		}
	}

	t := &Tokenizer{
		added:        newAddedTokens(nil, v, nil),
		preTokenizer: preTokenizer{splitters: []splitter{keepMatches(words)}},
		model:        rankedBPE{vocabulary: v},
		vocabulary:   v,
	}
	return t.withEncoders(), nil
}

func (b rankedBPE) appendIDs(ids []int, word string) []int {
	v := b.vocabulary
	if id, isToken := v.ids[word]; isToken {
		return append(ids, id)
	}

	first := len(ids)
	for i := range len(word) {
		ids = append(ids, v.ids[word[i:i+1]])
	}
	merged := mergeAll(ids[first:], func(left, right int) (merge, bool) {
		id, isToken := v.ids[v.texts[left]+v.texts[right]]
		return merge{rank: int32(id), id: int32(id)}, isToken
	})
	return ids[:first+len(merged)]
}
