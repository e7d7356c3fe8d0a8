// Package tokens counts the tokens of texts. It is fastest on texts that repeat each other's lines, as prompts do.
package tokens

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/babizoo/babizoo/internal/base/fault"
)

// The names of the tokenizers.
const (
	nameWords  = "words"
	nameCl100k = "cl100k_base"
	nameO200k  = "o200k_base"
)

// These limits keep a cache to some tens of megabytes.
const (
	maxCacheEntries = 1 << 16
	maxCachedBytes  = 512 // of one entry
)

// Names lists the tokenizers. The first is the default.
func Names() []string { return []string{nameWords, nameCl100k, nameO200k} }

// Counter counts tokens. The zero value counts words. It is safe for concurrent use.
type Counter struct {
	codec  *codec.Codec // nil for words
	caches sync.Pool    // of countCache, so that goroutines need no lock
}

// countCache has the number of tokens of each segment that was seen lately.
type countCache map[string]int

// New returns the Counter of the named tokenizer. The name "" means the default.
func New(name string) (*Counter, error) {
	c := &Counter{caches: sync.Pool{New: func() any { return countCache{} }}}
	switch name {
	case "", nameWords:
	case nameCl100k:
		c.codec = codec.NewCl100kBase()
	case nameO200k:
		c.codec = codec.NewO200kBase()
	default:
		return nil, fault.Usagef("there is no tokenizer %q; there are %s", name, strings.Join(Names(), ", "))
	}
	return c, nil
}

// JoinsNewline reports whether the start of the text could share a token with a newline before it. If not, the text
// has the same tokens there as it has alone. White space can do so, and in o200k_base a slash can.
func JoinsNewline(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return isSpace(first) || first == '/'
}

// Joins is JoinsNewline for this tokenizer. No word holds a newline.
func (c *Counter) Joins(text string) bool {
	return c.codec != nil && JoinsNewline(text)
}

// Count returns the number of tokens in the text. It may stop early once it is past the limit, and then returns
// some number above the limit. The name of a special token, such as <|endoftext|>, counts as ordinary text.
func (c *Counter) Count(text string, limit int) (int, error) {
	if c.codec == nil {
		return countWords(text), nil
	}
	cache := c.caches.Get().(countCache)
	defer c.caches.Put(cache)

	total := 0
	for text != "" && total <= limit {
		end := segmentLength(text)
		count, err := c.countSegment(text[:end], cache)
		if err != nil {
			return 0, err
		}
		total += count
		text = text[end:]
	}
	return total, nil
}

// segmentLength returns the length of the text's first segment. A segment ends with a newline that no token reaches
// across, so it can be counted by itself. Most segments are one line.
func segmentLength(text string) int {
	end := 0
	for {
		newline := strings.IndexByte(text[end:], '\n')
		if newline < 0 {
			return len(text)
		}
		end += newline + 1
		if !JoinsNewline(text[end:]) {
			return end
		}
	}
}

func (c *Counter) countSegment(segment string, cache countCache) (int, error) {
	if count, known := cache[segment]; known {
		return count, nil
	}
	count, err := c.codec.Count(segment)
	if err != nil {
		return 0, err
	}

	if len(segment) <= maxCachedBytes {
		if len(cache) == maxCacheEntries {
			clear(cache)
		}
		cache[strings.Clone(segment)] = count // the copy lets the rest of the text be freed
	}
	return count, nil
}

// Each calls use with each token of the text.
func (c *Counter) Each(text string, use func(token string)) error {
	if c.codec == nil {
		eachWord(text, use)
		return nil
	}
	_, all, err := c.codec.Encode(text)
	if err != nil {
		return err
	}
	for _, token := range all {
		use(token)
	}
	return nil
}
