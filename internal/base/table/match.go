package table

import (
	"errors"
	"fmt"

	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/babizoo/babizoo/internal/base/shape"
)

// matchSchema pairs every node of a file's schema with the row's node of the same path. The tree that it returns is
// the file's: an optional field that the file lacks is not in it, and so is never set.
func matchSchema(row *shape.Node, stored *schema.Schema) (*storedNode, error) {
	root, err := new(matcher).matchStruct(row, stored.Root(), "", depth{})
	if err != nil {
		return nil, fmt.Errorf("the Parquet file's columns are not those that babizoo writes: %w", err)
	}
	return root, nil
}

// matcher walks a file's schema in its own order, which is that of its columns. A path, such as dialog[].roles, is
// only for messages.
type matcher struct {
	columns int // how many it has passed
}

func (m *matcher) match(want *shape.Node, stored schema.Node, path string, at depth) (*storedNode, error) {
	if !hasType(stored, want) {
		return nil, fmt.Errorf("the column %q is not %s", path, typeName(want))
	}
	switch want.Kind {
	case shape.Struct:
		return m.matchStruct(want, stored.(*schema.GroupNode), path, at)
	case shape.List:
		items, err := m.match(want.Elem, listElement(stored), path+"[]", at.ofItems())
		if err != nil {
			return nil, err
		}
		return newStoredGroup(want, at, items), nil
	default:
		leaf := newStoredLeaf(want, at, m.columns)
		m.columns++
		return leaf, nil
	}
}

func (m *matcher) matchStruct(want *shape.Node, stored *schema.GroupNode, path string, at depth) (*storedNode, error) {
	var children []*storedNode
	matched := map[*shape.Node]bool{}
	for i := range stored.NumFields() {
		name := stored.Field(i).Name()
		fieldPath := joinPath(path, name)
		field := want.Field(name)
		if field == nil {
			return nil, fmt.Errorf("the column %q is unknown; a newer babizoo may have written it", fieldPath)
		}
		if matched[field] {
			return nil, fmt.Errorf("there are two columns %q", fieldPath)
		}
		matched[field] = true

		child, err := m.match(field, stored.Field(i), fieldPath, at.ofField(field))
		if err != nil {
			return nil, err
		}
		children = append(children, child)
	}

	for _, field := range want.Fields {
		if !field.Optional && !matched[field] {
			return nil, fmt.Errorf("the required column %q is missing", joinPath(path, field.Name))
		}
	}
	if len(children) == 0 { // only the levels of a column can say where a struct is present
		return nil, errors.New("a group has no columns")
	}
	return newStoredGroup(want, at, children...), nil
}

func joinPath(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}

// hasType reports whether a stored node is what we write for want, leaving aside its children. Rows are filled
// through unsafe pointers and by the levels that want implies, so nothing less may pass.
func hasType(stored schema.Node, want *shape.Node) bool {
	if stored.RepetitionType() != repetitionOf(want) {
		return false
	}
	switch want.Kind {
	case shape.Struct:
		return stored.Type() == schema.Group && stored.ConvertedType() == schema.ConvertedTypes.None
	case shape.List:
		return listElement(stored) != nil
	default:
		return stored.Equals(parquetNode(want, stored.Name()))
	}
}

// listElement returns the element of a list in the three-level form, or nil if the node is no such list.
func listElement(list schema.Node) schema.Node {
	repeated := onlyChild(list)
	if list.ConvertedType() != schema.ConvertedTypes.List || repeated == nil || !isRepeated(repeated) {
		return nil
	}
	return onlyChild(repeated)
}

// onlyChild returns the field of a group that has just one, or nil.
func onlyChild(node schema.Node) schema.Node {
	group, ok := node.(*schema.GroupNode)
	if !ok || group.NumFields() != 1 {
		return nil
	}
	return group.Field(0)
}

// typeName describes the column that we write for a node, such as "an optional string".
func typeName(n *shape.Node) string {
	name := "string"
	switch n.Kind {
	case shape.Int:
		name = "int64"
	case shape.Float:
		name = "double"
	case shape.Struct:
		name = "struct"
	case shape.List:
		name = "list"
	}
	if n.Optional {
		return "an optional " + name
	}
	return "a required " + name
}
