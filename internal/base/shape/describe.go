package shape

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"unsafe"
)

// Of describes the struct T. It panics on a type or a tag that it does not support. That is a programming error,
// which the first test of T shows.
func Of[T any]() *Node {
	return describe(reflect.TypeFor[T]())
}

func describe(t reflect.Type) *Node {
	n := &Node{rules: rules{min: math.MinInt}}
	if t.Kind() == reflect.Pointer {
		n.pointer = true
		t = t.Elem()
	}
	n.typ = t
	n.size = t.Size()

	switch {
	case t == reflect.TypeFor[json.RawMessage]():
		n.Kind = JSON
		n.Plain = true
	case t.Kind() == reflect.String:
		n.Kind = String
	case t.Kind() == reflect.Int:
		n.Kind = Int
	case t.Kind() == reflect.Float64:
		n.Kind = Float
	case t.Kind() == reflect.Slice:
		n.Kind = List
		n.Elem = describe(t.Elem())
	case t.Kind() == reflect.Struct:
		n.Kind = Struct
		n.describeFields()
	default:
		panic(fmt.Sprintf("shape: unsupported type %s", t))
	}
	return n
}

func (n *Node) describeFields() {
	var tags []string
	for _, field := range reflect.VisibleFields(n.typ) {
		if field.Anonymous {
			continue // the fields of an embedded struct follow it, and count as our own, as they do in JSON
		}
		n.Fields = append(n.Fields, describeField(n.typ, field))
		tags = append(tags, field.Tag.Get("shape"))
	}
	if len(n.Fields) > maxFields {
		panic(fmt.Sprintf("shape: %s has more than %d fields", n.typ, maxFields))
	}

	// The options wait until all fields are known, because needs=x can name a later one.
	for i, field := range n.Fields {
		for option := range strings.SplitSeq(tags[i], ",") {
			field.applyOption(option, n)
		}
	}
	n.indexFields()
}

func describeField(parent reflect.Type, field reflect.StructField) *Node {
	name, option, _ := strings.Cut(field.Tag.Get("json"), ",")
	n := describe(field.Type)
	n.Name = name
	n.Optional = option == "omitzero"
	if n.Optional && n.Kind == Struct && !n.pointer {
		panic(fmt.Sprintf("shape: the optional struct %s must be a pointer", name))
	}

	n.offset = fieldOffset(parent, field.Index)
	n.probe = n.offset
	if n.Kind == String && !n.pointer {
		// An empty string can have an address, so the probe is its length, which is its second word.
		n.probe += unsafe.Sizeof(uintptr(0))
	}
	return n
}

// fieldOffset returns where a field lies in the struct t. The index leads to it through any embedded structs.
func fieldOffset(t reflect.Type, index []int) uintptr {
	var offset uintptr
	for _, i := range index {
		offset += t.Field(i).Offset
		t = t.Field(i).Type
	}
	return offset
}

// applyOption applies one option of a field's shape tag.
func (n *Node) applyOption(option string, parent *Node) {
	// On a list, most options are about its items.
	item := n
	if n.Kind == List {
		item = n.Elem
	}

	key, value, _ := strings.Cut(option, "=")
	switch key {
	case "":
	case "nonempty":
		n.rules.nonempty = true
	case "filled":
		item.rules.nonempty = true
	case "min":
		minimum, err := strconv.Atoi(value)
		if err != nil {
			panic(fmt.Sprintf("shape: the minimum of %s is not a number: %v", n.Name, err))
		}
		item.rules.min = minimum
	case "enum":
		item.rules.enum = strings.Split(value, "|")
	case "set":
		item.rules.enum = strings.Split(value, "|")
		n.rules.unique = true
	case "opens":
		n.rules.opens = value
	case "needs":
		n.rules.needs = parent.Field(value)
		if n.rules.needs == nil {
			panic(fmt.Sprintf("shape: %s needs %q, which is not a field", n.Name, value))
		}
	case "alias":
		n.alias = value
	case "plain":
		item.Plain = true
	default:
		panic(fmt.Sprintf("shape: unknown option %q on %s", option, n.Name))
	}
}
