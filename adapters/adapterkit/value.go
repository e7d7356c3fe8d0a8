package adapterkit

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/babizoo/babizoo/adapters/internal/rawjson"
	"github.com/babizoo/babizoo/unified"
)

// Value is a JSON value that is being read into a record. It spares an adapter two chores.
//
// It keeps the first fault, such as a missing key or a value of the wrong type, with its line and its path. A method
// that fails returns a zero value, so an adapter reads on and checks Err once, at the end.
//
// It also knows which of its parts have been read. Extra returns all others, so that nothing is lost:
//
//	question := item.Get("question").Text()
//	record.Extra = item.Extra()
//	return item.Err()
//
// A Value is not safe for concurrent use.
type Value struct {
	// raw is nil for a member that does not exist.
	raw      json.RawMessage
	key      string
	index    int
	line     int
	parent   *Value
	children []Value
	state    valueState
	// err is set only on a value that is the root of a document, or has been detached.
	err error
}

type valueState uint8

const (
	unread   valueState = iota
	entered             // a list or an object, some of whose parts may have been read
	taken               // nothing of it belongs in an extra
	detached            // taken, and it keeps its own faults
)

// Exists reports whether the value is there, and is not null.
func (v *Value) Exists() bool {
	return v.raw != nil && v.kind() != jsontext.KindNull
}

// Key returns the key that the value has in its object.
func (v *Value) Key() string { return v.key }

// Line returns the line of the file on which the value starts.
func (v *Value) Line() int { return v.line }

// Raw returns the value as it is written, or nil if it is missing. This does not count as reading it.
func (v *Value) Raw() json.RawMessage { return v.raw }

// Get returns a member of an object. It is no fault that there is none, until that member is read.
func (v *Value) Get(key string) *Value {
	if v.Exists() && v.is(jsontext.KindBeginObject, "an object") {
		for i := range v.children {
			if v.children[i].key == key {
				return &v.children[i]
			}
		}
	}
	return &Value{key: key, index: -1, line: v.line, parent: v}
}

// At is Get for an item of a list.
func (v *Value) At(index int) *Value {
	if v.Exists() && v.is(jsontext.KindBeginArray, "a list") && index < len(v.children) {
		return &v.children[index]
	}
	return &Value{index: index, line: v.line, parent: v}
}

// Text reads a string.
func (v *Value) Text() string {
	if !v.is(jsontext.KindString, "a string") {
		return ""
	}
	v.mark(taken)
	text, _ := rawjson.Unquote(v.raw) // the decoder has checked it
	return text
}

// Int reads a whole number. It may be written as 3.0, as tools that go by columns do.
func (v *Value) Int() int {
	const largest = 1 << 53 // up to here, a float64 holds every whole number

	if !v.is(jsontext.KindNumber, "a whole number") {
		return 0
	}
	number, err := strconv.ParseFloat(string(v.raw), 64)
	if err != nil || number > largest || number < -largest || number != float64(int(number)) {
		v.Failf("fields", "is %.40s, but must be a whole number", v.raw)
		return 0
	}
	v.mark(taken)
	return int(number)
}

// JSON reads a value of any type, and returns it in the form of Compact.
func (v *Value) JSON() json.RawMessage {
	if !v.is(v.kind(), "") {
		return nil
	}
	v.mark(taken)
	return rawjson.Compact(v.raw)
}

// Items returns the items of a list.
func (v *Value) Items() []*Value { return v.parts(jsontext.KindBeginArray, "a list") }

// Members returns the members of an object, in their order.
func (v *Value) Members() []*Value { return v.parts(jsontext.KindBeginObject, "an object") }

// Texts reads a list of strings. The result is never nil.
func (v *Value) Texts() []string {
	texts := []string{}
	for _, item := range v.Items() {
		texts = append(texts, item.Text())
	}
	return texts
}

// Detach returns the items of a list that each become a record, or several. Each then has an Err and an Extra of its
// own, and adds nothing to those of the values around it.
func (v *Value) Detach() []*Value {
	items := v.Items()
	for _, item := range items {
		item.state = detached
	}
	return items
}

// Keep has all of the value stay in the extra, though it has been read. Use it where the record's fields hold only a
// part of what the value says.
func (v *Value) Keep() *Value {
	v.state = unread
	return v
}

// Rest returns the parts that have not been read. A member of the value itself has its own key. A part from deeper
// inside, or an item, has its JSON Pointer, such as "/answers/0/note".
func (v *Value) Rest() Object {
	return v.appendRest(nil, "")
}

// Extra returns the Rest as the Extra of a record or a turn. From then on the value counts as read, so that the rest
// of a turn is not in that of its dialog too.
func (v *Value) Extra() json.RawMessage {
	rest := v.Rest()
	v.mark(taken)
	return rest.Extra()
}

// Err returns the first fault of the whole document, or of the detached item that the value is part of. It is a
// *unified.Finding, or nil.
func (v *Value) Err() error { return v.root().err }

// Failf notes a fault of the value, unless there is an earlier one. The finding gets the value's line and path.
func (v *Value) Failf(rule, format string, args ...any) {
	root := v.root()
	if root.err != nil {
		return
	}
	finding := unified.Errorf(v.line, rule, format, args...)
	finding.Path = v.path()
	root.err = finding
}

func (v *Value) kind() jsontext.Kind { return jsontext.Value(v.raw).Kind() }

// is reports whether the value is of a kind, and notes a fault if it is not.
func (v *Value) is(kind jsontext.Kind, name string) bool {
	switch {
	case v.raw == nil && v.parent != nil && !v.parent.Exists():
		v.parent.is(jsontext.KindBeginObject, "a list or an object")
	case v.raw == nil:
		v.Failf("fields", "is missing")
	case v.kind() != kind:
		v.Failf("fields", "is %.40s, but must be %s", rawjson.Compact(v.raw), name)
	default:
		return true
	}
	return false
}

func (v *Value) parts(kind jsontext.Kind, name string) []*Value {
	if !v.is(kind, name) {
		return nil
	}
	v.mark(entered)
	parts := make([]*Value, len(v.children))
	for i := range v.children {
		parts[i] = &v.children[i]
	}
	return parts
}

// mark raises the value's state, and notes that the values around it have been entered.
func (v *Value) mark(state valueState) {
	v.state = max(v.state, state)
	for outer := v.parent; outer != nil && outer.state == unread; outer = outer.parent {
		outer.state = entered
	}
}

func (v *Value) root() *Value {
	for v.parent != nil && v.state != detached {
		v = v.parent
	}
	return v
}

// path returns a text such as "turns[2].speaker".
func (v *Value) path() string {
	switch {
	case v.parent == nil:
		return ""
	case v.index >= 0:
		return fmt.Sprintf("%s[%d]", v.parent.path(), v.index)
	case v.parent.parent == nil:
		return v.key
	}
	return v.parent.path() + "." + v.key
}

func (v *Value) appendRest(rest Object, pointer jsontext.Pointer) Object {
	for i := range v.children {
		child := &v.children[i]
		if child.state > entered {
			continue
		}
		step := child.key
		if child.index >= 0 {
			step = strconv.Itoa(child.index)
		}

		switch {
		case child.state == entered:
			rest = child.appendRest(rest, pointer.AppendToken(step))
		case pointer == "" && child.index < 0:
			rest = append(rest, Member{Key: step, Value: child.raw})
		default:
			rest = append(rest, Member{Key: string(pointer.AppendToken(step)), Value: child.raw})
		}
	}
	return rest
}
