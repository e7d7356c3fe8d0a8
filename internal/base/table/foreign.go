package table

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"
	"github.com/go-json-experiment/json/jsontext"
)

// Files of any schema are assembled here from Arrow's column readers. Its pqarrow package would do it
// too, but in goroutines of its own, where a damaged file's panic cannot be caught.

const maxRowBytes = 64 << 20

func open(in io.ReaderAt, size int64) (*file.Reader, error) {
	properties := parquet.NewReaderProperties(nil)
	properties.MaxCompressedPageSize, properties.MaxUncompressedPageSize = size, 256<<20
	properties.BufferedStreamEnabled, properties.BufferSize = true, 64<<10 // other writers' row groups can be huge
	return file.NewParquetReader(io.NewSectionReader(in, 0, size), file.WithReadProps(properties))
}

// Describe returns the number of rows of any Parquet file, and the names of its top-level columns.
func Describe(in io.ReaderAt, size int64) (rows int64, names []string, err error) {
	err = guard(func() error {
		reader, err := open(in, size)
		if err != nil {
			return err
		}
		root := reader.MetaData().Schema.Root()
		for i := range root.NumFields() {
			names = append(names, root.Field(i).Name())
		}
		rows = reader.NumRows()
		return nil
	})
	return rows, names, err
}

// ToJSONL writes each row of any Parquet file as a line of JSON, without the null members of its objects.
// After an error, done says how many rows were good.
func ToJSONL(out io.Writer, in io.ReaderAt, size int64) (done int64, err error) {
	err = guard(func() error {
		reader, err := open(in, size)
		if err != nil {
			return err
		}
		var text []byte
		for g := range reader.NumRowGroups() {
			a := assembler{group: reader.RowGroup(g)}
			root := a.field(reader.MetaData().Schema.Root(), 0, 0, 0)
			for row := int64(0); row < a.group.NumRows() && a.err == nil; row++ {
				if text = append(a.value(text[:0], root), '\n'); a.err == nil {
					_, a.err = out.Write(text)
					done++
				}
			}
			if err := a.finish(); err != nil {
				return err
			}
		}
		if done != reader.NumRows() {
			return fmt.Errorf("it has %d rows, but its footer says %d", done, reader.NumRows())
		}
		return nil
	})
	return done, err
}

// field is a node of a file's own schema.
type field struct {
	schema.Node
	def, rep int16
	children []*field
	cursors  []*cursor // of the leaves at and below it
}

// cursor reads a column a batch at a time, with its values as JSON.
type cursor struct {
	reader     file.ColumnChunkReader
	defs, reps []int16
	values     [][]byte
}

// assembler reads one row group. Its first error stops it.
type assembler struct {
	group   *file.RowGroupReader
	cursors []*cursor
	err     error
}

func (a *assembler) fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

func (a *assembler) field(node schema.Node, def, rep int16, depth int) *field {
	if depth > 0 && node.RepetitionType() != parquet.Repetitions.Required {
		def++
	}
	if depth > 0 && node.RepetitionType() == parquet.Repetitions.Repeated {
		rep++
	}
	f, first := &field{Node: node, def: def, rep: rep}, len(a.cursors)
	if group, ok := node.(*schema.GroupNode); ok {
		for i := range group.NumFields() {
			f.children = append(f.children, a.field(group.Field(i), def, rep, depth+1))
		}
	} else {
		reader, err := a.group.Column(first)
		a.fail(err)
		a.cursors = append(a.cursors, &cursor{reader: reader})
	}
	if f.cursors = a.cursors[first:]; len(f.cursors) == 0 {
		a.fail(fmt.Errorf("the group %q has no columns", node.Name()))
	}
	return f
}

// more makes sure that the cursor has a level, unless its column has ended.
func (a *assembler) more(c *cursor) bool {
	if len(c.defs) == 0 && a.err == nil && c.reader.HasNext() {
		a.fail(c.fill())
	}
	a.fail(c.reader.Err())
	return len(c.defs) > 0 && a.err == nil
}

// need is more, where the column must not have ended.
func (a *assembler) need(c *cursor) bool {
	if !a.more(c) {
		a.fail(errors.New("a column ends before its row group does"))
	}
	return a.err == nil
}

func (a *assembler) finish() error {
	for _, c := range a.cursors {
		if a.err == nil && a.more(c) {
			a.fail(errors.New("a column goes on after its row group ends"))
		}
	}
	return a.err
}

// present reports whether the field has a value here. If it has none, its place is passed.
func (a *assembler) present(f *field) bool {
	if !a.need(f.cursors[0]) || f.cursors[0].defs[0] >= f.def {
		return a.err == nil
	}
	for _, c := range f.cursors {
		if a.need(c) {
			c.defs, c.reps = c.defs[1:], c.reps[1:]
		}
	}
	return false
}

// repeat calls item for each occurrence of a repeated field, with commas between them.
func (a *assembler) repeat(text []byte, f *field, item func([]byte) []byte) []byte {
	for more := a.present(f); more; {
		if text = item(text); len(text) > maxRowBytes {
			a.fail(fmt.Errorf("a row is longer than the limit of %d MiB", maxRowBytes>>20))
		}
		if more = a.more(f.cursors[0]) && f.cursors[0].reps[0] >= f.rep; more {
			text = append(text, ',')
		}
	}
	return text
}

