// Package shape compiles a row struct and its tags into a tree of nodes. The Parquet writer and reader, the check
// of a row and the JSON reader all walk that one description. They reach a row's fields by their offsets, through
// unsafe pointers, because every field of every record passes through here and reflection is too slow for that.
//
// A field's name comes from its json tag, where omitzero makes it optional. Its shape tag holds options, separated
// by commas:
//
//	nonempty   the string, or the list, is not empty
//	filled     no string in the list is empty
//	min=N      the integer (or each integer of the list) is at least N
//	enum=a|b   the string (or each string of the list) is one of these
//	set=a|b    each string of the list is one of these, and none appears twice
//	opens={[   the JSON text opens with one of these characters
//	needs=x    when this field is present, so is its sibling x
//	alias=x    JSON input may spell the key x
//	plain      the values rarely repeat, so the Parquet column gets no dictionary
//
// An optional field is absent when it has its zero value. Make it a pointer if 0 or "" is a valid value.
package shape

import (
	"reflect"
	"slices"
)

// Kind is the sort of value that a node holds.
type Kind uint8

// The kinds, and the Go types behind them.
const (
	String Kind = iota // string
	Int                // int
	Float              // float64
	JSON               // json.RawMessage
	Struct             // a struct
	List               // a slice
)

// maxFields is the most fields that a struct may have, because a set of fields is kept as the bits of a uint64.
const maxFields = 64

// Node describes a struct, one of its fields, or the items of a list.
type Node struct {
	// Name is a field's key in JSON and the name of its Parquet column. It is empty for a row and a list's items.
	Name     string
	Kind     Kind
	Optional bool
	// Plain says that the Parquet column has no dictionary.
	Plain bool
	// Fields are the fields of a Struct.
	Fields []*Node
	// Elem describes the items of a List.
	Elem *Node

	rules rules
	alias string // another spelling of Name in JSON input

	// The value's type and size. For a field that is a pointer, they are those of what it points to.
	typ     reflect.Type
	size    uintptr
	pointer bool

	// offset is where the field lies in its struct.
	offset uintptr
	// probe is where, in the struct, a machine word lies that is zero exactly when the field is absent.
	probe uintptr

	// What indexFields derives from the Fields of a Struct.
	byKey    map[string]*Node // by name and by alias
	probes   []uintptr        // the fields' probes, side by side for the sake of the CPU's cache
	required uint64           // a bit for each field that is not optional
}

// rules are what the options of a shape tag demand of a value.
type rules struct {
	nonempty bool
	unique   bool
	min      int
	enum     []string
	opens    string
	needs    *Node
}

// Field returns the struct's field of that name, or nil. An alias does not count as a name.
func (n *Node) Field(name string) *Node {
	for _, field := range n.Fields {
		if field.Name == name {
			return field
		}
	}
	return nil
}

// Without returns the description of the same struct without the named fields.
func (n *Node) Without(names ...string) *Node {
	rest := *n
	rest.Fields = slices.DeleteFunc(slices.Clone(n.Fields), func(field *Node) bool {
		return slices.Contains(names, field.Name)
	})
	rest.indexFields()
	return &rest
}

// indexFields builds a struct's look-up tables from its Fields.
func (n *Node) indexFields() {
	n.byKey = map[string]*Node{}
	n.probes = nil
	n.required = 0
	for i, field := range n.Fields {
		n.byKey[field.Name] = field
		if field.alias != "" {
			n.byKey[field.alias] = field
		}
		n.probes = append(n.probes, field.probe)
		if !field.Optional {
			n.required |= 1 << i
		}
	}
}
