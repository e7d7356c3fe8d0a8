package dialogzoo

import (
	"bytes"
	"encoding/json"
	"errors"

	"github.com/go-json-experiment/json/jsontext"
)

// member is a key of a JSON object, and its value as it was written. A list of members keeps their order.
type member struct {
	key   string
	value json.RawMessage
}

// splitObject returns the members of a JSON object. Their values point into the text. With an error, it returns the
// members that came before the fault.
func splitObject(text []byte) ([]member, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text))
	if _, err := decoder.ReadToken(); err != nil {
		return nil, err
	}

	var members []member
	for decoder.PeekKind() != '}' {
		token, err := decoder.ReadToken()
		if err != nil {
			return members, err
		}
		key := token.String()

		value, err := decoder.ReadValue()
		if err != nil {
			return members, err
		}
		// The decoder's value is valid only until its next read, so the same bytes are taken from the text.
		end := int(decoder.InputOffset())
		members = append(members, member{key: key, value: text[end-len(value) : end]})
	}

	rest := bytes.TrimSpace(text[decoder.InputOffset():])
	if len(rest) > len("}") {
		return members, errors.New("more text follows the object")
	}
	return members, nil
}

// joinObject is the inverse of splitObject.
func joinObject(members []member) []byte {
	text := []byte{'{'}
	for i, m := range members {
		if i > 0 {
			text = append(text, ',')
		}
		text = appendQuoted(text, m.key)
		text = append(text, ':')
		text = append(text, m.value...)
	}
	return append(text, '}')
}

// appendQuoted appends a JSON string. Its text must have come from valid JSON, which is why this cannot fail.
func appendQuoted(to []byte, text string) []byte {
	to, _ = jsontext.AppendQuote(to, text)
	return to
}

// valueOf returns the value of a key, or nil if no member has that key.
func valueOf(members []member, key string) json.RawMessage {
	for _, m := range members {
		if m.key == key {
			return m.value
		}
	}
	return nil
}

// stringOf returns the value of a key if that is a string, and otherwise "".
func stringOf(members []member, key string) string {
	value := valueOf(members, key)
	if value == nil {
		return ""
	}

	var text string
	if err := json.Unmarshal(value, &text); err != nil {
		return ""
	}
	return text
}
