// Package shape compiles a row struct and its tags into a tree of nodes. The Parquet columns, the
// fast check and the JSON reader all walk that one description.
//
// A field's name and optionality come from its json tag (omitzero means optional). Its shape tag
// holds options, separated by commas:
//
//	nonempty   the string, or the list, is not empty
//	filled     no string in the list is empty
//	unique     no string stands twice in the list
//	min=N      the integer (or each integer of the list) is at least N
//	enum=a|b   the string (or each string of the list) is one of these
//	opens={[   the JSON text opens with one of these characters
//	needs=x    when this field is present, so is its sibling x
//	alias=x    JSON input may spell the key x
//	plain      values rarely repeat: no Parquet dictionary
package shape

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"
)

// Kind is the sort of value that a node holds.
type Kind uint8

// The kinds, and the Go types behind them.
const (
	String Kind = iota // string
	Int                // int
	Float              // float64
	JSON               // json.RawMessage
	Struct
	List // a slice
)

// Node describes a struct, one of its fields, or the elements of a list.
type Node struct {
	Name     string
	Kind     Kind
	Optional bool
	Plain    bool
	Fields   []*Node // of a Struct
	Elem     *Node   // of a List

	typ     reflect.Type // the value's type, behind the pointer if there is one
	size    uintptr
	pointer bool
	offset  uintptr // of the field in its struct
	probe   uintptr // of the word in the struct that is zero exactly when the field is absent
	alias   string
	byName  map[string]*Node
	// Of a struct: its fields' probes side by side, and a bit for each required field.
	probes   []uintptr
	required uint64
	rules    rules
}

type rules struct {
	nonempty, unique bool
	min              int
	enum             []string
	opens            string
	needs            *Node
}

// Of describes the struct T. It panics on a type or tag that it does not know, which is a
// programming error and shows in the first test.
func Of[T any]() *Node { return describe(reflect.TypeFor[T]()) }

func describe(t reflect.Type) *Node {
	n := &Node{rules: rules{min: math.MinInt}}
	if t.Kind() == reflect.Pointer {
		n.pointer, t = true, t.Elem()
	}
	n.typ, n.size = t, t.Size()
	switch {
	case t == reflect.TypeFor[json.RawMessage]():
		n.Kind, n.Plain = JSON, true
	case t.Kind() == reflect.String:
		n.Kind = String
	case t.Kind() == reflect.Int:
		n.Kind = Int
	case t.Kind() == reflect.Float64:
		n.Kind = Float
	case t.Kind() == reflect.Slice:
		n.Kind, n.Elem = List, describe(t.Elem())
	case t.Kind() == reflect.Struct:
		n.Kind = Struct
		n.describeFields()
	default:
		panic(fmt.Sprintf("shape: unsupported type %s", t))
	}
	return n
}

func (n *Node) describeFields() {
	n.byName = map[string]*Node{}
	var tags []string
	for _, field := range reflect.VisibleFields(n.typ) {
		if field.Anonymous { // its fields follow, as JSON has them too
			continue
		}
		if len(field.Index) > 1 {
			field.Offset += n.typ.Field(field.Index[0]).Offset
		}
		f := describe(field.Type)
		tags = append(tags, field.Tag.Get("shape"))
		name, option, _ := strings.Cut(field.Tag.Get("json"), ",")
		f.Name, f.Optional = name, option == "omitzero"
		f.offset, f.probe = field.Offset, field.Offset
		if f.Kind == String && !f.pointer {
			f.probe += unsafe.Sizeof(uintptr(0)) // a string's length follows its address
		}
		n.Fields = append(n.Fields, f)
		n.byName[name] = f
	}
	for i, f := range n.Fields {
		for option := range strings.SplitSeq(tags[i], ",") {
			f.configure(option, n)
		}
	}
	n.index()
}

func (n *Node) index() {
	n.probes, n.required = nil, 0
	for i, f := range n.Fields {
		if n.probes = append(n.probes, f.probe); !f.Optional {
			n.required |= 1 << i
		}
	}
}

