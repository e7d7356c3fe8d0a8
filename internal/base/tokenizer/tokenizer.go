// Package tokenizer turns text into the ids that Hugging Face's library tokenizers gives it, by a tokenizer.json.
//
// A text passes these stages, each of which has a file:
//
//  1. Added tokens are cut out of it (added.go).
//  2. The normalizer rewrites what lies between them (normalizer.go), and further added tokens are cut out of that.
//  3. The pre-tokenizer cuts the rest into words (pretokenizer.go).
//  4. The model turns each word into ids (bpe.go, unigram.go, wordpiece.go).
//  5. The post-processor says which ids go around a whole sequence (postprocessor.go).
//
// A file that has a stage or an option which is not implemented here is refused. Its truncation, padding and decoder
// are passed over, since they do not change which tokens a text has.
//
// There is one deliberate difference. The model never gives a special token, even if its vocabulary has one, so that
// only the first two stages can make one of a text.
package tokenizer

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Tokenizer is a parsed tokenizer.json. It is safe for concurrent use.
type Tokenizer struct {
	added        addedTokens
	normalizer   normalizer
	preTokenizer preTokenizer
	model        model
	vocabulary   *vocabulary
	frame        Frame

	encoders *sync.Pool
}

// model turns a word into tokens.
type model interface {
	appendIDs(ids []int, word string) []int
}

// file is a tokenizer.json.
type file struct {
	Version       string         `json:"version"`
	AddedTokens   []AddedToken   `json:"added_tokens"`
	Normalizer    jsontext.Value `json:"normalizer"`
	PreTokenizer  jsontext.Value `json:"pre_tokenizer"`
	Model         jsontext.Value `json:"model"`
	PostProcessor jsontext.Value `json:"post_processor"`

	Truncation jsontext.Value `json:"truncation"`
	Padding    jsontext.Value `json:"padding"`
	Decoder    jsontext.Value `json:"decoder"`
}

// Extras are what a model's other files add to its tokenizer.json.
type Extras struct {
	// Added are further added tokens, in the order of their ids. Those that the file has already are passed over.
	Added []AddedToken
	// Special names added tokens that are special, whatever the file says.
	Special []string
}

// Parse returns the tokenizer that the text of a tokenizer.json describes. An error for bad JSON is a
// *jsontext.SyntacticError.
func Parse(text []byte, extras Extras) (*Tokenizer, error) {
	var f file
	if err := decodeStrictly(text, &f); err != nil {
		return nil, err
	}
	if isNull(f.Model) {
		return nil, errors.New(`there is no "model"`)
	}

	t := new(Tokenizer)
	var err error
	if t.normalizer, err = parseNormalizer(f.Normalizer); err != nil {
		return nil, fmt.Errorf("normalizer: %w", err)
	}
	if t.preTokenizer, err = parsePreTokenizer(f.PreTokenizer); err != nil {
		return nil, fmt.Errorf("pre_tokenizer: %w", err)
	}
	// Which word is the first depends on offsets in the text before normalization, and we do not track those.
	if t.preTokenizer.marksFirstWord && len(t.normalizer) > 0 {
		return nil, unsupported(`pre_tokenizer: Metaspace's prepend_scheme "first" after a normalizer`)
	}

	added := mergeAddedTokens(f.AddedTokens, extras)
	if err := t.parseModel(f.Model, added); err != nil {
		return nil, fmt.Errorf("model: %w", err)
	}
	t.added = newAddedTokens(added, t.vocabulary, t.normalizer)
	if t.frame, err = parsePostProcessor(f.PostProcessor, t.Size()); err != nil {
		return nil, fmt.Errorf("post_processor: %w", err)
	}
	return t.withEncoders(), nil
}

// parseModel sets the model and the vocabulary.
func (t *Tokenizer) parseModel(text jsontext.Value, added []AddedToken) error {
	var head struct {
		Type   string         `json:"type"`
		Vocab  jsontext.Value `json:"vocab"`
		Merges jsontext.Value `json:"merges"`
		Prefix *string        `json:"continuing_subword_prefix"`
	}
	if err := json.Unmarshal(text, &head); err != nil {
		return explain(err)
	}
	t.vocabulary = newVocabulary(added, t.preTokenizer.mapsBytes)

	// Older files have no type, and the library tells it by their keys.
	isUntyped := head.Type == ""
	var err error
	switch {
	case head.Type == "BPE" || isUntyped && head.Merges != nil:
		t.model, err = parseBPE(text, t.vocabulary)
	case head.Type == "Unigram" || isUntyped && head.Vocab.Kind() == '[':
		t.model, err = parseUnigram(text, t.vocabulary)
	case head.Type == "WordPiece" || isUntyped && head.Prefix != nil:
		t.model, err = parseWordPiece(text, t.vocabulary)
	case isUntyped:
		err = unsupported("WordLevel")
	default:
		err = unsupported(head.Type)
	}
	return err
}

func (t *Tokenizer) withEncoders() *Tokenizer {
	t.encoders = &sync.Pool{New: func() any { return newEncoder(t) }}
	return t
}

// HasByteFallback reports whether the model is BPE that spells unknown characters by their bytes, as Llama 2's is.
func (t *Tokenizer) HasByteFallback() bool {
	model, isBPE := t.model.(*bpe)
	return isBPE && model.byteFallback != nil
}

// WithMetaspace returns a tokenizer with the same vocabulary, no normalizer, and a Metaspace pre-tokenizer that has
// the given prepend_scheme and does not split.
func (t *Tokenizer) WithMetaspace(scheme string) *Tokenizer {
	other := *t
	other.normalizer = nil
	other.preTokenizer = preTokenizer{splitters: []splitter{metaspace(spaceMark, scheme, false)}, rewrites: true}
	other.added = newAddedTokens(t.added.all, t.vocabulary, nil)
	return other.withEncoders()
}

// Size returns the number of ids, which is one more than the highest.
func (t *Tokenizer) Size() int { return len(t.vocabulary.texts) }

// ID returns the id of a token, spelt as in the file.
func (t *Tokenizer) ID(token string) (id int, isKnown bool) {
	id, isKnown = t.vocabulary.ids[token]
	return id, isKnown
}

// Unknown returns the id that stands for text which the vocabulary cannot spell, or -1 if there is none.
func (t *Tokenizer) Unknown() int { return t.vocabulary.unknown }

// Frame returns what the post-processor puts around a sequence.
func (t *Tokenizer) Frame() Frame {
	return Frame{Before: slices.Clip(t.frame.Before), After: slices.Clip(t.frame.After)}
}
