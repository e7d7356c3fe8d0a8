package table

import (
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/babizoo/babizoo/internal/base/shape"
)

// Arrow takes these for "none".
const (
	noFieldID     = -1
	noFixedLength = -1
)

// depth is how deep a node lies in its row, in Parquet's terms.
type depth struct {
	def int16 // the definition level from which the node is present
	rep int16 // the number of lists around the node, which is the highest repetition level that it can start at
}

// ofField returns the depth of a field of the struct at d.
func (d depth) ofField(field *shape.Node) depth {
	if field.Optional {
		d.def++
	}
	return d
}

// ofItems returns the depth of the items of the list at d.
func (d depth) ofItems() depth {
	return depth{def: d.def + 1, rep: d.rep + 1}
}

// parquetSchema returns the schema of a file of such rows.
func parquetSchema(row *shape.Node) *schema.Schema {
	return schema.NewSchema(parquetStruct(row, "schema"))
}

func parquetNode(n *shape.Node, name string) schema.Node {
	switch n.Kind {
	case shape.Struct:
		return parquetStruct(n, name)
	case shape.List:
		return parquetList(n, name)
	case shape.Int:
		return schema.NewInt64Node(name, repetitionOf(n), noFieldID)
	case shape.Float:
		return schema.NewFloat64Node(name, repetitionOf(n), noFieldID)
	default:
		// JSON text is a plain string too. Readers turn Parquet's JSON type into an extension type, which not all
		// the programs built on them accept.
		return schema.Must(schema.NewPrimitiveNodeLogical(
			name, repetitionOf(n), schema.StringLogicalType{}, parquet.Types.ByteArray, noFixedLength, noFieldID))
	}
}

func parquetStruct(n *shape.Node, name string) *schema.GroupNode {
	var fields schema.FieldList
	for _, field := range n.Fields {
		fields = append(fields, parquetNode(field, field.Name))
	}
	return schema.MustGroup(schema.NewGroupNode(name, repetitionOf(n), fields, noFieldID))
}

// parquetList returns a list in the standard three-level form: NAME, the repeated group "list", and "element".
func parquetList(n *shape.Node, name string) *schema.GroupNode {
	element := schema.FieldList{parquetNode(n.Elem, "element")}
	repeated := schema.MustGroup(schema.NewGroupNode("list", parquet.Repetitions.Repeated, element, noFieldID))
	return schema.MustGroup(schema.NewGroupNodeLogical(
		name, repetitionOf(n), schema.FieldList{repeated}, schema.NewListLogicalType(), noFieldID))
}

func repetitionOf(n *shape.Node) parquet.Repetition {
	if n.Optional {
		return parquet.Repetitions.Optional
	}
	return parquet.Repetitions.Required
}

func isRepeated(node schema.Node) bool {
	return node.RepetitionType() == parquet.Repetitions.Repeated
}
