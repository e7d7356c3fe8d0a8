// Package tokens counts the tokens of texts. It is fastest on texts that repeat each other's lines, as prompts do.
package tokens

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/pretrained"
	"github.com/babizoo/babizoo/internal/base/tokenizer"
)

// The names of the built-in tokenizers.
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

// Names lists the built-in tokenizers. The first is the default.
func Names() []string { return []string{nameWords, nameCl100k, nameO200k} }

// IsBuiltIn reports whether a name is one of Names, or "". Any other is a path.
func IsBuiltIn(name string) bool { return name == "" || slices.Contains(Names(), name) }

// Counter counts tokens. The zero value counts words. It is safe for concurrent use.
type Counter struct {
	name      string
	tokenizer *tokenizer.Tokenizer // nil for words
	model     *pretrained.Model    // nil for a built-in tokenizer
	caches    sync.Pool            // of countCache, so that goroutines need no lock
}

// countCache has the number of tokens of each segment that was seen lately.
type countCache map[string]int

// New returns the Counter of a built-in tokenizer, or of a model's as pretrained.Load finds it. The name "" means the
// default, and the chat template "" the model's own.
func New(ctx context.Context, name, chatTemplate string) (*Counter, error) {
	if IsBuiltIn(name) && chatTemplate != "" {
		return nil, fault.Usagef("a chat template goes with a model's own tokenizer; name its folder or tokenizer.json")
	}

	c := &Counter{name: name, caches: sync.Pool{New: func() any { return countCache{} }}}
	var err error
	switch name {
	case "", nameWords:
	case nameCl100k:
		c.tokenizer, err = cl100k()
	case nameO200k:
		c.tokenizer, err = o200k()
	default:
		err = c.loadModel(ctx, name, chatTemplate)
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Counter) loadModel(ctx context.Context, location, chatTemplate string) error {
	model, err := pretrained.Load(ctx, location, chatTemplate)
	if errors.Is(err, pretrained.ErrNotFound) {
		return fault.Usagef("%v, or one of %s", err, strings.Join(Names(), ", "))
	}
	if err != nil {
		return err
	}
	const nameLength = len("sha256:") + 12
	c.name = model.Hash()[:nameLength]
	c.model = model
	c.tokenizer = model.Tokenizer
	return nil
}

// Name returns the name of a built-in tokenizer, or the start of a model's hash.
func (c *Counter) Name() string { return cmp.Or(c.name, nameWords) }

// Model returns nil for a built-in tokenizer.
func (c *Counter) Model() *pretrained.Model { return c.model }

// JoinsNewline reports whether the start of the text could share a token with a newline before it. If not, the text
// has the same tokens there as it has alone. White space can do so, and in o200k_base a slash can.
func JoinsNewline(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return isSpace(first) || first == '/'
}

// Joins is JoinsNewline for this tokenizer. No word holds a newline, and of a model's tokens nothing is known.
func (c *Counter) Joins(text string) bool {
	return c.model != nil || c.tokenizer != nil && JoinsNewline(text)
}

// Count returns the number of tokens in the text. It may stop early once it is past the limit, and then returns
// some number above the limit. The name of a special token, such as <|endoftext|>, counts as ordinary text.
func (c *Counter) Count(text string, limit int) int {
	if c.tokenizer == nil {
		return countWords(text)
	}
	if c.model != nil {
		return c.tokenizer.Count(tokenizer.Input{Text: text})
	}
	cache := c.caches.Get().(countCache)
	defer c.caches.Put(cache)

	total := 0
	for text != "" && total <= limit {
		end := segmentLength(text)
		total += c.countSegment(text[:end], cache)
		text = text[end:]
	}
	return total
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

func (c *Counter) countSegment(segment string, cache countCache) int {
	if count, known := cache[segment]; known {
		return count
	}
	count := c.tokenizer.Count(tokenizer.Input{Text: segment})

	if len(segment) <= maxCachedBytes {
		if len(cache) == maxCacheEntries {
			clear(cache)
		}
		cache[strings.Clone(segment)] = count // the copy lets the rest of the text be freed
	}
	return count
}

// Each calls use with each token of the text: with a word, or with an id in digits.
func (c *Counter) Each(text string, use func(token string)) {
	if c.tokenizer == nil {
		eachWord(text, use)
		return
	}
	ids, _ := c.tokenizer.Encode(tokenizer.Input{Text: text})
	for _, id := range ids {
		use(strconv.Itoa(id))
	}
}
