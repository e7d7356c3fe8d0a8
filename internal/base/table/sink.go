package table

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/babizoo/babizoo/internal/base/shape"
)

// sink collects the levels and values that one node of the row's tree has in the open row group.
//
// Most of a record's hundred columns have no value in a whole row group, and they cost nothing until the group is
// written. For that, a sink is inactive, and is not visited, until its first value comes. Meanwhile its parent keeps
// the levels that a column of nothing but nulls would have. A sink that turns active starts from a copy of them, and
// the columns of one that never does are written from them.
type sink struct {
	node     *shape.Node
	children []*sink // a struct's fields, or the one sink of a list's items
	parent   *sink

	active  uint64  // a bit for each child that is active
	subtree []*sink // the sink itself, and every active sink below it

	present level   // the definition level at which the node is there
	rep     level   // the repetition level of the innermost list around the node
	levels  []level // of a leaf, those of its open page; else those for its inactive children
	column  *column // nil unless it is a leaf
}

func newSink(n *shape.Node, at depth, shared *scratch) *sink {
	s := &sink{node: n, present: level(at.def) << repBits, rep: level(at.rep)}
	switch n.Kind {
	case shape.Struct:
		for _, field := range n.Fields {
			s.children = append(s.children, newSink(field, at.ofField(field), shared))
		}
	case shape.List:
		s.children = []*sink{newSink(n.Elem, at.ofItems(), shared)}
	default:
		s.column = newColumn(n, at, shared)
	}

	for _, child := range s.children {
		child.parent = s
	}
	s.subtree = []*sink{s}
	return s
}

// put adds the value at p, which starts at the repetition level rep, and returns its weight.
func (s *sink) put(p unsafe.Pointer, rep level) int {
	kind := s.node.Kind
	switch kind {
	case shape.Struct:
		return s.putStruct(p, rep)
	case shape.List:
		return s.putList(p, rep)
	}

	// A page ends only where a row does.
	if rep == 0 && s.column.pageIsFull() {
		s.column.endPage(s.levels)
		s.levels = s.levels[:0]
	}
	s.levels = append(s.levels, s.present|rep)

	if kind == shape.Int || kind == shape.Float {
		s.column.addNumber(numberBits(kind, p))
		return valueBytes
	}
	// This reads JSON too, because a []byte starts as a string does: with its address, and then its length.
	text := *(*string)(p)
	s.column.addText(text)
	return valueBytes + len(text)
}

// numberBits returns the 64 bits that Parquet stores for the Int or the Float at p.
func numberBits(kind shape.Kind, p unsafe.Pointer) uint64 {
	if kind == shape.Int {
		return uint64(*(*int)(p))
	}
	return math.Float64bits(*(*float64)(p))
}

func (s *sink) putStruct(p unsafe.Pointer, rep level) int {
	present := s.node.Present(p)
	if inactive := present &^ s.active; inactive != 0 {
		s.activate(inactive)
	}

	weight := valueBytes
	// Each round takes the lowest bit that is set, and so the next field of the set.
	for rest := present; rest != 0; rest &= rest - 1 {
		field := s.children[bits.TrailingZeros64(rest)]
		weight += field.put(field.node.Value(p), rep)
	}
	for rest := s.active &^ present; rest != 0; rest &= rest - 1 {
		weight += s.children[bits.TrailingZeros64(rest)].putNull(s.present | rep)
	}
	s.levels = append(s.levels, s.present|rep)
	return weight
}

// putList adds nothing to the list's own levels unless it is empty, since its one child is active from then on.
func (s *sink) putList(p unsafe.Pointer, rep level) int {
	length := s.node.Len(p)
	if length == 0 {
		return s.putNull(s.present | rep)
	}
	if s.active == 0 {
		s.activate(1)
	}

	weight := valueBytes
	items := s.children[0]
	for i := range length {
		weight += items.put(s.node.Item(p, i), rep)
		rep = items.rep // only the first item starts where the list does
	}
	return weight
}

// putNull adds a null to every column at or below s, and returns the weight. The level says how much of the way to
// those columns is there.
func (s *sink) putNull(at level) int {
	for _, each := range s.subtree {
		each.levels = append(each.levels, at)
	}
	return nullBytes * len(s.subtree)
}

// activate gives a set of inactive children the nulls that they have missed.
func (s *sink) activate(children uint64) {
	for i, child := range s.children {
		if children&(1<<i) == 0 {
			continue
		}
		child.levels = append(child.levels, s.levels...)
		for above := s; above != nil; above = above.parent {
			above.subtree = append(above.subtree, child)
		}
	}
	s.active |= children
}

// chunks encodes the row group, and returns its columns in the schema's order. They are valid until reset.
func (s *sink) chunks() []chunk {
	return s.appendChunks(nil)
}

func (s *sink) appendChunks(chunks []chunk) []chunk {
	if s.column != nil {
		return append(chunks, s.column.finish(s.levels))
	}

	nulls := nullPages{levels: s.levels, byWidths: map[levelWidths]page{}}
	for i, child := range s.children {
		if s.active&(1<<i) != 0 {
			chunks = child.appendChunks(chunks)
		} else {
			chunks = nulls.appendChunks(chunks, child)
		}
	}
	return chunks
}

// reset forgets the row group and keeps the buffers.
func (s *sink) reset() {
	s.active = 0
	s.subtree = s.subtree[:1]
	s.levels = s.levels[:0]
	if s.column != nil {
		s.column.reset()
	}
	for _, child := range s.children {
		child.reset()
	}
}

// nullPages makes the pages of the columns below one sink's inactive children. They all have the same levels and no
// values, so columns whose levels take the same number of bits share one page.
type nullPages struct {
	levels   []level
	byWidths map[levelWidths]page
}

// appendChunks appends a chunk of nulls for each column at or below s.
func (n nullPages) appendChunks(chunks []chunk, s *sink) []chunk {
	if s.column == nil {
		for _, child := range s.children {
			chunks = n.appendChunks(chunks, child)
		}
		return chunks
	}

	nulls, known := n.byWidths[s.column.widths]
	if !known {
		nulls = s.column.newPage(n.levels, nil)
		n.byWidths[s.column.widths] = nulls
	}
	return append(chunks, chunk{pages: []page{nulls}})
}
