package table

import (
	"io"
	"io/fs"
	"math/bits"
	"reflect"
	"strings"
	"sync"
	"unsafe"

	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/babizoo/babizoo/internal/base/shape"
)

// A row group ends after the row that takes it past rowGroupBytes, counting its text and what its
// values and levels weigh in a reader's memory. Hugging Face's viewer refuses groups over 100 MB.
const (
	rowGroupBytes = 32 << 20
	valueBytes    = 28
	levelBytes    = 4
)

// ParquetWriter writes rows of type T as one Parquet file. The same rows give the same bytes.
type ParquetWriter[T any] struct {
	*layout
	file       *container
	rows, size int // of the open row group
}

// layout is the part of a ParquetWriter that the next one for the same columns takes over, with its buffers.
type layout struct {
	root   *sink
	schema *schema.Schema
	pool   *sync.Pool
}

// layouts has a pool for each layoutKey.
var layouts sync.Map

type layoutKey struct {
	row    reflect.Type
	unused string
}

// NewParquetWriter returns a ParquetWriter to out, which it never closes. The unused fields of T get no column.
func NewParquetWriter[T any](out io.Writer, unused ...string) *ParquetWriter[T] {
	stored, _ := layouts.LoadOrStore(layoutKey{reflect.TypeFor[T](), strings.Join(unused, ",")}, new(sync.Pool))
	pool := stored.(*sync.Pool)
	l, reused := pool.Get().(*layout)
	if !reused {
		row := shape.Of[T]().Without(unused...)
		l = &layout{newSink(newTree(row), 0, new(scratch)), parquetSchema(row), pool}
	}
	return &ParquetWriter[T]{layout: l, file: newContainer(out, l.schema)}
}

// Write adds a row, and keeps nothing of it.
func (w *ParquetWriter[T]) Write(row *T) error {
	if w.layout == nil {
		return fs.ErrClosed
	}
	w.rows++
	if w.size += w.root.put(unsafe.Pointer(row), 0); w.size < rowGroupBytes {
		return nil
	}
	return w.flush()
}

func (w *ParquetWriter[T]) flush() error {
	if w.rows == 0 {
		return nil
	}
	err := w.file.writeGroup(w.rows, w.root.chunks(nil, w.root, map[nullKey]page{}))
	w.root.reset()
	w.rows, w.size = 0, 0
	return err
}

// Close writes the last row group and the footer.
func (w *ParquetWriter[T]) Close() error {
	if w.layout == nil {
		return nil
	}
	err := w.flush()
	if err == nil {
		err = w.file.close()
	}
	w.pool.Put(w.layout)
	w.layout = nil
	return err
}

// sink takes a node's share of the rows of one row group.
type sink struct {
	*shape.Node
	children []*sink
	// active has a bit for each child that is present somewhere in the row group. Most of a record's
	// hundred columns never are, and cost nothing until the row group is written.
	active   uint64
	def, rep level // as in node
	// levels are a leaf's own. A struct or a list keeps those that a column below it would get if it had no
	// value: an inactive child's columns are written from them, and a child that turns active starts from them.
	levels []level
	column *column // of a leaf
}

func newSink(n *node, maxRep int16, shared *scratch) *sink {
	s := &sink{Node: n.Node, def: level(n.def) << repBits, rep: level(n.rep)}
	for _, child := range n.children {
		s.children = append(s.children, newSink(child, max(maxRep, n.rep), shared))
	}
	if n.children == nil {
		s.column = newColumn(n, maxRep, shared)
	}
	return s
}

// put adds the value at p, which starts at repetition level rep, and returns its weight.
func (s *sink) put(p unsafe.Pointer, rep level) (weight int) {
	weight = valueBytes
	switch s.Kind {
	case shape.Struct:
		present := s.Present(p)
		if present&^s.active != 0 {
			s.activate(present)
		}
		for rest := s.active; rest != 0; rest &= rest - 1 {
			if field := s.children[bits.TrailingZeros64(rest)]; present&rest&-rest != 0 {
				weight += field.put(field.Value(p), rep)
			} else {
				weight += field.putNull(s.def | rep)
			}
		}
	case shape.List:
		length, item := s.Len(p), s.children[0]
		if length == 0 {
			return s.putNull(s.def | rep)
		}
		if s.active == 0 {
			s.activate(1)
		}
		for i := range length {
			weight += item.put(s.Item(p, i), rep)
			rep = s.rep
		}
		return weight // an active item has no more use for the list's levels
	default:
		if rep == 0 && len(s.column.plain) >= pageBytes {
			s.column.endPage(s.levels)
			s.levels = s.levels[:0]
		}
		weight += s.column.add(p)
	}
	s.levels = append(s.levels, s.def|rep)
	return weight
}

// putNull records that the path to the node ends early.
func (s *sink) putNull(at level) (weight int) {
	s.levels = append(s.levels, at)
	for rest := s.active; rest != 0; rest &= rest - 1 {
		weight += s.children[bits.TrailingZeros64(rest)].putNull(at)
	}
	return weight + levelBytes
}

func (s *sink) activate(children uint64) {
	for i, child := range s.children {
		if children&^s.active>>i&1 != 0 {
			child.levels = append(child.levels, s.levels...)
		}
	}
	s.active |= children
}

// nullKey is all that the page of a column without values depends on.
type nullKey struct {
	levels   *sink
	def, rep int
}

// chunks appends the columns at and below s. nearest is the nearest active sink, which may be s.
func (s *sink) chunks(all []chunk, nearest *sink, nulls map[nullKey]page) []chunk {
	for i, child := range s.children {
		if nearest == s && s.active>>i&1 != 0 {
			all = child.chunks(all, child, nulls)
		} else {
			all = child.chunks(all, nearest, nulls)
		}
	}
	switch c := s.column; {
	case c == nil:
		return all
	case nearest == s:
		return append(all, c.finish(s.levels))
	default:
		key := nullKey{nearest, c.defWidth, c.repWidth}
		if _, known := nulls[key]; !known {
			nulls[key] = c.newPage(nearest.levels, nil)
		}
		return append(all, chunk{pages: []page{nulls[key]}})
	}
}

// reset forgets the row group and keeps the buffers.
func (s *sink) reset() {
	if s.active, s.levels = 0, s.levels[:0]; s.column != nil {
		s.column.reset()
	}
	for _, child := range s.children {
		child.reset()
	}
}
