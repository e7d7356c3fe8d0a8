package shape

import (
	"encoding/binary"
	"unsafe"
)

// Pack appends a row in a form that is quick to write and read, and is for one process's own temporary
// files. The node must be Of[T], and hold only strings, integers, lists and structs.
func Pack[T any](n *Node, to []byte, row *T) []byte { return n.pack(to, unsafe.Pointer(row)) }

func (n *Node) pack(b []byte, p unsafe.Pointer) []byte {
	switch n.Kind {
	case String:
		return append(binary.AppendUvarint(b, uint64(len(*(*string)(p)))), *(*string)(p)...)
	case Int:
		return binary.AppendUvarint(b, uint64(*(*int)(p)))
	case List:
		b = binary.AppendUvarint(b, uint64(n.Len(p)))
		for i := range n.Len(p) {
			b = n.Elem.pack(b, n.Item(p, i))
		}
		return b
	case Struct:
		for _, f := range n.Fields {
			if f.Absent(p) {
				b = append(b, 0)
			} else {
				b = f.pack(append(b, 1), f.Value(p))
			}
		}
		return b
	}
	panic("shape: cannot pack " + n.Name)
}

// Unpack fills a zero row from what Pack made, and keeps nothing of that.
func Unpack[T any](n *Node, packed []byte, row *T) { n.unpack(string(packed), unsafe.Pointer(row)) }

func (n *Node) unpack(s string, p unsafe.Pointer) (rest string) {
	if n.Kind == Struct {
		for _, f := range n.Fields {
			present := s[0] == 1
			if s = s[1:]; present {
				s = f.unpack(s, f.Make(p))
			}
		}
		return s
	}
	number, size := binary.Uvarint(unsafe.Slice(unsafe.StringData(s), len(s)))
	switch s = s[size:]; n.Kind {
	case String:
		*(*string)(p), s = s[:number], s[number:]
	case Int:
		*(*int)(p) = int(number)
	case List:
		n.MakeList(p, int(number))
		for i := range int(number) {
			s = n.Elem.unpack(s, n.Item(p, i))
		}
	}
	return s
}
