package shape

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxDepth is how deep JSON input may nest.
const MaxDepth = 64

// extraField names the JSON field, if a struct has one, that gathers unknown keys.
const extraField = "extra"

// Decode reads one JSON object into the zero value at row, whose lists may have room to spare; the node
// must be Of[T]. It reads on past a value of the wrong type.
//
// It is stricter than encoding/json wherever that would lose something: keys are case-sensitive and
// may not repeat, text must be UTF-8, and required keys must be there. A null in an optional field
// reads as absent. An unknown key goes to the nearest enclosing "extra" field: under its own name
// if it is that field's sibling, or else under its JSON Pointer from there.
func Decode[T any](n *Node, text []byte, row *T) []Fault {
	d := decoder{in: tokenizers.Get().(*jsontext.Decoder)}
	d.in.Reset(bytes.NewBuffer(text))
	defer tokenizers.Put(d.in)
	if TooDeep(text) {
		return d.stop(Limit, "JSON nests deeper than the limit of %d", MaxDepth)
	}
	all := d.object(n, unsafe.Pointer(row))
	if !d.stopped {
		if _, err := d.in.ReadToken(); !errors.Is(err, io.EOF) {
			all = append(all, d.stop(Syntax, "more text follows the JSON object")...)
		}
	}
	return all
}

var tokenizers = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

// TooDeep reports whether JSON text nests deeper than MaxDepth.
func TooDeep(text []byte) bool {
	if bytes.Count(text, []byte("{"))+bytes.Count(text, []byte("[")) <= MaxDepth {
		return false
	}
	depth, quoted := 0, false
	for i := 0; i < len(text) && depth <= MaxDepth; i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
	return depth > MaxDepth
}

type decoder struct {
	in      *jsontext.Decoder
	extra   *extra // of the nearest enclosing struct that has one
	items   int    // of all lists so far
	stopped bool
}

func (d *decoder) stop(kind FaultKind, format string, args ...any) faults {
	fault := faultf(format, args...)
	fault[0].Kind, d.stopped = kind, true
	return fault
}

func (d *decoder) syntax(err error) faults { return d.stop(Syntax, "%s", SyntaxMessage(err)) }

// extra gathers the members of a future JSON object.
type extra struct {
	depth   int // of the struct that owns it
	members []byte
	given   bool // the input had an "extra" object, even an empty one
}

func (e *extra) add(member []byte) {
	if len(e.members) > 0 && len(member) > 0 {
		e.members = append(e.members, ',')
	}
	e.members = append(e.members, member...)
}

// SyntaxMessage words an error of the JSON tokenizer.
func SyntaxMessage(err error) string {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return "the JSON ends too early: the record is cut off"
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Sprintf("invalid JSON at byte %d of the record: %v", syntax.ByteOffset+1, syntax.Err)
	}
	return fmt.Sprintf("invalid JSON: %v", err)
}

// token reads the next token, which must be of the given kind. A value of another kind is skipped.
func (d *decoder) token(kind jsontext.Kind) (token jsontext.Token, fault faults) {
	var err error
	if found := d.in.PeekKind(); found == kind {
		token, err = d.in.ReadToken()
	} else if _, err = d.in.ReadValue(); err == nil {
		fault = faultf("is %s, but must be %s", kindName(found), kindName(kind))
	}
	if err != nil {
		fault = d.syntax(err)
	}
	return token, fault
}

func kindName(kind jsontext.Kind) string {
	switch kind {
	case '"':
		return "a string"
	case '0':
		return "a number"
	case '{':
		return "an object"
	case '[':
		return "a list"
	}
	return kind.String()
}

// raw reads the next value whole, without its white space.
func (d *decoder) raw() (jsontext.Value, faults) {
	value, err := d.in.ReadValue()
	if err == nil {
		value = value.Clone()
		err = value.Compact()
	}
	if err != nil {
		return nil, d.syntax(err)
	}
	return value, nil
}

func (d *decoder) value(n *Node, p unsafe.Pointer) faults {
	switch n.Kind {
	case String:
		token, fault := d.token('"')
		if fault == nil {
			*(*string)(p) = token.String()
		}
		return fault
	case Int, Float:
		return d.number(n, p)
	case JSON:
		value, fault := d.raw()
		*(*[]byte)(p) = value
		return fault
	case List:
		return d.list(n, p)
	}
	return d.object(n, p)
}

// unwrap returns the object or list inside a JSON string, which is how tools that turn our Parquet
// into JSON write the columns of JSON text. Other values are returned as they are.
func unwrap(value jsontext.Value) jsontext.Value {
	if value.Kind() != '"' {
		return value
	}
	text, err := jsontext.AppendUnquote(nil, value)
	inner := jsontext.Value(text)
	if err != nil || (inner.Kind() != '{' && inner.Kind() != '[') || TooDeep(inner) || inner.Compact() != nil {
		return value
	}
	return inner
}

