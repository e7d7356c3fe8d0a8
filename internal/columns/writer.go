package columns

import (
	"cmp"
	"io"
	"math"
	"unsafe"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/babizoo/babizoo/internal/shape"
)

// A row group ends after the row that takes it past rowGroupBytes, counting its text and what its
// values and levels weigh in memory. Hugging Face's viewer refuses groups over 100 MB.
const (
	rowGroupBytes = 32 << 20
	valueBytes    = 28
	levelBytes    = 4
)

// Writer writes rows of type T as one Parquet file. The same rows give the same bytes.
type Writer[T any] struct {
	root *node
	out  *output
	file *file.Writer
	size int // of the open row group
}

// NewWriter returns a Writer to out, which it never closes. The unused fields of T get no column.
func NewWriter[T any](out io.Writer, unused ...string) *Writer[T] {
	return &Writer[T]{root: newTree(shape.Of[T]().Without(unused...)), out: &output{to: out}}
}

// Write adds a row. It keeps the row's strings and JSON texts without copying them, and nothing else
// of the row, so the caller may reuse its structs and lists.
func (w *Writer[T]) Write(row *T) error {
	w.size += w.root.put(unsafe.Pointer(row), 0)
	if w.size < rowGroupBytes {
		return nil
	}
	return w.flush()
}

// put adds the value at p, which starts at repetition level rep, and returns its weight.
//
// A struct or list records the levels that a column below it would get if it had no value: an
// inactive child's columns are written from those, and a child that turns active starts from them.
func (n *node) put(p unsafe.Pointer, rep int16) (weight int) {
	weight = valueBytes
	switch n.Kind {
	case shape.String, shape.JSON: // a slice starts as a string does: address, then length
		text := *(*string)(p)
		n.texts = append(n.texts, unsafe.Slice(unsafe.StringData(text), len(text)))
		weight += len(text)
	case shape.Int:
		n.ints = append(n.ints, int64(*(*int)(p)))
	case shape.Float:
		n.floats = append(n.floats, *(*float64)(p))
	case shape.Struct:
		for _, field := range n.children {
			switch {
			case !field.Absent(p):
				field.activate(n)
				weight += field.put(field.Value(p), rep)
			case field.active:
				weight += field.putNull(n.def, rep)
			}
		}
	case shape.List:
		length, item := n.Len(p), n.children[0]
		if length == 0 {
			return n.putNull(n.def, rep)
		}
		item.activate(n)
		for i := range length {
			weight += item.put(n.Item(p, i), rep)
			rep = n.rep
		}
		return weight // an active item has no more use for the list's levels
	}
	n.defs, n.reps = append(n.defs, n.def), append(n.reps, rep)
	return weight
}

// putNull records that the path to the node ends early, at definition level def.
func (n *node) putNull(def, rep int16) (weight int) {
	n.defs, n.reps = append(n.defs, def), append(n.reps, rep)
	for _, child := range n.children {
		if child.active {
			weight += child.putNull(def, rep)
		}
	}
	return weight + levelBytes
}

func (n *node) activate(parent *node) {
	if !n.active {
		n.active = true
		n.defs, n.reps = append(n.defs, parent.defs...), append(n.reps, parent.reps...)
	}
}

func (w *Writer[T]) open() (err error) {
	if w.file != nil {
		return nil
	}
	schema := parquetSchema(w.root.Node)
	properties := []parquet.WriterProperty{
		parquet.WithCreatedBy("babizoo (arrow-go)"),
		parquet.WithRootRepetition(parquet.Repetitions.Required),
		parquet.WithDataPageVersion(parquet.DataPageV1),
		parquet.WithCompression(compress.Codecs.Zstd),
		parquet.WithCompressionLevel(1),
		// Arrow writes the footer of a column that overflows its dictionary in map order.
		parquet.WithDictionaryPageSizeLimit(math.MaxInt32),
		// A shard holds one split, so minima and maxima would let a reader skip nothing.
		parquet.WithStats(false),
	}
	for i, leaf := range w.root.leaves() {
		if leaf.Plain {
			properties = append(properties, parquet.WithDictionaryFor(schema.Column(i).Path(), false))
		}
	}
	w.file, err = file.NewParquetWriterWithError(w.out, schema.Root(),
		file.WithWriterProps(parquet.NewWriterProperties(properties...)))
	return err
}

func (w *Writer[T]) flush() error {
	if err := w.open(); err != nil || w.size == 0 {
		return err
	}
	group, err := w.file.AppendRowGroupChecked()
	if err != nil {
		return err
	}
	if err := w.root.write(group, w.root); err != nil {
		return err
	}
	w.root.reset()
	w.size = 0
	return cmp.Or(group.Close(), w.out.err)
}

// write writes the columns at and below n. levels is the nearest active node above it.
func (n *node) write(group file.SerialRowGroupWriter, levels *node) error {
	if n.active {
		levels = n
	}
	for _, child := range n.children {
		if err := child.write(group, levels); err != nil {
			return err
		}
	}
	if n.children != nil {
		return nil
	}
	column, err := group.NextColumn()
	if err != nil {
		return err
	}
	switch column := column.(type) {
	case *file.ByteArrayColumnChunkWriter:
		_, err = column.WriteBatch(n.texts, levels.defs, levels.reps)
	case *file.Int64ColumnChunkWriter:
		_, err = column.WriteBatch(n.ints, levels.defs, levels.reps)
	case *file.Float64ColumnChunkWriter:
		_, err = column.WriteBatch(n.floats, levels.defs, levels.reps)
	}
	return err
}

// Close writes the last row group and the footer.
func (w *Writer[T]) Close() error {
	if err := w.flush(); err != nil {
		return err
	}
	return cmp.Or(w.file.Close(), w.out.err)
}

// output keeps a failed write from Arrow, which panics on some and passes over others. It also has no
// Close, which Arrow would call.
type output struct {
	to  io.Writer
	err error
}

func (o *output) Write(p []byte) (int, error) {
	if o.err == nil {
		_, o.err = o.to.Write(p)
	}
	return len(p), nil
}
