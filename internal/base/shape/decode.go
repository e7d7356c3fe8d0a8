package shape

import (
	"bytes"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"sync"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
)

// These limits stop a few megabytes of "{}," from growing into gigabytes of structs.
const (
	maxObjects = 100_000   // in one list
	maxItems   = 2_000_000 // in all lists of a row together
)

// maxExactInt is the largest whole number up to which a float64 can hold all whole numbers.
const maxExactInt = 1 << 53

// tokenizers saves allocating a tokenizer and its buffers for each row.
var tokenizers = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

// Decode reads one JSON object into row. The node must be Of[T], and the row must be zero, except that an empty list
// may have spare capacity, which is used. After a value of the wrong type Decode reads on, to report all faults.
//
// It is stricter than encoding/json wherever that would lose something: keys are case-sensitive and may not
// repeat, text must be UTF-8, and required keys must be there. A null in an optional field reads as absent.
//
// An unknown key is kept in the field "extra" of the nearest enclosing struct that has one. A key of that struct
// itself keeps its name. A deeper one is named by its JSON Pointer from there, such as "/characters/1/mood".
func Decode[T any](n *Node, text []byte, row *T) []Fault {
	if TooDeep(text) {
		return faultf(Limit, "JSON nests deeper than the limit of %d", MaxDepth)
	}

	d := decoder{in: tokenizers.Get().(*jsontext.Decoder)}
	defer tokenizers.Put(d.in)
	d.in.Reset(bytes.NewBuffer(text)) // the tokenizer reads a bytes.Buffer without copying it

	all := d.readObject(n, unsafe.Pointer(row))
	if d.stopped {
		return all
	}
	if _, err := d.in.ReadToken(); !errors.Is(err, io.EOF) {
		return append(all, faultf(Syntax, "more text follows the JSON object")...)
	}
	return all
}

// decoder is one call of Decode.
type decoder struct {
	in      *jsontext.Decoder
	extra   extraObject // that of the nearest enclosing struct that has one
	items   int         // how many items all lists have had so far
	stopped bool        // there was a fatal fault
}

// stop ends the decoding with a fatal fault.
func (d *decoder) stop(kind FaultKind, format string, args ...any) faults {
	d.stopped = true
	return faultf(kind, format, args...)
}

func (d *decoder) stopAtSyntax(err error) faults {
	return d.stop(Syntax, "%s", SyntaxMessage(err))
}

// readToken reads the next token, which must be of the given kind. A value of another kind is skipped.
func (d *decoder) readToken(want jsontext.Kind) (jsontext.Token, faults) {
	if got := d.in.PeekKind(); got != want {
		if _, err := d.in.ReadValue(); err != nil {
			return jsontext.Token{}, d.stopAtSyntax(err)
		}
		return jsontext.Token{}, brokenf("is %s, but must be %s", kindName(got), kindName(want))
	}

	token, err := d.in.ReadToken()
	if err != nil {
		return jsontext.Token{}, d.stopAtSyntax(err)
	}
	return token, nil
}

// expect is readToken for a token whose kind says all about it.
func (d *decoder) expect(want jsontext.Kind) faults {
	_, found := d.readToken(want)
	return found
}

// readRaw returns a copy of the next value, without its white space.
func (d *decoder) readRaw() (jsontext.Value, faults) {
	value, err := d.in.ReadValue()
	if err != nil {
		return nil, d.stopAtSyntax(err)
	}
	value = value.Clone()
	if err := value.Compact(); err != nil {
		return nil, d.stopAtSyntax(err)
	}
	return value, nil
}

// readValue reads the next value, which n describes, and stores it at p.
func (d *decoder) readValue(n *Node, p unsafe.Pointer) faults {
	switch n.Kind {
	case String:
		return d.readString((*string)(p))
	case Int:
		return d.readInt((*int)(p))
	case Float:
		return d.readFloat((*float64)(p))
	case JSON:
		value, found := d.readRaw()
		*(*[]byte)(p) = value
		return found
	case List:
		return d.readList(n, p)
	default:
		return d.readObject(n, p)
	}
}

func (d *decoder) readString(target *string) faults {
	token, found := d.readToken(jsontext.KindString)
	if found != nil {
		return found
	}
	*target = token.String()
	return nil
}

