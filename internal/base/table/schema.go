// Package table writes and reads Parquet for any row struct that package shape can describe.
package table

import (
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/babizoo/babizoo/internal/base/shape"
)

// node is a shape node with its Parquet levels and, for the row group being read, its data.
type node struct {
	*shape.Node
	children []*node // a struct's fields, or a list's one element
	def      int16   // the definition level at which the node is present
	rep      int16   // of a list: the repetition level of its items after the first
	column   int     // the first leaf at or below the node

	// active says that the node is present somewhere in the row group.
	active     bool
	defs, reps []int16
	texts      []parquet.ByteArray
	ints       []int64
	floats     []float64

	level, value int // the reader's place in the levels and the values
}

func newTree(root *shape.Node) *node {
	columns := 0
	var grow func(s *shape.Node, def, rep int16) *node
	grow = func(s *shape.Node, def, rep int16) *node {
		if s.Optional {
			def++
		}
		n := &node{Node: s, def: def, column: columns}
		switch s.Kind {
		case shape.Struct:
			for _, f := range s.Fields {
				n.children = append(n.children, grow(f, def, rep))
			}
		case shape.List:
			n.rep = rep + 1
			n.children = []*node{grow(s.Elem, def+1, n.rep)}
		default:
			columns++
		}
		return n
	}
	return grow(root, 0, 0)
}

// reset forgets the row group and keeps the buffers.
func (n *node) reset() {
	clear(n.texts) // let go of the rows' strings
	n.active, n.level, n.value = false, 0, 0
	n.defs, n.reps, n.texts, n.ints, n.floats = n.defs[:0], n.reps[:0], n.texts[:0], n.ints[:0], n.floats[:0]
	for _, child := range n.children {
		child.reset()
	}
}

const noFieldID = -1

func parquetSchema(root *shape.Node) *schema.Schema {
	return schema.NewSchema(parquetNode(root, "schema").(*schema.GroupNode))
}

// parquetNode uses the three-level form of lists. JSON text is a plain string: readers turn the
// JSON logical type into an extension type that not all of their users take.
func parquetNode(s *shape.Node, name string) schema.Node {
	repetition := parquet.Repetitions.Required
	if s.Optional {
		repetition = parquet.Repetitions.Optional
	}
	switch s.Kind {
	case shape.Int:
		return schema.NewInt64Node(name, repetition, noFieldID)
	case shape.Float:
		return schema.NewFloat64Node(name, repetition, noFieldID)
	case shape.Struct:
		var fields schema.FieldList
		for _, f := range s.Fields {
			fields = append(fields, parquetNode(f, f.Name))
		}
		return schema.Must(schema.NewGroupNode(name, repetition, fields, noFieldID))
	case shape.List:
		element := schema.FieldList{parquetNode(s.Elem, "element")}
		items := schema.Must(schema.NewGroupNode("list", parquet.Repetitions.Repeated, element, noFieldID))
		return schema.Must(schema.NewGroupNodeLogical(
			name, repetition, schema.FieldList{items}, schema.NewListLogicalType(), noFieldID))
	}
	return schema.Must(schema.NewPrimitiveNodeLogical(
		name, repetition, schema.StringLogicalType{}, parquet.Types.ByteArray, -1, noFieldID))
}
