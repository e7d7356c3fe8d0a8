package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"unsafe"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/babizoo/babizoo/internal/base/shape"
)

// readBatch is how many levels are decoded at once.
const readBatch = 4096

// Read yields the rows of a file that a Writer of the same T and unused fields wrote, holding one
// row group at a time. Each row is the caller's to keep. An error ends the sequence.
func Read[T any](in io.ReaderAt, size int64, unused ...string) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		if err := read(in, size, unused, yield); err != nil {
			yield(nil, err)
		}
	}
}

func read[T any](in io.ReaderAt, size int64, unused []string, yield func(*T, error) bool) error {
	root := newTree(shape.Of[T]().Without(unused...))
	var reader *file.Reader
	err := guard(func() (err error) {
		reader, err = open(in, size)
		if err == nil && !reader.MetaData().Schema.Equals(parquetSchema(root.Node)) {
			err = errors.New("the Parquet file's columns are not those that babizoo writes")
		}
		return err
	})
	if err != nil {
		return err
	}
	var done int64
	for g := range reader.NumRowGroups() {
		var rows int64
		root.reset()
		err := guard(func() error {
			group := reader.RowGroup(g)
			rows = group.NumRows()
			return root.load(group)
		})
		if err != nil {
			return err
		}
		for range rows {
			row := new(T)
			if err := guard(func() error { root.take(unsafe.Pointer(row)); return nil }); err != nil {
				return err
			}
			if !yield(row, nil) {
				return nil
			}
		}
		done += rows
	}
	if done != reader.NumRows() {
		return fmt.Errorf("the Parquet file has %d rows, but its footer says %d", done, reader.NumRows())
	}
	return nil
}

// guard turns a panic into an error: Arrow's decoders, and ours, index by what the file says.
func guard(step func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the Parquet reader failed: %v", cause)
		}
	}()
	return step()
}

// first returns the first leaf at or below n. Its levels say where n is present.
func (n *node) first() *node {
	for n.children != nil {
		n = n.children[0]
	}
	return n
}

// load decodes the columns below n, except that of a node which is never present it decodes only
// the first.
func (n *node) load(group *file.RowGroupReader) error {
	first := n.first()
	if len(first.defs) == 0 {
		if err := first.decode(group); err != nil {
			return err
		}
	}
	n.active = slices.ContainsFunc(first.defs, func(def int16) bool { return def >= n.def })
	if !n.active {
		return nil
	}
	for _, child := range n.children {
		if err := child.load(group); err != nil {
			return err
		}
	}
	return nil
}

func (n *node) decode(group *file.RowGroupReader) error {
	column, err := group.Column(n.column)
	if err != nil {
		return err
	}
	for err == nil && column.HasNext() {
		switch column := column.(type) {
		case *file.ByteArrayColumnChunkReader:
			from := len(n.texts)
			err = decodeBatch(n, &n.texts, column.ReadBatch)
			detach(n.texts[from:])
		case *file.Int64ColumnChunkReader:
			err = decodeBatch(n, &n.ints, column.ReadBatch)
		case *file.Float64ColumnChunkReader:
			err = decodeBatch(n, &n.floats, column.ReadBatch)
		}
	}
	return errors.Join(err, column.Err(), column.Close())
}

func decodeBatch[V any](n *node, values *[]V, read func(int64, []V, []int16, []int16) (int64, int, error)) error {
	levelsAt, valuesAt := len(n.defs), len(*values)
	n.defs, n.reps, *values = extend(n.defs), extend(n.reps), extend(*values)
	levels, count, err := read(readBatch, (*values)[valuesAt:], n.defs[levelsAt:], n.reps[levelsAt:])
	n.defs, n.reps, *values = n.defs[:levelsAt+int(levels)], n.reps[:levelsAt+int(levels)], (*values)[:valuesAt+count]
	if err == nil && levels == 0 {
		err = io.ErrUnexpectedEOF
	}
	return err
}

// extend adds a batch of zeros: Arrow leaves the levels untouched where a column has none.
func extend[V any](s []V) []V { return append(s, make([]V, readBatch)...) }

// detach moves the values out of Arrow's page buffers, which it reuses, into one new block.
func detach(texts []parquet.ByteArray) {
	size := 0
	for _, text := range texts {
		size += len(text)
	}
	block := make([]byte, 0, size)
	for i, text := range texts {
		block = append(block, text...)
		texts[i] = block[len(block)-len(text):]
	}
}

// take assembles the next value of n at p.
func (n *node) take(p unsafe.Pointer) {
	switch n.Kind {
	case shape.String:
		text := n.texts[n.value]
		*(*string)(p) = unsafe.String(unsafe.SliceData(text), len(text))
	case shape.JSON:
		*(*[]byte)(p) = bytes.Clone(n.texts[n.value])
	case shape.Int:
		*(*int)(p) = int(n.ints[n.value])
	case shape.Float:
		*(*float64)(p) = n.floats[n.value]
	case shape.Struct:
		for i, field := range n.children {
			if !field.active && i > 0 {
				continue
			}
			if first := field.first(); first.defs[first.level] < field.def {
				field.skip()
			} else {
				field.take(field.Make(p))
			}
		}
		return
	case shape.List:
		n.takeList(p)
		return
	}
	n.level++
	n.value++
}

func (n *node) takeList(p unsafe.Pointer) {
	first := n.first()
	if first.defs[first.level] == n.def {
		n.MakeList(p, 0)
		n.skip()
		return
	}
	length := 1
	for _, rep := range first.reps[first.level+1:] {
		if rep < n.rep {
			break
		}
		if rep == n.rep {
			length++
		}
	}
	n.MakeList(p, length)
	for i := range length {
		n.children[0].take(n.Item(p, i))
	}
}

// skip passes one empty place in every column below n that is being read.
func (n *node) skip() {
	n.level++
	for i, child := range n.children {
		if child.active || i == 0 {
			child.skip()
		}
	}
}
