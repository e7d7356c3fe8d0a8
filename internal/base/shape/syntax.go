package shape

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxDepth is how deep JSON input may nest.
const MaxDepth = 64

// TooDeep reports whether JSON text nests deeper than MaxDepth. The text need not be valid.
func TooDeep(text []byte) bool {
	// Counting is much faster than the scan below, and is enough for most records.
	openers := bytes.Count(text, []byte("{")) + bytes.Count(text, []byte("["))
	if openers <= MaxDepth {
		return false
	}

	depth := 0
	inString := false
	for i := 0; i < len(text) && depth <= MaxDepth; i++ {
		switch c := text[i]; {
		case c == '\\':
			i++ // the next byte is escaped
		case c == '"':
			inString = !inString
		case inString:
			// A bracket is only text here.
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
	return depth > MaxDepth
}

// SyntaxMessage turns an error of package jsontext into a message for the user.
func SyntaxMessage(err error) string {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return "the JSON ends too early: the record is cut off"
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Sprintf("invalid JSON at byte %d of the record: %v", syntax.ByteOffset+1, syntax.Err)
	}
	return fmt.Sprintf("invalid JSON: %v", err)
}

// kindName returns what a message calls a kind of JSON value.
func kindName(kind jsontext.Kind) string {
	switch kind {
	case jsontext.KindString:
		return "a string"
	case jsontext.KindNumber:
		return "a number"
	case jsontext.KindBeginObject:
		return "an object"
	case jsontext.KindBeginArray:
		return "a list"
	default:
		return kind.String()
	}
}

// unwrap returns the object or list that a JSON string holds, such as {"a":1} for "{\"a\": 1}". Tools that turn our
// Parquet into JSON write the columns of JSON text that way. Any other value is returned as it is.
func unwrap(value jsontext.Value) jsontext.Value {
	if value.Kind() != jsontext.KindString {
		return value
	}
	text, err := jsontext.AppendUnquote(nil, value)
	if err != nil {
		return value
	}

	inner := jsontext.Value(text)
	isContainer := inner.Kind() == jsontext.KindBeginObject || inner.Kind() == jsontext.KindBeginArray
	if !isContainer || TooDeep(inner) {
		return value
	}
	if err := inner.Compact(); err != nil {
		return value
	}
	return inner
}
