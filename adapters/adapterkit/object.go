package adapterkit

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/babizoo/babizoo/adapters/internal/rawjson"
	"github.com/babizoo/babizoo/internal/base/shape"
	"github.com/babizoo/babizoo/unified"
)

// Object is a JSON object whose members keep their order. Take out those that have a field in the record, and make
// the rest its extra:
//
//	question, ok := object.TakeString("question")
//	record.Extra = object.Extra()
type Object []Member

// Member is a key of a JSON object, and its value as it was written.
type Member struct {
	Key   string
	Value json.RawMessage
}

// ParseObject returns the members of the JSON object that starts at the given line of a file. Their values point into
// the text, and must not be changed. The error is a finding, and comes with the members before the fault.
func ParseObject(text string, line int) (Object, error) {
	raw := unsafe.Slice(unsafe.StringData(text), len(text)) // it is only read
	if jsontext.Value(raw).Kind() != jsontext.KindBeginObject {
		return nil, unified.Errorf(line, "json",
			"%.40q is not a JSON object: if it is a title or header above the data, remove it", text)
	}
	if shape.TooDeep(raw) {
		return nil, unified.Errorf(line, "limit", "JSON nests deeper than the limit of %d", shape.MaxDepth)
	}

	object, _, err := splitObject(raw)
	if err != nil {
		return object, unified.Errorf(line, "json", "%s", shape.SyntaxMessage(err))
	}
	return object, nil
}

// Members returns the members of a value, and reports whether it is a JSON object. They point into the value.
func Members(value json.RawMessage) (Object, bool) {
	if jsontext.Value(value).Kind() != jsontext.KindBeginObject {
		return nil, false
	}
	object, _, err := splitObject(value)
	if err != nil {
		return nil, false
	}
	return object, true
}

// splitObject is ParseObject with the decoder's own error. If that is in a value, broken is its member, with all the
// text from the value's start on.
func splitObject(text []byte) (object Object, broken *Member, err error) {
	decoder := rawjson.AcquireDecoder(text)
	defer decoder.Release()
	if _, err := decoder.ReadToken(); err != nil {
		return nil, nil, err
	}

	const usualMembers = 4
	object = make(Object, 0, usualMembers)
	for decoder.PeekKind() != jsontext.KindEndObject {
		token, err := decoder.ReadToken()
		if err != nil {
			return object, nil, err
		}
		key := token.String()
		afterKey := decoder.InputOffset()

		value, err := decoder.NextValue()
		if err != nil {
			return object, &Member{Key: key, Value: bytes.TrimLeft(text[afterKey:], ": \t\r\n")}, err
		}
		object = append(object, Member{Key: key, Value: value})
	}

	if _, err := decoder.ReadToken(); err != nil {
		return object, nil, err
	}
	if len(bytes.TrimSpace(text[decoder.InputOffset():])) > 0 {
		return object, nil, errors.New("more text follows the object")
	}
	return object, nil, nil
}

// Get returns the value of a key, or nil if no member has that key.
func (o Object) Get(key string) json.RawMessage {
	for _, member := range o {
		if member.Key == key {
			return member.Value
		}
	}
	return nil
}

// GetString returns the value of a key, and reports whether there is one that is a string.
func (o Object) GetString(key string) (string, bool) {
	return rawjson.Unquote(o.Get(key))
}

// Take removes a key, and returns its value, or nil if no member has that key.
func (o *Object) Take(key string) json.RawMessage {
	value := o.Get(key)
	*o = slices.DeleteFunc(*o, func(member Member) bool { return member.Key == key })
	return value
}

// TakeString is GetString, and removes the key if its value is a string.
func (o *Object) TakeString(key string) (string, bool) {
	text, ok := o.GetString(key)
	if ok {
		o.Take(key)
	}
	return text, ok
}

// Add appends a member. A key that is taken gets underscores until it is free.
func (o *Object) Add(key string, value json.RawMessage) {
	for o.Get(key) != nil {
		key += "_"
	}
	*o = append(*o, Member{Key: key, Value: value})
}

// JSON returns the object's text, with each value as it was written.
func (o Object) JSON() json.RawMessage {
	text := []byte{'{'}
	for i, member := range o {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(text, rawjson.Quote(member.Key)...)
		text = append(text, ':')
		text = append(text, member.Value...)
	}
	return append(text, '}')
}

// Extra returns the object as the Extra of a record or a turn, or nil if it has no members. It has no white space
// and no needless escapes, so a record does not depend on how its file was laid out.
func (o Object) Extra() json.RawMessage {
	if len(o) == 0 {
		return nil
	}
	return rawjson.Compact(o.JSON())
}
