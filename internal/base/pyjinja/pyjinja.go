// Package pyjinja renders Jinja templates as the Python library transformers does.
//
// The work is done by github.com/ardanlabs/jinja. Where that differs from Python in a way that chat templates meet, the
// source is rewritten (lex.go, rewrite.go) to call functions of ours (filters.go, methods.go, format.go).
package pyjinja

import (
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/ardanlabs/jinja"
)

// Value is a value of a template.
type Value = jinja.Value

// Template is a compiled template. It is safe for concurrent use.
type Template struct {
	compiled *jinja.Template
	// globals has those of our functions that the template calls.
	globals map[string]Value
}

// function is a filter, whose first argument is what it filters, or any other function of a template.
type function = func(args []Value, keywords map[string]Value) (Value, error)

// Compile parses a template.
func Compile(source string) (t *Template, err error) {
	defer recoverAs(&err)
	rewritten, err := rewrite(source)
	if err != nil {
		return nil, err
	}
	compiled, err := jinja.Compile(rewritten)
	if err != nil {
		return nil, err
	}

	functions := map[string]function{"strftime_now": strftimeNow, "range": boundedRange, prefix + "method": bindMethod}
	for name, filter := range filters() {
		functions[prefix+name] = filter
	}
	t = &Template{compiled: compiled, globals: map[string]Value{}}
	for name, f := range functions {
		if strings.Contains(rewritten, name) {
			t.globals[name] = jinja.NewCallable(name, f)
		}
	}
	return t, nil
}

// Render returns the template's text. It adds to the map of variables.
func (t *Template) Render(variables map[string]Value) (text string, err error) {
	defer recoverAs(&err)
	maps.Copy(variables, t.globals)
	variables[depthFunction] = newDepthFunction()
	return t.compiled.RenderValues(variables)
}

// recoverAs makes an error of a panic, which is how the library and our functions meet a value of the wrong type.
func recoverAs(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the template uses a value in a way that is not supported (%v)", cause)
	}
}

// strftimeNow formats a fixed day, so that the same input always gives the same bytes. It is the day that Llama 3's
// templates fall back on.
func strftimeNow(args []Value, _ map[string]Value) (Value, error) {
	today := time.Date(2024, time.July, 26, 0, 0, 0, 0, time.UTC)
	layouts := map[string]string{
		"Y": "2006", "y": "06", "m": "01", "-m": "1", "B": "January", "b": "Jan", "d": "02", "-d": "2", "e": "_2",
		"A": "Monday", "a": "Mon", "H": "15", "I": "03", "M": "04", "S": "05", "p": "PM", "F": time.DateOnly,
		"T": time.TimeOnly, "Z": "", "z": "", "%": "%",
	}

	var text strings.Builder
	for format := args[0].AsString(); format != ""; {
		literal, rest, hasCode := strings.Cut(format, "%")
		text.WriteString(literal)
		if !hasCode {
			break
		}
		length := 1
		if strings.HasPrefix(rest, "-") {
			length = 2
		}
		code := rest[:min(length, len(rest))]
		layout, isKnown := layouts[code]
		if !isKnown {
			return jinja.None(), fmt.Errorf("strftime_now: %%%s is not supported", code)
		}
		text.WriteString(today.Format(layout))
		format = rest[length:]
	}
	return jinja.NewString(text.String()), nil
}
