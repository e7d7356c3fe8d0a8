package pyjinja

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ardanlabs/jinja"
)

// filters returns those that take the place of the library's.
func filters() map[string]function {
	return map[string]function{
		"tojson":   toJSON,
		"string":   toString,
		"trim":     trim,
		"list":     toList,
		"dictsort": sortItems,
		"map":      mapItems,
	}
}

// argument returns what was given at an index or under a name, or else None.
func argument(args []Value, index int, keywords map[string]Value, name string) Value {
	if index < len(args) {
		return args[index]
	}
	if value, isGiven := keywords[name]; isGiven {
		return value
	}
	return jinja.None()
}

func toString(args []Value, _ map[string]Value) (Value, error) {
	if args[0].IsString() {
		return args[0], nil
	}
	return jinja.NewString(str(args[0])), nil
}

func trim(args []Value, keywords map[string]Value) (Value, error) {
	return jinja.NewString(strings.Trim(str(args[0]), cutset(argument(args, 1, keywords, "chars")))), nil
}

// itemsOf returns what a loop over the value goes through.
func itemsOf(v Value) []Value {
	switch {
	case v.IsUndefined():
		return nil
	case v.IsString():
		return listOf(strings.Split(v.AsString(), "")).AsList().Items
	case v.IsDict():
		return listOf(v.AsDict().Keys).AsList().Items
	}
	return slices.Clone(v.AsList().Items)
}

func listOf(texts []string) Value {
	items := make([]Value, len(texts))
	for i, text := range texts {
		items[i] = jinja.NewString(text)
	}
	return jinja.NewList(items)
}

func toList(args []Value, _ map[string]Value) (Value, error) {
	return jinja.NewList(itemsOf(args[0])), nil
}

func sortItems(args []Value, keywords map[string]Value) (Value, error) {
	if by := argument(args, 2, keywords, "by"); !by.IsNone() && str(by) != "key" {
		return jinja.None(), fmt.Errorf("dictsort by %s is not supported", str(by))
	}
	heedsCase := argument(args, 1, keywords, "case_sensitive").IsTruthy()
	isReversed := argument(args, 3, keywords, "reverse").IsTruthy()

	dict := args[0].AsDict()
	keys := dict.OrderedKeys()
	slices.SortStableFunc(keys, func(a, b string) int {
		if isReversed {
			a, b = b, a
		}
		if heedsCase {
			return strings.Compare(a, b)
		}
		return strings.Compare(strings.ToLower(a), strings.ToLower(b))
	})

	var pairs []Value
	for _, key := range keys {
		pairs = append(pairs, jinja.NewList([]Value{jinja.NewString(key), dict.Data[key]}))
	}
	return jinja.NewList(pairs), nil
}

// mapItems takes an attribute of each item, or applies a filter to it.
func mapItems(args []Value, keywords map[string]Value) (Value, error) {
	items := itemsOf(args[0])
	for i, item := range items {
		if len(args) == 1 {
			items[i] = attributeOf(item, str(keywords["attribute"]), keywords["default"])
			continue
		}
		mapped, err := applyFilter(str(args[1]), append([]Value{item}, args[2:]...), keywords)
		if err != nil {
			return jinja.None(), err
		}
		items[i] = mapped
	}
	return jinja.NewList(items), nil
}

// attributeOf follows a path such as "function.name".
func attributeOf(v Value, path string, fallback Value) Value {
	for name := range strings.SplitSeq(path, ".") {
		if !v.IsDict() || !v.AsDict().Has(name) {
			return fallback
		}
		v = v.AsDict().Data[name]
	}
	return v
}

func applyFilter(name string, args []Value, keywords map[string]Value) (Value, error) {
	switch {
	case filters()[name] != nil:
		return filters()[name](args, keywords)
	case name == "upper":
		return jinja.NewString(strings.ToUpper(str(args[0]))), nil
	case name == "lower":
		return jinja.NewString(strings.ToLower(str(args[0]))), nil
	}
	return jinja.None(), fmt.Errorf("map(%q) is not supported", name)
}
