package shape

import (
	"reflect"
	"unsafe"
)

// The methods in this file reach into a row. Each trusts that its pointer is the address of a value of the type
// that the node describes.

// Absent reports whether this field is optional and unset in the struct at parent.
func (n *Node) Absent(parent unsafe.Pointer) bool {
	return n.Optional && wordAt(parent, n.probe) == 0
}

// Present returns a bit for each field of the struct at p that is not absent. Bit 0 stands for Fields[0].
//
// It is kept from being inlined, because its loop then runs out of registers.
//
//go:noinline
func (n *Node) Present(p unsafe.Pointer) uint64 {
	var fields uint64
	for i, probe := range n.probes {
		if wordAt(p, probe) != 0 {
			fields |= 1 << (uint(i) % maxFields) // the remainder spares the compiler a check of the shift
		}
	}
	return fields | n.required
}

func wordAt(p unsafe.Pointer, offset uintptr) uintptr {
	return *(*uintptr)(unsafe.Add(p, offset))
}

// Value returns the address of this field's value in the struct at parent. The field must not be absent.
func (n *Node) Value(parent unsafe.Pointer) unsafe.Pointer {
	p := unsafe.Add(parent, n.offset)
	if n.pointer {
		return *(*unsafe.Pointer)(p)
	}
	return p
}

// Make returns the address at which to store this field's value in the struct at parent. If the field is a
// pointer, Make allocates the value.
func (n *Node) Make(parent unsafe.Pointer) unsafe.Pointer {
	p := unsafe.Add(parent, n.offset)
	if !n.pointer {
		return p
	}
	value := reflect.New(n.typ).UnsafePointer()
	*(*unsafe.Pointer)(p) = value
	return value
}

// sliceHeader is the memory layout that all slices share.
type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

// isNilList reports whether the list at p is nil, as opposed to empty.
func isNilList(p unsafe.Pointer) bool {
	return (*sliceHeader)(p).data == nil
}

// Len returns the length of the list at p.
func (n *Node) Len(p unsafe.Pointer) int {
	return (*sliceHeader)(p).len
}

// Item returns the address of item i of the list at p.
func (n *Node) Item(p unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add((*sliceHeader)(p).data, uintptr(i)*n.Elem.size)
}

// MakeList sets the list at p to a new one of that many zero items. It is not nil, even if it is empty.
func (n *Node) MakeList(p unsafe.Pointer, length int) {
	// Most lists hold strings, and are made three times as fast without reflection.
	if n.Elem.Kind == String {
		*(*[]string)(p) = make([]string, length)
		return
	}
	reflect.NewAt(n.typ, p).Elem().Set(reflect.MakeSlice(n.typ, length, length))
}

// appendItem adds a zero item to the list at p, and returns its address.
func (n *Node) appendItem(p unsafe.Pointer) unsafe.Pointer {
	last := n.Len(p)
	if n.Elem.Kind == String {
		texts := (*[]string)(p)
		*texts = append(*texts, "")
		return n.Item(p, last)
	}

	list := reflect.NewAt(n.typ, p).Elem()
	list.Grow(1)
	list.SetLen(last + 1)
	list.Index(last).SetZero() // spare capacity can still hold an earlier item
	return n.Item(p, last)
}
