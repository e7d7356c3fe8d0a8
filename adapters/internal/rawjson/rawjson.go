// Package rawjson takes JSON values apart and makes them, without decoding them into Go's types.
package rawjson

import (
	"encoding/json"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
)

// Items returns the items of a value, and reports whether it is a JSON list. They point into the value.
func Items(value json.RawMessage) ([]json.RawMessage, bool) {
	if jsontext.Value(value).Kind() != jsontext.KindBeginArray {
		return nil, false
	}
	decoder := AcquireDecoder(value)
	defer decoder.Release()
	_, _ = decoder.ReadToken() // the bracket

	var items []json.RawMessage
	for decoder.PeekKind() != jsontext.KindEndArray {
		item, err := decoder.NextValue()
		if err != nil {
			return nil, false
		}
		items = append(items, item)
	}
	return items, true
}

// Compact returns a copy of a JSON value without white space and without needless escapes. So a record does not depend
// on how its file was laid out. A value that is not valid is copied as it is, for the record's check to find.
func Compact(value json.RawMessage) json.RawMessage {
	compact := jsontext.Value(value).Clone()
	_ = compact.Format()
	return json.RawMessage(compact)
}

// Quote returns a text as a JSON string. It puts U+FFFD in the place of bytes that are not UTF-8.
func Quote(text string) json.RawMessage {
	quoted, _ := jsontext.AppendQuote(make([]byte, 0, len(text)+len(`""`)), text)
	return quoted
}

// Unquote returns the text of a JSON string, and reports whether the value is one.
func Unquote(value json.RawMessage) (string, bool) {
	if len(value) == 0 || value[0] != '"' {
		return "", false
	}
	text, err := jsontext.AppendUnquote(make([]byte, 0, len(value)), value)
	if err != nil {
		return "", false
	}
	return unsafe.String(unsafe.SliceData(text), len(text)), true // nothing else has the bytes
}
