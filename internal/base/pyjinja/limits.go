package pyjinja

import (
	"fmt"

	"github.com/ardanlabs/jinja"
)

// Python stops a template at about these limits too. Without them, a mistake in one would take all memory.
const (
	maxRange      = 100_000
	maxMacroDepth = 200
)

// depthFunction is called with 1 when a macro begins, and with -1 when it ends.
const depthFunction = prefix + "depth"

// countMacroDepth adds the calls of depthFunction.
func countMacroDepth(tags []tag) []tag {
	change := func(by string) tag {
		return tag{isStatement: true, tokens: []string{"set", prefix + "unused", "=", depthFunction, "(", by, ")"}}
	}
	var out []tag
	for _, t := range tags {
		switch {
		case t.isStatement && t.tokens[0] == "macro":
			out = append(out, t, change("1"))
		case t.isStatement && t.tokens[0] == "endmacro":
			out = append(out, change("-1"), t)
		default:
			out = append(out, t)
		}
	}
	return out
}

// newDepthFunction returns the depthFunction for one rendering.
func newDepthFunction() Value {
	var depth int64
	return jinja.NewCallable(depthFunction, func(args []Value, _ map[string]Value) (Value, error) {
		depth += args[0].AsInt()
		if depth > maxMacroDepth {
			return jinja.None(), fmt.Errorf("macros call each other past the limit of %d deep", maxMacroDepth)
		}
		return jinja.None(), nil
	})
}

func boundedRange(args []Value, _ map[string]Value) (Value, error) {
	next := int64(0)
	stop := args[0].AsInt()
	step := int64(1)
	if len(args) > 1 {
		next = stop
		stop = args[1].AsInt()
	}
	if len(args) > 2 {
		step = args[2].AsInt()
	}

	var items []Value
	for ; step >= 0 && next < stop || step < 0 && next > stop; next += step {
		if len(items) == maxRange {
			return jinja.None(), fmt.Errorf("a range is past the limit of %d items", maxRange)
		}
		items = append(items, jinja.NewInt(next))
	}
	return jinja.NewList(items), nil
}