func (d *decoder) number(n *Node, p unsafe.Pointer) faults {
	token, fault := d.token('0')
	if fault != nil {
		return fault
	}
	text := token.String()
	if whole, err := strconv.Atoi(text); err == nil && n.Kind == Int {
		*(*int)(p) = whole
		return nil
	}
	number, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil:
		return faultf("is %s, which is too large", text)
	case n.Kind == Float:
		*(*float64)(p) = number
	case number != math.Trunc(number) || math.Abs(number) > 1<<53:
		return faultf("is %s, but must be a whole number of 64 bits", text)
	default: // pandas writes 3.0 for 3 in a column that has gaps
		*(*int)(p) = int(number)
	}
	return nil
}

// These limits stop a few megabytes of "{}," from growing into gigabytes of structs.
const maxObjects, maxItems = 100_000, 2_000_000

func (d *decoder) list(n *Node, p unsafe.Pointer) (all faults) {
	if _, fault := d.token('['); fault != nil {
		return fault
	}
	if (*sliceHeader)(p).data == nil {
		n.MakeList(p, 0)
	}
	for i := 0; d.in.PeekKind() != ']'; i++ {
		if d.items++; i == maxObjects && n.Elem.Kind == Struct {
			return append(all, d.stop(Limit, "is longer than the limit of %d objects", maxObjects)...)
		} else if d.items > maxItems {
			return append(all, d.stop(Limit, "the record's lists together are longer than the limit of %d items", maxItems)...)
		}
		if fault := d.value(n.Elem, n.grow(p)); fault != nil {
			if all = all.add(index(i), fault); d.stopped {
				return all
			}
		}
	}
	_, fault := d.token(']')
	return append(all, fault...)
}

func (d *decoder) object(n *Node, p unsafe.Pointer) (all faults) {
	if _, fault := d.token('{'); fault != nil {
		return fault
	}
	own := n.byName[extraField]
	if own != nil {
		outer := d.extra
		d.extra = &extra{depth: d.in.StackDepth()}
		defer func() { d.extra = outer }()
	}
	var seen uint64
	for d.in.PeekKind() != '}' {
		token, fault := d.token('"')
		if fault != nil {
			return append(all, fault...)
		}
		key := token.String()
		if all = all.add(key, d.member(n, p, key, &seen)); d.stopped {
			return all
		}
	}
	if _, fault := d.token('}'); fault != nil {
		return append(all, fault...)
	}
	for i, f := range n.Fields {
		if f.Optional || seen&(1<<i) != 0 {
			continue
		}
		// A required key that is misspelt is one fault, not two.
		if at := slices.IndexFunc(all, func(other Fault) bool { return other.Kind == MisspeltKey && n.nearest(other.Path) == f.Name }); at >= 0 {
			all[at] = Fault{Path: f.Name, Message: fmt.Sprintf("is missing: %q stands in its place; did you mean %q?", all[at].Path, f.Name)}
		} else {
			all = all.add(f.Name, faultf("is missing"))
		}
	}
	if own != nil && (d.extra.given || len(d.extra.members) > 0) {
		object := slices.Concat([]byte("{"), d.extra.members, []byte("}"))
		if !jsontext.Value(object).IsValid() {
			return all.add(extraField, faultf("holds a key that also stands beside it"))
		}
		*(*[]byte)(own.Make(p)) = object
	}
	return all
}

func (d *decoder) member(n *Node, p unsafe.Pointer, key string, seen *uint64) faults {
	f := n.byName[key]
	if f != nil && f.Optional && d.in.PeekKind() == 'n' {
		_, fault := d.token('n')
		return fault
	}
	if f == nil || key == extraField {
		return d.unknown(n, key)
	}
	bit := uint64(1) << slices.Index(n.Fields, f)
	if *seen&bit != 0 {
		_, fault := d.raw()
		return append(faultf("is given twice, as %s and as %s", f.Name, f.alias), fault...)
	}
	*seen |= bit
	value := f.Make(p)
	if fault := d.value(f, value); fault != nil {
		return fault
	}
	if f.Absent(p) { // only a field whose zero breaks a rule may use zero for absent: name that rule
		return f.check(value)
	}
	if f.Kind == JSON && key == f.Name {
		*(*[]byte)(value) = unwrap(*(*[]byte)(value))
	}
	return nil
}

// unknown keeps a member that has no field. The members of a given "extra" object join the others.
func (d *decoder) unknown(n *Node, key string) faults {
	kept := key
	if d.extra != nil && d.in.StackDepth() > d.extra.depth {
		steps := strings.Split(string(d.in.StackPointer()), "/")
		kept = "/" + strings.Join(steps[d.extra.depth:], "/")
	}
	value, fault := d.raw()
	if fault != nil {
		return fault
	}
	if d.extra == nil {
		return faultf("is not a known key")
	}
	if object := unwrap(value); n.byName[key] != nil && object.Kind() == '{' {
		d.extra.given = true
		d.extra.add(object[1 : len(object)-1])
		return nil
	}
	name, _ := jsontext.AppendQuote(nil, kept) // it came from valid JSON
	d.extra.add(slices.Concat(name, []byte(":"), value))
	if meant := n.nearest(key); meant != "" && meant != key {
		return faults{{Kind: MisspeltKey, Message: fmt.Sprintf("is not a known key; did you mean %q? It is kept in extra", meant)}}
	}
	return faults{{Kind: UnknownKey, Message: "is not a known key, and is kept in extra"}}
}
