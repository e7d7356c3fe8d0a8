// Package tokens counts tokens, quickly for texts that repeat each other's lines as prompts do.
package tokens

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/babizoo/babizoo/internal/base/fault"
)

// Names lists the tokenizers. The first is the default.
func Names() []string { return []string{"words", "cl100k_base", "o200k_base"} }

const (
	cachedLines = 1 << 16
	// longestCached keeps a cache's memory to some tens of megabytes.
	longestCached = 512
)

// Counter counts tokens; the zero value counts words. It may be used from several goroutines.
type Counter struct {
	codec  *codec.Codec // nil for words
	caches sync.Pool
}

// New returns the Counter of a tokenizer.
func New(name string) (*Counter, error) {
	c := &Counter{caches: sync.Pool{New: func() any { return map[string]int{} }}}
	switch name {
	case "", "words":
	case "cl100k_base":
		c.codec = codec.NewCl100kBase()
	case "o200k_base":
		c.codec = codec.NewO200kBase()
	default:
		return nil, fault.Usagef("there is no tokenizer %q; there are %s", name, strings.Join(Names(), ", "))
	}
	return c, nil
}

// StartsAfresh reports whether text, put after a newline, has the tokens that it has alone. The
// tokenizers join to a newline only further white space, and o200k_base a slash.
func StartsAfresh(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return !isSpace(r) && r != '/'
}

// Count returns the number of tokens in text, or some number above most as soon as it is clear that
// there are more. A special token's name, such as <|endoftext|>, is ordinary text.
func (c *Counter) Count(text string, most int) (int, error) {
	if c.codec == nil {
		return countWords(text), nil
	}
	cache := c.caches.Get().(map[string]int)
	defer c.caches.Put(cache)
	total := 0
	for text != "" && total <= most {
		end := 0
		for end == 0 || end < len(text) && !StartsAfresh(text[end:]) {
			if i := strings.IndexByte(text[end:], '\n'); i >= 0 {
				end += i + 1
			} else {
				end = len(text)
			}
		}
		count, err := c.countLine(text[:end], cache)
		if err != nil {
			return 0, err
		}
		total, text = total+count, text[end:]
	}
	return total, nil
}

func (c *Counter) countLine(line string, cache map[string]int) (int, error) {
	if count, known := cache[line]; known {
		return count, nil
	}
	count, err := c.codec.Count(line)
	if err == nil && len(line) <= longestCached {
		if len(cache) == cachedLines {
			clear(cache)
		}
		cache[strings.Clone(line)] = count
	}
	return count, err
}

// Each calls use with each token of a text.
func (c *Counter) Each(text string, use func(token string)) error {
	if c.codec == nil {
		eachWord(text, use)
		return nil
	}
	_, all, err := c.codec.Encode(text)
	for _, token := range all {
		use(token)
	}
	return err
}
