package tokens

import (
	"sync"

	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/babizoo/babizoo/internal/base/tokenizer"
)

// These expressions cut a text into words as tiktoken 0.12 does.
const (
	contraction = `(?i:'s|'t|'re|'ve|'m|'ll|'d)`
	lead        = `[^\r\n\p{L}\p{N}]?`
	capital     = `[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]`
	small       = `[\p{Ll}\p{Lm}\p{Lo}\p{M}]`

	cl100kWord = contraction + `|` + lead + `\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s+\z|\s*[\r\n]|\s+(?!\S)|\s`
	o200kWord  = lead + capital + `*` + small + `+` + contraction + `?|` +
		lead + capital + `+` + small + `*` + contraction + `?|` +
		`\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+`
)

var (
	cl100k = sync.OnceValues(func() (*tokenizer.Tokenizer, error) {
		return tokenizer.NewTiktoken(vocabularyOf(codec.NewCl100kBase()), cl100kWord)
	})
	o200k = sync.OnceValues(func() (*tokenizer.Tokenizer, error) {
		return tokenizer.NewTiktoken(vocabularyOf(codec.NewO200kBase()), o200kWord)
	})
)

// vocabularyOf returns the tokens by id. They are all that we take from this library, because the way it cuts words
// differs from tiktoken's.
func vocabularyOf(c *codec.Codec) []string {
	var tokens []string
	for {
		token, err := c.Decode([]uint{uint(len(tokens))})
		if err != nil { // the id is past the last
			return tokens
		}
		tokens = append(tokens, token)
	}
}
