package table

import (
	"fmt"
	"strings"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/babizoo/babizoo/internal/base/jsonio"
)

const jsonNull = "null"

// foreignNode is a node of a foreign file's schema, with the columns of one row group.
type foreignNode struct {
	schema.Node
	depth    depth
	children []*foreignNode
	columns  []*foreignColumn // those at and below the node; there is at least one
}

// openForeignNode opens the columns at and below a node, the first of which has the index firstColumn.
func openForeignNode(rows *file.RowGroupReader, node schema.Node, at depth, firstColumn int) (*foreignNode, error) {
	f := &foreignNode{Node: node, depth: at}
	group, isGroup := node.(*schema.GroupNode)
	if !isGroup {
		chunk, err := rows.MetaData().ColumnChunk(firstColumn)
		if err != nil {
			return nil, err
		}
		if err := checkCodec(chunk.Compression()); err != nil {
			return nil, err
		}
		reader, err := rows.Column(firstColumn)
		if err != nil {
			return nil, err
		}
		f.columns = []*foreignColumn{{reader: reader, batchLevels: batchLevelsFor(chunk.Encodings())}}
		return f, nil
	}

	if group.NumFields() == 0 {
		return nil, fmt.Errorf("the group %q has no columns", node.Name())
	}
	for i := range group.NumFields() {
		field := group.Field(i)
		child, err := openForeignNode(rows, field, foreignDepth(at, field), firstColumn+len(f.columns))
		if err != nil {
			return nil, err
		}
		f.children = append(f.children, child)
		f.columns = append(f.columns, child.columns...)
	}
	return f, nil
}

// checkCodec refuses the two compressions of Parquet's specification that Arrow does not read.
func checkCodec(codec compress.Compression) error {
	const advice = "; write it again with snappy or zstd"
	switch codec {
	case compress.Codecs.Lz4:
		return UnreadableError("it is compressed with Hadoop's LZ4" + advice)
	case compress.Codecs.Lzo:
		return UnreadableError("it is compressed with LZO" + advice)
	}
	return nil
}

// foreignDepth returns the depth of a field, given that of its group.
func foreignDepth(group depth, field schema.Node) depth {
	switch field.RepetitionType() {
	case parquet.Repetitions.Required:
		return group
	case parquet.Repetitions.Repeated:
		return group.ofItems()
	default:
		return depth{def: group.def + 1, rep: group.rep}
	}
}

// enter reports whether the node has a value at the next place. If it has none, its columns move past the null.
func (f *foreignNode) enter() (present bool, err error) {
	first := f.columns[0]
	if err := first.need(); err != nil {
		return false, err
	}
	if first.defs[0] >= f.depth.def {
		return true, nil
	}

	for _, column := range f.columns {
		if err := column.skipNull(); err != nil {
			return false, err
		}
	}
	return false, nil
}

// repeats reports whether a repeated node, of which one value has just been read, has another in the same list.
func (f *foreignNode) repeats() (bool, error) {
	first := f.columns[0]
	more, err := first.hasNext()
	if !more {
		return false, err
	}
	return first.reps[0] >= f.depth.rep, nil
}

// rowText builds the JSON of a foreign file's rows. Its methods read from a node's columns and append to text.
type rowText struct {
	text []byte
}

// readLine returns the next row, with a newline. It is valid until the next call.
func (r *rowText) readLine(root *foreignNode) ([]byte, error) {
	r.text = r.text[:0]
	if err := r.appendValue(root); err != nil {
		return nil, err
	}
	r.text = append(r.text, '\n')
	return r.text, nil
}

// appendField appends a node as its parent holds it: as null, a value, or a list of values.
func (r *rowText) appendField(f *foreignNode) error {
	if isRepeated(f) {
		return r.appendRepeated(f, '[', ']', (*rowText).appendValue)
	}

	present, err := f.enter()
	if err != nil {
		return err
	}
	if !present {
		r.text = append(r.text, jsonNull...)
		return nil
	}
	return r.appendValue(f)
}

// appendValue appends one value of a node, which must be present.
func (r *rowText) appendValue(f *foreignNode) error {
	if f.children == nil {
		value, err := f.columns[0].takeValue()
		if len(r.text)+len(value) > jsonio.MaxLineBytes {
			return ErrRowTooLong
		}
		r.text = append(r.text, value...)
		return err
	}

	// A list or a map is a group that is marked as one, around a single repeated field.
	inner := f.children[0]
	wrapsRepeated := len(f.children) == 1 && isRepeated(inner)
	isList := wrapsRepeated && f.ConvertedType() == schema.ConvertedTypes.List
	isMap := wrapsRepeated && f.ConvertedType() == schema.ConvertedTypes.Map && len(inner.children) == 2
	switch {
	case isList && isTwoLevelElement(inner):
		return r.appendField(inner)
	case isList:
		return r.appendRepeated(inner, '[', ']', (*rowText).appendElement)
	case isMap:
		return r.appendRepeated(inner, '{', '}', (*rowText).appendMapEntry)
	default:
		return r.appendStruct(f)
	}
}

// isTwoLevelElement reports whether the repeated field of a list is itself the element, as old writers have it, and
// not a group around the element. The rules are those of Parquet's specification.
func isTwoLevelElement(repeated *foreignNode) bool {
	return len(repeated.children) != 1 || repeated.Name() == "array" || strings.HasSuffix(repeated.Name(), "_tuple")
}

// appendRepeated calls appendItem for each value of a repeated node, and puts commas between and brackets around.
func (r *rowText) appendRepeated(
	f *foreignNode, opener, closer byte, appendItem func(*rowText, *foreignNode) error,
) error {
	r.text = append(r.text, opener)
	more, err := f.enter()
	if err != nil {
		return err
	}
	for more {
		if err := appendItem(r, f); err != nil {
			return err
		}
		if len(r.text) > jsonio.MaxLineBytes {
			return ErrRowTooLong
		}

		more, err = f.repeats()
		if err != nil {
			return err
		}
		if more {
			r.text = append(r.text, ',')
		}
	}
	r.text = append(r.text, closer)
	return nil
}

// appendElement appends the one field of a three-level list's repeated group.
func (r *rowText) appendElement(repeated *foreignNode) error {
	return r.appendField(repeated.children[0])
}

func (r *rowText) appendMapEntry(entry *foreignNode) error {
	start := len(r.text)
	if err := r.appendField(entry.children[0]); err != nil {
		return err
	}
	if r.text[start] != '"' {
		// JSON has only strings as keys, so the key 7 becomes "7". The text is JSON, and so is valid UTF-8.
		key := string(r.text[start:])
		r.text, _ = jsontext.AppendQuote(r.text[:start], key)
	}
	r.text = append(r.text, ':')
	return r.appendField(entry.children[1])
}

func (r *rowText) appendStruct(f *foreignNode) error {
	r.text = append(r.text, '{')
	firstMember := len(r.text)
	for _, field := range f.children {
		memberStart := len(r.text)
		if memberStart > firstMember {
			r.text = append(r.text, ',')
		}
		r.text, _ = jsontext.AppendQuote(r.text, field.Name()) // invalid UTF-8 in a name is replaced
		r.text = append(r.text, ':')

		valueStart := len(r.text)
		if err := r.appendField(field); err != nil {
			return err
		}
		if string(r.text[valueStart:]) == jsonNull {
			r.text = r.text[:memberStart]
		}
	}
	r.text = append(r.text, '}')
	return nil
}
