package tokenizer

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// AddedToken is a token that is looked for in the text, before the model sees that.
type AddedToken struct {
	ID      int    `json:"id"`
	Content string `json:"content"`
	// SingleWord says that it is not found within a word.
	SingleWord bool `json:"single_word"`
	// LStrip and RStrip say that it swallows the white space before it, or after it.
	LStrip bool `json:"lstrip"`
	RStrip bool `json:"rstrip"`
	// Normalized says that it is looked for after normalization, and is normalized itself.
	Normalized bool `json:"normalized"`
	// Special says that it gives a sequence its structure, as the end of a turn does.
	Special bool `json:"special"`
}

func mergeAddedTokens(own []AddedToken, extras Extras) []AddedToken {
	var merged []AddedToken
	seen := map[string]bool{"": true}
	for _, token := range slices.Concat(own, extras.Added) {
		if !seen[token.Content] {
			seen[token.Content] = true
			token.Special = token.Special || slices.Contains(extras.Special, token.Content)
			merged = append(merged, token)
		}
	}
	return merged
}

// addedTokens finds the added tokens.
type addedTokens struct {
	all []AddedToken
	// raw has those to look for before normalization, and normalized the others.
	raw        *tokenSet
	normalized *tokenSet
	// asWritten has all, by their content.
	asWritten *tokenSet
}

// newAddedTokens gives the tokens their ids, and adds them to the vocabulary. As in the library, the id in the file
// does not count: a token that the model lacks gets the next one that is free.
func newAddedTokens(tokens []AddedToken, v *vocabulary, n normalizer) addedTokens {
	added := addedTokens{all: slices.Clone(tokens), raw: newTokenSet(), normalized: newTokenSet()}
	added.asWritten = newTokenSet()

	nextID := v.modelSize
	for i := range added.all {
		token := &added.all[i]
		id, isKnown := v.ids[token.Content]
		if !isKnown {
			id = nextID
			v.addExtra(token.Content, id)
		}
		token.ID = id
		nextID = max(nextID, id+1)

		added.asWritten.add(token.Content, token)
		if token.Normalized {
			added.normalized.add(n.apply(token.Content), token)
		} else {
			added.raw.add(token.Content, token)
		}
	}
	return added
}

// tokenSet finds the leftmost of some tokens in a text, and of several there the longest.
type tokenSet struct {
	tokens map[string]*AddedToken
	// lengths has those of the tokens that begin with each byte, in ascending order.
	lengths [256][]int
}

func newTokenSet() *tokenSet { return &tokenSet{tokens: map[string]*AddedToken{}} }

func (s *tokenSet) add(spelling string, token *AddedToken) {
	if spelling == "" || s.tokens[spelling] != nil {
		return
	}
	s.tokens[spelling] = token
	lengths := &s.lengths[spelling[0]]
	if i, isThere := slices.BinarySearch(*lengths, len(spelling)); !isThere {
		*lengths = slices.Insert(*lengths, i, len(spelling))
	}
}

// Match is a place where a text spells an added token.
type Match struct {
	Span
	Token *AddedToken
}

// Added yields the places where the text spells an added token, in order.
func (t *Tokenizer) Added(text string) iter.Seq[Match] { return t.added.asWritten.matches(text) }

func (s *tokenSet) matches(text string) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		if len(s.tokens) == 0 {
			return
		}
		for start := 0; start < len(text); start++ {
			if s.lengths[text[start]] == nil {
				continue
			}
			token, length := s.longestPrefix(text[start:])
			if token == nil {
				continue
			}
			if !yield(Match{Span: Span{Start: start, End: start + length}, Token: token}) {
				return
			}
			start += length - 1
		}
	}
}

func (s *tokenSet) longestPrefix(text string) (*AddedToken, int) {
	for _, length := range slices.Backward(s.lengths[text[0]]) {
		if length > len(text) {
			continue
		}
		if token := s.tokens[text[:length]]; token != nil {
			return token, length
		}
	}
	return nil, 0
}

// isWithinWord reports whether the match touches a character of a word.
func (m Match) isWithinWord(text string) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:m.Start])
	after, _ := utf8.DecodeRuneInString(text[m.End:])
	return isWordCharacter(before) || isWordCharacter(after)
}

// withStripped returns the span of the match together with the white space that its token swallows.
func (m Match) withStripped(text string) Span {
	span := m.Span
	if m.Token.LStrip {
		span.Start = len(strings.TrimRightFunc(text[:m.Start], unicode.IsSpace))
	}
	if m.Token.RStrip {
		span.End = len(text) - len(strings.TrimLeftFunc(text[m.End:], unicode.IsSpace))
	}
	return span
}