func (n *Node) configure(option string, parent *Node) {
	item := n
	if n.Kind == List {
		item = n.Elem
	}
	switch key, value, _ := strings.Cut(option, "="); key {
	case "":
	case "nonempty":
		n.rules.nonempty = true
	case "filled":
		item.rules.nonempty = true
	case "unique":
		n.rules.unique = true
	case "min":
		least, err := strconv.Atoi(value)
		if err != nil {
			panic(err)
		}
		item.rules.min = least
	case "enum":
		item.rules.enum = strings.Split(value, "|")
	case "opens":
		n.rules.opens = value
	case "needs":
		n.rules.needs = parent.Fields[slices.Index(parent.Fields, parent.byName[value])]
	case "alias":
		n.alias, parent.byName[value] = value, n
	case "plain":
		item.Plain = true
	default:
		panic(fmt.Sprintf("shape: unknown option %q on %s", option, n.Name))
	}
}

// Without returns a struct's description less some of its fields.
func (n *Node) Without(names ...string) *Node {
	rest := *n
	rest.Fields = slices.DeleteFunc(slices.Clone(n.Fields), func(f *Node) bool { return slices.Contains(names, f.Name) })
	rest.index()
	return &rest
}

// Absent reports whether this field is optional and unset in the struct at parent.
func (n *Node) Absent(parent unsafe.Pointer) bool {
	return n.Optional && *(*uintptr)(unsafe.Add(parent, n.probe)) == 0
}

// Present returns a bit for each field of the struct at p that is not absent. Inlined, its loop
// runs out of registers.
//
//go:noinline
func (n *Node) Present(p unsafe.Pointer) (fields uint64) {
	for i, probe := range n.probes {
		if *(*uintptr)(unsafe.Add(p, probe)) != 0 {
			fields |= 1 << (i & 63)
		}
	}
	return fields | n.required
}

// Value returns the address of this field's value in the struct at parent. The field must not be
// absent.
func (n *Node) Value(parent unsafe.Pointer) unsafe.Pointer {
	p := unsafe.Add(parent, n.offset)
	if n.pointer {
		return *(*unsafe.Pointer)(p)
	}
	return p
}

// Make returns the address at which to store this field's value, allocating it if the field is a
// pointer.
func (n *Node) Make(parent unsafe.Pointer) unsafe.Pointer {
	p := unsafe.Add(parent, n.offset)
	if !n.pointer {
		return p
	}
	value := reflect.New(n.typ).UnsafePointer()
	*(*unsafe.Pointer)(p) = value
	return value
}

// sliceHeader is the layout that all slices share.
type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

// Len returns the length of the list at p.
func (n *Node) Len(p unsafe.Pointer) int { return (*sliceHeader)(p).len }

// Item returns the address of element i of the list at p.
func (n *Node) Item(p unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add((*sliceHeader)(p).data, uintptr(i)*n.Elem.size)
}

// MakeList sets the list at p to length zero elements, never to nil.
func (n *Node) MakeList(p unsafe.Pointer, length int) {
	if n.Elem.Kind == String { // most lists, and three times as fast without reflection
		*(*[]string)(p) = make([]string, length)
		return
	}
	reflect.NewAt(n.typ, p).Elem().Set(reflect.MakeSlice(n.typ, length, length))
}

// grow adds a zero element to the list at p and returns its address.
func (n *Node) grow(p unsafe.Pointer) unsafe.Pointer {
	if texts := (*[]string)(p); n.Elem.Kind == String {
		*texts = append(*texts, "")
		return unsafe.Pointer(&(*texts)[len(*texts)-1])
	}
	list := reflect.NewAt(n.typ, p).Elem()
	list.Grow(1)
	list.SetLen(list.Len() + 1)
	list.Index(list.Len() - 1).SetZero() // spare room may have been used before
	return n.Item(p, list.Len()-1)
}
