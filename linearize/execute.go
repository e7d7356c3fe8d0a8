package linearize

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"text/template"
	"text/template/parse"
	"unicode/utf8"

	"github.com/babizoo/babizoo/internal/base/fault"
)

// This file runs a template. A template is a program, and one with a mistake can loop, so its output, its values and
// its steps all have limits.

const (
	maxPromptBytes = 64 << 20
	maxSteps       = 10_000_000
)

var (
	errPromptTooLong = fmt.Errorf("a prompt is longer than the limit of %d MiB", maxPromptBytes>>20)
	errTooManySteps  = fmt.Errorf("a prompt takes more than the limit of %d million steps", maxSteps/1_000_000)
)

func execute(t *template.Template, data templateData) (string, error) {
	var out promptWriter
	err := t.Execute(&out, data)
	for _, limit := range []error{errPromptTooLong, errTooManySteps} {
		if errors.Is(err, limit) {
			return "", fault.Usagef("template: %v; does it loop?", limit)
		}
	}
	if err != nil {
		const fields = "Task, Instruction, Context, Focus, Question, Candidates and Cue"
		return "", fault.Usagef("%v; the fields are %s", err, fields)
	}
	if !utf8.Valid(out.text.Bytes()) {
		return "", fault.Usagef("template: a prompt is not valid UTF-8; " +
			`"slice" counts bytes and can cut a character, where printf "%%.20s" counts characters`)
	}
	return out.text.String(), nil
}

// promptWriter takes a template's output. Each write counts as a step.
type promptWriter struct {
	text  bytes.Buffer
	steps int
}

func (w *promptWriter) Write(p []byte) (int, error) {
	w.steps++
	if w.steps > maxSteps {
		return 0, errTooManySteps
	}
	if w.text.Len()+len(p) > maxPromptBytes {
		return 0, errPromptTooLong
	}
	return w.text.Write(p)
}

// countSteps starts a list of nodes, and each list within it, with an empty text. So every round of a loop and every
// call of a definition makes a write, even if it prints nothing.
func countSteps(list *parse.ListNode) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		var branch *parse.BranchNode
		switch node := node.(type) {
		case *parse.RangeNode:
			branch = &node.BranchNode
		case *parse.IfNode:
			branch = &node.BranchNode
		case *parse.WithNode:
			branch = &node.BranchNode
		default:
			continue
		}
		countSteps(branch.List)
		countSteps(branch.ElseList)
	}
	list.Nodes = append([]parse.Node{&parse.TextNode{NodeType: parse.NodeText}}, list.Nodes...)
}

// templateFuncs returns join, and those of the standard functions whose result can be longer than their arguments. A
// loop can double a variable through any of them.
func templateFuncs() template.FuncMap {
	return template.FuncMap{
		"join": join,
		"printf": func(format string, args ...any) (string, error) {
			return limited(func(args ...any) string { return fmt.Sprintf(format, args...) })(args...)
		},
		"print":    limited(fmt.Sprint),
		"println":  limited(fmt.Sprintln),
		"html":     limited(template.HTMLEscaper),
		"js":       limited(template.JSEscaper),
		"urlquery": limited(template.URLQueryEscaper),
	}
}

// limited returns a function that refuses arguments which are together longer than a prompt may be.
func limited(format func(args ...any) string) func(args ...any) (string, error) {
	return func(args ...any) (string, error) {
		size := 0
		for _, arg := range args {
			text, _ := arg.(string)
			size += len(text)
		}
		if size >= maxPromptBytes {
			return "", errPromptTooLong
		}
		return format(args...), nil
	}
}

func join(texts []string, separator string) (string, error) {
	if (len(texts)-1)*len(separator) > maxPromptBytes {
		return "", errPromptTooLong
	}
	return strings.Join(texts, separator), nil
}
