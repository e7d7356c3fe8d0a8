package tokenizer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
)

// wordFunc takes a text that is not empty. isFirst says that the whole input begins with it.
type wordFunc func(text string, isFirst bool)

// splitter cuts a text into words.
type splitter func(text string, isFirst bool, emit wordFunc)

// preTokenizer is the splitters that a text passes, each of which takes the words of the one before.
type preTokenizer struct {
	splitters []splitter
	// mapsBytes says that the model is given words as mapBytes spells them.
	mapsBytes bool
	// rewrites says that the words need not add up to the text.
	rewrites bool
	// marksFirstWord says that a splitter looks at isFirst.
	marksFirstWord bool
}

// preTokenizerOptions has the keys of all types of pre-tokenizer.
type preTokenizerOptions struct {
	Type          string           `json:"type"`
	PreTokenizers []jsontext.Value `json:"pretokenizers"`

	Pattern  patternOptions `json:"pattern"`
	Behavior string         `json:"behavior"`
	Invert   bool           `json:"invert"`

	AddPrefixSpace bool `json:"add_prefix_space"`
	UseRegex       bool `json:"use_regex"`
	TrimOffsets    bool `json:"trim_offsets"`

	Replacement   string `json:"replacement"`
	StrRep        string `json:"str_rep"`
	PrependScheme string `json:"prepend_scheme"`
	Split         bool   `json:"split"`
}

// The behaviors of a split, which say what becomes of a match.
const (
	isolated           = "Isolated"
	removed            = "Removed"
	mergedWithPrevious = "MergedWithPrevious"
	mergedWithNext     = "MergedWithNext"
)

func parsePreTokenizer(text jsontext.Value) (preTokenizer, error) {
	var p preTokenizer
	if isNull(text) {
		return p, nil
	}
	err := p.add(text)
	return p, err
}

func (p *preTokenizer) add(text jsontext.Value) error {
	name, err := typeOf(text)
	if err != nil {
		return err
	}
	if p.mapsBytes {
		return unsupported(name + " after ByteLevel")
	}
	o := preTokenizerOptions{AddPrefixSpace: true, UseRegex: true, Split: true}
	optionsErr := decodeStrictly(text, &o)

	switch name {
	case "Sequence":
		err = p.addAll(o.PreTokenizers)
	case "Split":
		err = p.addSplit(o)
	case "ByteLevel":
		p.addByteLevel(o)
	case "Metaspace":
		err = p.addMetaspace(o)
	case "WhitespaceSplit":
		p.addWhitespaceSplit()
	case "BertPreTokenizer":
		p.addWhitespaceSplit()
		punctuation := characterPattern(characters().bertPunctuation.has)
		p.splitters = append(p.splitters, splitBy(punctuation, isolated))
	default:
		return unsupported(name)
	}
	return cmp.Or(optionsErr, err)
}

func (p *preTokenizer) addAll(texts []jsontext.Value) error {
	for _, text := range texts {
		if err := p.add(text); err != nil {
			return err
		}
	}
	return nil
}

func (p *preTokenizer) addSplit(o preTokenizerOptions) error {
	find, err := o.Pattern.compile()
	if err != nil {
		return err
	}
	switch {
	case !slices.Contains([]string{isolated, removed, mergedWithPrevious, mergedWithNext}, o.Behavior):
		return unsupported(fmt.Sprintf("Split's behavior %q", o.Behavior))
	case o.Invert && o.Behavior == removed:
		p.splitters = append(p.splitters, keepMatches(find))
	case o.Invert && o.Behavior != isolated:
		return unsupported(fmt.Sprintf("Split's behavior %q with invert", o.Behavior))
	default:
		p.splitters = append(p.splitters, splitBy(find, o.Behavior))
	}
	p.rewrites = p.rewrites || o.Behavior == removed
	return nil
}

func (p *preTokenizer) addByteLevel(o preTokenizerOptions) {
	if o.AddPrefixSpace {
		p.rewrites = true
		p.splitters = append(p.splitters, func(text string, isFirst bool, emit wordFunc) {
			emit(withPrefix(" ", text), isFirst)
		})
	}
	if o.UseRegex {
		p.splitters = append(p.splitters, keepMatches(knownPattern(gpt2Regex)))
	}
	p.mapsBytes = true
}

func (p *preTokenizer) addWhitespaceSplit() {
	p.rewrites = true
	p.splitters = append(p.splitters, splitBy(characterPattern(unicode.IsSpace), removed))
}

func (p *preTokenizer) addMetaspace(o preTokenizerOptions) error {
	scheme := cmp.Or(o.PrependScheme, "always")
	if !o.AddPrefixSpace { // older files have this key in place of the scheme
		scheme = "never"
	}
	if !slices.Contains([]string{"always", "first", "never"}, scheme) {
		return unsupported(fmt.Sprintf("Metaspace's prepend_scheme %q", scheme))
	}
	if o.Replacement == "" {
		return unsupported("Metaspace without a replacement")
	}
	p.rewrites = true
	p.marksFirstWord = p.marksFirstWord || scheme == "first"
	p.splitters = append(p.splitters, metaspace(o.Replacement, scheme, o.Split))
	return nil
}

// metaspace puts a mark in place of each space and, as the scheme says, before the text.
func metaspace(mark, scheme string, splits bool) splitter {
	splitAtMarks := splitBy(literalPattern(mark), mergedWithNext)
	return func(text string, isFirst bool, emit wordFunc) {
		text = strings.ReplaceAll(text, " ", mark)
		if scheme == "always" || scheme == "first" && isFirst {
			text = withPrefix(mark, text)
		}
		if splits {
			splitAtMarks(text, isFirst, emit)
		} else {
			emit(text, isFirst)
		}
	}
}

func withPrefix(prefix, text string) string {
	if strings.HasPrefix(text, prefix) {
		return text
	}
	return prefix + text
}

// keepMatches makes a word of each match, and of nothing else.
func keepMatches(find pattern) splitter {
	return func(text string, isFirst bool, emit wordFunc) {
		find(text, func(start, end int) {
			if start < end {
				emit(text[start:end], isFirst && start == 0)
			}
		})
	}
}

// splitBy cuts a text at a pattern's matches.
func splitBy(find pattern, behavior string) splitter {
	cutsBefore := behavior != mergedWithPrevious
	cutsAfter := behavior != mergedWithNext
	return func(text string, isFirst bool, emit wordFunc) {
		done := 0
		cutAt := func(end int) {
			if done < end {
				emit(text[done:end], isFirst && done == 0)
			}
			done = end
		}
		find(text, func(start, end int) {
			if cutsBefore {
				cutAt(start)
			}
			if behavior == removed {
				done = end
			}
			if cutsAfter {
				cutAt(end)
			}
		})
		cutAt(len(text))
	}
}