// member appends a field as its parent holds it: null, a value, or a list of values.
func (a *assembler) member(text []byte, f *field) []byte {
	switch {
	case f.RepetitionType() == parquet.Repetitions.Repeated:
		return append(a.repeat(append(text, '['), f, func(text []byte) []byte { return a.value(text, f) }), ']')
	case a.present(f):
		return a.value(text, f)
	}
	return append(text, "null"...)
}

func (a *assembler) value(text []byte, f *field) []byte {
	if f.children == nil {
		if c := f.cursors[0]; a.need(c) {
			text = append(text, c.values[0]...)
			c.defs, c.reps, c.values = c.defs[1:], c.reps[1:], c.values[1:]
		}
		return text
	}
	if items := f.children[0]; len(f.children) == 1 && items.RepetitionType() == parquet.Repetitions.Repeated {
		switch kind := f.ConvertedType(); {
		case kind == schema.ConvertedTypes.List:
			// In the two-level lists of old writers, the repeated field is the element itself.
			if len(items.children) != 1 || items.Name() == "array" || strings.HasSuffix(items.Name(), "_tuple") {
				return a.member(text, items)
			}
			return append(a.repeat(append(text, '['), items, func(text []byte) []byte { return a.member(text, items.children[0]) }), ']')
		case kind == schema.ConvertedTypes.Map && len(items.children) == 2:
			return append(a.repeat(append(text, '{'), items, func(text []byte) []byte {
				key := a.member(nil, items.children[0])
				if key[0] != '"' {
					key, _ = jsontext.AppendQuote(nil, key) // it is JSON, and so UTF-8
				}
				return a.member(append(append(text, key...), ':'), items.children[1])
			}), '}')
		}
	}
	text = append(text, '{')
	for _, child := range f.children {
		before := len(text)
		if text[before-1] != '{' {
			text = append(text, ',')
		}
		text, _ = jsontext.AppendQuote(text, child.Name()) // what is not UTF-8 in a name is replaced
		start := len(text) + 1
		if text = a.member(append(text, ':'), child); string(text[start:]) == "null" {
			text = text[:before]
		}
	}
	return append(text, '}')
}

func (c *cursor) fill() error {
	decimal, isDecimal := c.reader.Descriptor().LogicalType().(schema.DecimalLogicalType)
	number := func(n fmt.Stringer) []byte {
		if isDecimal {
			return fmt.Appendf(nil, "%se-%d", n, decimal.Scale())
		}
		return []byte(n.String())
	}
	bytes := func(b []byte) ([]byte, error) {
		if !isDecimal {
			return jsontext.AppendQuote(nil, b)
		}
		n := new(big.Int).SetBytes(b)
		if len(b) > 0 && b[0] >= 0x80 { // two's complement
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
		}
		return number(n), nil
	}
	float := func(f float64, bits int) ([]byte, error) {
		if math.IsNaN(f) { // pandas's word for a gap
			return []byte("null"), nil
		}
		return strconv.AppendFloat(nil, f, 'g', -1, bits), nil
	}
	switch r := c.reader.(type) {
	case *file.BooleanColumnChunkReader:
		return fill(c, r.ReadBatch, func(v bool) ([]byte, error) { return strconv.AppendBool(nil, v), nil })
	case *file.Int32ColumnChunkReader:
		return fill(c, r.ReadBatch, func(v int32) ([]byte, error) { return number(big.NewInt(int64(v))), nil })
	case *file.Int64ColumnChunkReader:
		return fill(c, r.ReadBatch, func(v int64) ([]byte, error) { return number(big.NewInt(v)), nil })
	case *file.Int96ColumnChunkReader:
		return fill(c, r.ReadBatch, func(v parquet.Int96) ([]byte, error) { return v.ToTime().MarshalJSON() })
	case *file.Float32ColumnChunkReader:
		return fill(c, r.ReadBatch, func(v float32) ([]byte, error) { return float(float64(v), 32) })
	case *file.Float64ColumnChunkReader:
		return fill(c, r.ReadBatch, func(v float64) ([]byte, error) { return float(v, 64) })
	case *file.ByteArrayColumnChunkReader:
		return fill(c, r.ReadBatch, func(v parquet.ByteArray) ([]byte, error) { return bytes(v) })
	case *file.FixedLenByteArrayColumnChunkReader:
		return fill(c, r.ReadBatch, func(v parquet.FixedLenByteArray) ([]byte, error) { return bytes(v) })
	}
	return errors.New("a column is of no known type")
}

func fill[V any](c *cursor, read func(int64, []V, []int16, []int16) (int64, int, error), encode func(V) ([]byte, error)) error {
	const batch = 256
	values, defs, reps := make([]V, batch), make([]int16, batch), make([]int16, batch)
	levels, count, err := read(batch, values, defs, reps)
	c.defs, c.reps, c.values = defs[:levels], reps[:levels], make([][]byte, count)
	for i := 0; i < count && err == nil; i++ {
		c.values[i], err = encode(values[i])
	}
	if err != nil {
		return fmt.Errorf("the column %s: %w", c.reader.Descriptor().Path(), err)
	}
	return nil
}
