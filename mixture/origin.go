package mixture

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/internal/base/violation"
)

// origin is the file that a recipe came from. It gives errors their lines. A recipe that a program made has the
// zero origin.
type origin struct {
	file string
	root *yaml.Node
}

// keyPath returns the path of a key at the top of a recipe.
func keyPath(key string) violation.Path { return violation.Path{key} }

// sourcePath returns the path of an entry of sources.
func sourcePath(index int) violation.Path { return violation.Path{"sources", strconv.Itoa(index)} }

// holdoutPath returns the path of an entry of against.
func holdoutPath(index int) violation.Path { return violation.Path{"against", strconv.Itoa(index)} }

// errorAtLine returns a usage error about a line, or with 0 about the whole recipe.
func (o *origin) errorAtLine(line int, format string, args ...any) error {
	place := cmp.Or(o.file, "the recipe")
	if line > 0 {
		place += ":" + strconv.Itoa(line)
	}
	return fault.Usagef("%s: %s", place, fmt.Sprintf(format, args...))
}

// errorAt returns a usage error about the value at a path.
func (o *origin) errorAt(path violation.Path, format string, args ...any) error {
	message := fmt.Sprintf(format, args...)
	if len(path) > 0 {
		message = path.String() + ": " + message
	}
	return o.errorAtLine(o.line(path), "%s", message)
}

// blame gives a usage error its place in the recipe. Any other error passes unchanged.
func (o *origin) blame(path violation.Path, err error) error {
	if wrong, ok := errors.AsType[*selection.Error](err); ok {
		return o.errorAt(path.With(wrong.Option), "%s", wrong.Problem)
	}
	if errors.Is(err, fault.ErrUsage) {
		return o.errorAt(path, "%v", err)
	}
	return err
}

// line returns the line of the value at a path, or 0 if the recipe has no file.
//
// A step that the file lacks is skipped. So a key that is left out has the line of its object, and the path
// against[0].split is found even if against is a single entry and not a list.
func (o *origin) line(path violation.Path) int {
	if o.root == nil {
		return 0
	}
	node := o.root
	line := node.Line
	for _, step := range path {
		if child, childLine := findChild(node, step); child != nil {
			node = child
			line = childLine
		}
	}
	return line
}

// findChild returns an item of a list with its line, or a key's value with the line of the key. It returns nil if
// there is none.
func findChild(node *yaml.Node, step string) (child *yaml.Node, line int) {
	switch node.Kind {
	case yaml.SequenceNode:
		index, err := strconv.Atoi(step)
		if err == nil && index < len(node.Content) {
			return node.Content[index], node.Content[index].Line
		}
	case yaml.MappingNode:
		for i := 0; i < len(node.Content); i += 2 { // Keys and values alternate.
			if key := node.Content[i]; key.Value == step {
				return node.Content[i+1], key.Line
			}
		}
	}
	return nil, 0
}
