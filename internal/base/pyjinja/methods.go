package pyjinja

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ardanlabs/jinja"
)

// Whitespace is what Python strips from a string.
const Whitespace = "\t\n\v\f\r\x1c\x1d\x1e\x1f \u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007" +
	"\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000"

// method is a method of Python's strings.
type method func(text string, args []Value, keywords map[string]Value) Value

// stringMethod returns the method that takes the place of the library's, or nil.
func stringMethod(name string) method {
	switch name {
	case "strip":
		return stripper(strings.Trim)
	case "lstrip":
		return stripper(strings.TrimLeft)
	case "rstrip":
		return stripper(strings.TrimRight)
	case "startswith":
		return affixTest(strings.HasPrefix)
	case "endswith":
		return affixTest(strings.HasSuffix)
	case "split":
		return split
	case "join":
		return join
	}
	return nil
}

// bindMethod takes a string and the name of a method, and returns the function to call.
func bindMethod(args []Value, _ map[string]Value) (Value, error) {
	text := args[0]
	name := args[1].AsString()
	if !text.IsString() {
		return jinja.None(), fmt.Errorf("%.40s is no string, and has no method %s", repr(text), name)
	}
	return jinja.NewCallable(name, func(args []Value, keywords map[string]Value) (Value, error) {
		return stringMethod(name)(text.AsString(), args, keywords), nil
	}), nil
}

func cutset(characters Value) string {
	if characters.IsNone() {
		return Whitespace
	}
	return characters.AsString()
}

func stripper(trim func(text, cutset string) string) method {
	return func(text string, args []Value, _ map[string]Value) Value {
		return jinja.NewString(trim(text, cutset(argument(args, 0, nil, ""))))
	}
}

// affixTest returns a method that takes one affix, or a tuple of them.
func affixTest(has func(text, affix string) bool) method {
	return func(text string, args []Value, _ map[string]Value) Value {
		if len(args) > 1 {
			panic("startswith and endswith take no offsets here")
		}
		affixes := args
		if args[0].IsList() {
			affixes = args[0].AsList().Items
		}
		matches := func(affix Value) bool { return has(text, affix.AsString()) }
		return jinja.NewBool(slices.ContainsFunc(affixes, matches))
	}
}

func split(text string, args []Value, keywords map[string]Value) Value {
	maxParts := -1
	if maxSplits := argument(args, 1, keywords, "maxsplit"); maxSplits.IsInt() && maxSplits.AsInt() >= 0 {
		maxParts = int(maxSplits.AsInt()) + 1
	}
	if separator := argument(args, 0, keywords, "sep"); !separator.IsNone() {
		return listOf(strings.SplitN(text, separator.AsString(), maxParts))
	}

	var words []string
	for text = strings.TrimLeft(text, Whitespace); text != ""; text = strings.TrimLeft(text, Whitespace) {
		end := strings.IndexAny(text, Whitespace)
		if end < 0 || len(words)+1 == maxParts {
			end = len(text)
		}
		words = append(words, text[:end])
		text = text[end:]
	}
	return listOf(words)
}

func join(separator string, args []Value, _ map[string]Value) Value {
	var texts []string
	for _, item := range itemsOf(args[0]) {
		texts = append(texts, item.AsString())
	}
	return jinja.NewString(strings.Join(texts, separator))
}