func (d *decoder) readInt(target *int) faults {
	token, found := d.readToken(jsontext.KindNumber)
	if found != nil {
		return found
	}
	text := token.String()
	if whole, err := strconv.Atoi(text); err == nil {
		*target = whole
		return nil
	}

	// pandas writes 3.0 for 3 in a column that has gaps.
	number, found := parseFloat(text)
	if found != nil {
		return found
	}
	if number != math.Trunc(number) || math.Abs(number) > maxExactInt {
		return brokenf("is %s, but must be a whole number of 64 bits", text)
	}
	*target = int(number)
	return nil
}

func (d *decoder) readFloat(target *float64) faults {
	token, found := d.readToken(jsontext.KindNumber)
	if found != nil {
		return found
	}
	*target, found = parseFloat(token.String())
	return found
}

// parseFloat parses a valid JSON number, which can therefore only be out of range.
func parseFloat(text string) (float64, faults) {
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return 0, brokenf("is %s, which is too large", text)
	}
	return number, nil
}

func (d *decoder) readList(n *Node, p unsafe.Pointer) faults {
	if found := d.expect(jsontext.KindBeginArray); found != nil {
		return found
	}
	if isNilList(p) {
		n.MakeList(p, 0)
	}

	var all faults
	for i := 0; d.in.PeekKind() != jsontext.KindEndArray; i++ {
		if found := d.countItem(n, i); found != nil {
			return append(all, found...)
		}
		if found := d.readValue(n.Elem, n.appendItem(p)); found != nil {
			all = all.addItem(i, found)
		}
		if d.stopped {
			return all
		}
	}
	return append(all, d.expect(jsontext.KindEndArray)...)
}

// countItem counts a list's item against the limits.
func (d *decoder) countItem(list *Node, index int) faults {
	d.items++
	if index == maxObjects && list.Elem.Kind == Struct {
		return d.stop(Limit, "is longer than the limit of %d objects", maxObjects)
	}
	if d.items > maxItems {
		return d.stop(Limit, "the record's lists together are longer than the limit of %d items", maxItems)
	}
	return nil
}

func (d *decoder) readObject(n *Node, p unsafe.Pointer) faults {
	if found := d.expect(jsontext.KindBeginObject); found != nil {
		return found
	}
	extraField := n.byKey[extraKey]
	if extraField == nil {
		return d.readMembers(n, p)
	}

	outer := d.extra
	d.extra = extraObject{depth: d.in.StackDepth()}
	all := d.readMembers(n, p)
	own := d.extra
	d.extra = outer
	if d.stopped {
		return all
	}
	return all.addField(extraKey, own.store(extraField, p))
}

// readMembers reads the rest of an object, after its opening brace, into the struct at p.
func (d *decoder) readMembers(n *Node, p unsafe.Pointer) faults {
	var all faults
	var seen uint64 // a bit for each field that has been read
	for d.in.PeekKind() != jsontext.KindEndObject {
		token, found := d.readToken(jsontext.KindString)
		if found != nil {
			return append(all, found...)
		}
		key := token.String()
		all = all.addField(key, d.readMember(n, p, key, &seen))
		if d.stopped {
			return all
		}
	}
	if found := d.expect(jsontext.KindEndObject); found != nil {
		return append(all, found...)
	}

	for i, field := range n.Fields {
		if !field.Optional && seen&(1<<i) == 0 {
			all = all.addMissing(n, field)
		}
	}
	return all
}

// readMember reads the value of a key into the struct at p, and adds the key's field to seen.
func (d *decoder) readMember(n *Node, p unsafe.Pointer, key string, seen *uint64) faults {
	field := n.byKey[key]
	switch {
	case field == nil:
		return d.readUnknown(n, key)
	case field.Optional && d.in.PeekKind() == jsontext.KindNull:
		return d.expect(jsontext.KindNull)
	case key == extraKey:
		return d.readUnknown(n, key)
	}

	// The tokenizer refuses a repeated key, but cannot know that a name and its alias are the same.
	bit := uint64(1) << slices.Index(n.Fields, field)
	if *seen&bit != 0 {
		_, found := d.readRaw()
		return append(brokenf("is given twice, as %s and as %s", field.Name, field.alias), found...)
	}
	*seen |= bit

	value := field.Make(p)
	if found := d.readValue(field, value); found != nil {
		return found
	}
	if field.Absent(p) {
		// The input gave a zero, such as "line_id": 0, which would pass for absent from here on. A field is only
		// declared that way if its zero breaks a rule, so report that rule.
		return field.check(value)
	}
	if field.Kind == JSON && key == field.Name { // an alias is no Parquet column, so its string is just a string
		text := (*[]byte)(value)
		*text = unwrap(*text)
	}
	return nil
}
