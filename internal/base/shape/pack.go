package shape

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"unsafe"
)

// In a packed row, an integer is a varint, and so are the bits of a float. A string, JSON or a list is its length as
// a varint, and then its bytes or its items. Each field of a struct is one of these marks, and then its value if it
// is present.
const (
	markAbsent  = 0
	markPresent = 1
)

// Pack appends row to buffer, in a form that is quick to write and to read. The form has no names and no version,
// so it is only for a process's own temporary files. The node must be Of[T].
func Pack[T any](n *Node, buffer []byte, row *T) []byte {
	return n.pack(buffer, unsafe.Pointer(row))
}

func (n *Node) pack(buffer []byte, p unsafe.Pointer) []byte {
	switch n.Kind {
	case String:
		text := *(*string)(p)
		buffer = binary.AppendUvarint(buffer, uint64(len(text)))
		return append(buffer, text...)
	case Int:
		return binary.AppendUvarint(buffer, uint64(*(*int)(p)))
	case Float:
		return binary.AppendUvarint(buffer, math.Float64bits(*(*float64)(p)))
	case JSON:
		text := *(*json.RawMessage)(p)
		buffer = binary.AppendUvarint(buffer, uint64(len(text)))
		return append(buffer, text...)
	case List:
		buffer = binary.AppendUvarint(buffer, uint64(n.Len(p)))
		for i := range n.Len(p) {
			buffer = n.Elem.pack(buffer, n.Item(p, i))
		}
		return buffer
	case Struct:
		for _, field := range n.Fields {
			if field.Absent(p) {
				buffer = append(buffer, markAbsent)
				continue
			}
			buffer = append(buffer, markPresent)
			buffer = field.pack(buffer, field.Value(p))
		}
		return buffer
	default:
		panic("shape: cannot pack " + n.Name)
	}
}

// Unpack fills a zero row from what Pack made. The row keeps no reference to packed.
func Unpack[T any](n *Node, packed []byte, row *T) {
	// All strings of the row are cut from this one copy.
	n.unpack(string(packed), unsafe.Pointer(row))
}

// UnpackInPlace is Unpack without the copy. The row's strings are only valid as long as packed does not change.
func UnpackInPlace[T any](n *Node, packed []byte, row *T) {
	n.unpack(unsafe.String(unsafe.SliceData(packed), len(packed)), unsafe.Pointer(row))
}

// unpack stores the value at the start of packed at p, and returns the rest.
func (n *Node) unpack(packed string, p unsafe.Pointer) string {
	if n.Kind == Struct {
		return n.unpackStruct(packed, p)
	}

	number, rest := cutVarint(packed)
	switch n.Kind {
	case String:
		*(*string)(p) = rest[:number]
		rest = rest[number:]
	case Int:
		*(*int)(p) = int(number)
	case Float:
		*(*float64)(p) = math.Float64frombits(number)
	case JSON:
		*(*json.RawMessage)(p) = json.RawMessage(rest[:number])
		rest = rest[number:]
	case List:
		n.MakeList(p, int(number))
		for i := range int(number) {
			rest = n.Elem.unpack(rest, n.Item(p, i))
		}
	}
	return rest
}

func (n *Node) unpackStruct(packed string, p unsafe.Pointer) string {
	for _, field := range n.Fields {
		mark := packed[0]
		packed = packed[1:]
		if mark == markPresent {
			packed = field.unpack(packed, field.Make(p))
		}
	}
	return packed
}

// cutVarint returns the number at the start of packed, and what follows it.
func cutVarint(packed string) (number uint64, rest string) {
	value, size := binary.Uvarint(bytesOf(packed))
	return value, packed[size:]
}
