package table

import (
	"slices"
	"unsafe"

	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/babizoo/babizoo/internal/base/shape"
	"github.com/babizoo/babizoo/internal/base/table/internal/arrowfile"
)

// storedNode is a node of the row's tree that the file has too. It assembles its values from the loaded row group.
//
// Any column below a node says where that node is present, and how long a list is. We ask the first one. So of a
// node that is present nowhere in the row group, which is true of most, only that column is decoded.
type storedNode struct {
	node     *shape.Node
	depth    depth
	children []*storedNode // a struct's fields in the file's order, or the one node of a list's items
	first    *storedColumn // the first column at or below the node; a leaf's own

	// active says that the node is present somewhere in the row group.
	active bool
}

// storedColumn is a column of the loaded row group, and how far it has been read.
type storedColumn struct {
	arrowfile.Column
	index     int // among the file's columns
	nextLevel int
	nextValue int
	// spare is memory for the lists of texts to come.
	spare []string
}

// spareTexts is how many items of lists are allocated at once. A row that is kept holds on to as many.
const spareTexts = 256

// takeTexts returns the column's next values as a new list. Most turns have such a list, so many share an allocation.
func (c *storedColumn) takeTexts(count int) []string {
	if len(c.spare) < count {
		c.spare = make([]string, max(count, spareTexts))
	}
	list := c.spare[:count:count]
	c.spare = c.spare[count:]

	for i := range list {
		list[i] = c.Texts[c.nextValue+i]
	}
	c.nextLevel += count
	c.nextValue += count
	return list
}

func newStoredLeaf(n *shape.Node, at depth, column int) *storedNode {
	return &storedNode{node: n, depth: at, first: &storedColumn{index: column}}
}

func newStoredGroup(n *shape.Node, at depth, children ...*storedNode) *storedNode {
	return &storedNode{node: n, depth: at, children: children, first: children[0].first}
}

// reset forgets the row group and keeps the buffers.
func (s *storedNode) reset() {
	s.active = false
	if s.children == nil {
		s.first.Reset()
		s.first.nextLevel = 0
		s.first.nextValue = 0
	}
	for _, child := range s.children {
		child.reset()
	}
}

// load decodes the columns at and below s that are needed.
func (s *storedNode) load(group *file.RowGroupReader) error {
	if len(s.first.Defs) == 0 { // else the parent has decoded it, as its own first column
		if err := s.first.Decode(group, s.first.index); err != nil {
			return err
		}
	}

	s.active = slices.ContainsFunc(s.first.Defs, func(def int16) bool { return def >= s.depth.def })
	if !s.active {
		return nil
	}
	for _, child := range s.children {
		if err := child.load(group); err != nil {
			return err
		}
	}
	return nil
}

// nextIsPresent reports whether the node has a value at the place that is to be read next.
func (s *storedNode) nextIsPresent() bool {
	return s.first.Defs[s.first.nextLevel] >= s.depth.def
}

// read stores the node's next value, which must be present, at p.
func (s *storedNode) read(p unsafe.Pointer) {
	column := s.first
	switch s.node.Kind {
	case shape.Struct:
		s.readStruct(p)
		return
	case shape.List:
		s.readList(p)
		return
	case shape.String:
		*(*string)(p) = column.Texts[column.nextValue]
	case shape.JSON:
		*(*[]byte)(p) = []byte(column.Texts[column.nextValue])
	case shape.Int:
		*(*int)(p) = int(column.Ints[column.nextValue])
	case shape.Float:
		*(*float64)(p) = column.Floats[column.nextValue]
	}
	column.nextLevel++
	column.nextValue++
}

func (s *storedNode) readStruct(p unsafe.Pointer) {
	for i, field := range s.children {
		if !s.reads(i) {
			continue
		}
		if field.nextIsPresent() {
			field.read(field.node.Make(p))
		} else {
			field.skip()
		}
	}
}

// reads reports whether any column of child i has to be followed. The first child's has to be even if that child is
// never present, because it is the first column of s too.
func (s *storedNode) reads(i int) bool {
	return i == 0 || s.children[i].active
}

func (s *storedNode) readList(p unsafe.Pointer) {
	items := s.children[0]
	if !items.nextIsPresent() {
		s.node.MakeList(p, 0)
		s.skip()
		return
	}

	length := items.countItems()
	if items.node.Kind == shape.String {
		*(*[]string)(p) = items.first.takeTexts(length)
		return
	}
	s.node.MakeList(p, length)
	for i := range length {
		items.read(s.node.Item(p, i))
	}
}

// countItems returns the length of the list whose first item is the next value of s.
func (s *storedNode) countItems() int {
	count := 1
	for _, rep := range s.first.Reps[s.first.nextLevel+1:] {
		if rep < s.depth.rep {
			break // an outer list, or the next row, goes on here
		}
		if rep == s.depth.rep { // a higher level belongs to a list within the item
			count++
		}
	}
	return count
}

// skip passes one null in each column at or below s that is being followed.
func (s *storedNode) skip() {
	if s.children == nil {
		s.first.nextLevel++
	}
	for i, child := range s.children {
		if s.reads(i) {
			child.skip()
		}
	}
}
