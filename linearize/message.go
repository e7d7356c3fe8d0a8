package linearize

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// ConversationMessage is a message in OpenAI's shape. In JSON, the keys of Extra stand beside the others.
type ConversationMessage struct {
	// Role is "system", "user", "assistant" or "tool". An imported chat may also have "developer" and "function".
	Role string `json:"role"`
	// Content is nil in a message that only calls tools. Of a list of parts it has the text.
	Content    *string    `json:"content,omitzero" shape:"plain"`
	Name       string     `json:"name,omitzero"`
	ToolCalls  []ToolCall `json:"tool_calls,omitzero"`
	ToolCallID string     `json:"tool_call_id,omitzero" shape:"plain"`
	Weight     *float64   `json:"weight,omitzero"`
	// Extra is a JSON object of all keys that the fields above do not hold exactly, such as a "content" that is a
	// list of parts. In JSON, such a key takes the place of its field.
	Extra json.RawMessage `json:"extra,omitzero" shape:"opens={"`
}

// ToolCall is an assistant's call of a tool.
type ToolCall struct {
	ID       string       `json:"id,omitzero" shape:"plain"`
	Type     string       `json:"type,omitzero"`
	Function ToolFunction `json:"function"`
}

// ToolFunction is what a ToolCall calls.
type ToolFunction struct {
	Name string `json:"name"`
	// Arguments is JSON text.
	Arguments string `json:"arguments" shape:"plain"`
}

// Text returns the content, followed by a line for each call with its name and arguments. It is what a token budget
// counts.
func (m ConversationMessage) Text() string {
	text := orEmpty(m.Content)
	for _, call := range m.ToolCalls {
		if text != "" {
			text += "\n"
		}
		text += call.Function.Name + " " + call.Function.Arguments
	}
	return text
}

// IsLearned reports whether a trainer takes loss on the message: it is the assistant's, and its weight is not 0.
func (m ConversationMessage) IsLearned() bool {
	return m.Role == roleAssistant && (m.Weight == nil || *m.Weight != 0)
}

func (m ConversationMessage) isSystem() bool { return m.Role == roleSystem || m.Role == "developer" }

// prepend puts a paragraph before the content. A content that is a list of parts gets one more.
func (m *ConversationMessage) prepend(text string) {
	m.Content = new(joinParagraphs(text, orEmpty(m.Content)))

	var extra members
	if jsonv2.Unmarshal(m.Extra, &extra) != nil || extra["content"] == nil {
		return
	}
	var parts []json.RawMessage
	if jsonv2.Unmarshal(extra["content"], &parts) == nil && len(parts) > 0 {
		quoted, _ := jsontext.AppendQuote(nil, text) // the text is valid UTF-8
		rest := bytes.TrimPrefix(bytes.TrimSpace(extra["content"]), []byte("["))
		extra["content"] = fmt.Appendf(nil, `[{"type":"text","text":%s},%s`, quoted, rest)
	} else {
		delete(extra, "content") // it was null or empty, and would hide the new one
	}

	m.Extra = nil
	if len(extra) > 0 {
		m.Extra = extra.marshal()
	}
}

// members are the keys of a JSON object, with their values.
type members map[string]json.RawMessage

// messageFields is ConversationMessage without its methods.
type messageFields ConversationMessage

// MarshalJSON writes the message as OpenAI has it.
func (m ConversationMessage) MarshalJSON() ([]byte, error) {
	fields := messageFields(m)
	fields.Extra = nil
	text, err := jsonv2.Marshal(fields)
	if err != nil || m.Extra == nil {
		return text, err
	}

	var all members
	for _, object := range [][]byte{text, m.Extra} {
		if err := jsonv2.Unmarshal(object, &all); err != nil {
			return nil, err
		}
	}
	return all.marshal(), nil
}

// UnmarshalJSON reads what MarshalJSON writes.
func (m *ConversationMessage) UnmarshalJSON(text []byte) error {
	var all members
	if err := jsonv2.Unmarshal(text, &all); err != nil {
		return err
	}
	*m = all.message()
	return nil
}

// marshal returns the object with the role first, and the other keys in the order of the alphabet.
func (all members) marshal() json.RawMessage {
	keys := slices.Sorted(maps.Keys(all))
	if i := slices.Index(keys, "role"); i > 0 {
		keys = slices.Insert(slices.Delete(keys, i, i+1), 0, "role")
	}

	text := []byte{'{'}
	for i, key := range keys {
		if i > 0 {
			text = append(text, ',')
		}
		text, _ = jsontext.AppendQuote(text, key) // it was read from JSON
		text = append(text, ':')
		text = append(text, all[key]...)
	}
	return append(text, '}')
}

// message gives each key to its field, and makes the Extra of those that do not fit. It changes the map.
func (all members) message() ConversationMessage {
	var m ConversationMessage
	take(all, "role", &m.Role)
	take(all, "name", &m.Name)
	take(all, "tool_call_id", &m.ToolCallID)
	take(all, "weight", &m.Weight)
	if !take(all, "content", &m.Content) {
		m.Content = textOfParts(all["content"])
	}
	if !take(all, "tool_calls", &m.ToolCalls) {
		m.ToolCalls = looseToolCalls(all["tool_calls"])
	}

	if len(all) > 0 {
		m.Extra = all.marshal()
	}
	return m
}

// take moves a key's value into a field, provided that the field gives the same value back. It reports whether it did.
func take[T any](all members, key string, field *T) bool {
	written := jsontext.Value(all[key])
	var value T
	if written == nil || jsonv2.Unmarshal(written, &value) != nil {
		return false
	}
	// A field that is zero is not written.
	again, err := jsonv2.Marshal(value)
	if err != nil || reflect.ValueOf(value).IsZero() || !sameValue(written, again) {
		return false
	}
	*field = value
	delete(all, key)
	return true
}

func sameValue(a, b jsontext.Value) bool {
	if bytes.Equal(a, b) {
		return true
	}
	a = a.Clone()
	b = b.Clone()
	return a.Canonicalize() == nil && b.Canonicalize() == nil && bytes.Equal(a, b)
}

// textOfParts returns the text of a list of parts, with a line break between two, or nil if the value is no list.
func textOfParts(content json.RawMessage) *string {
	var parts []any
	if jsonv2.Unmarshal(content, &parts) != nil || parts == nil {
		return nil
	}
	var texts []string
	for _, part := range parts {
		if object, isObject := part.(map[string]any); isObject {
			part = object["text"]
		}
		if text, isText := part.(string); isText {
			texts = append(texts, text)
		}
	}
	return new(strings.Join(texts, "\n"))
}

// looseToolCalls reads what it can of calls that are not quite in OpenAI's shape: they may have further keys, or be
// a string of JSON, and their arguments may be an object.
func looseToolCalls(written json.RawMessage) []ToolCall {
	var loose []struct {
		ID       string `json:"id"`
		Type     string `json:"type"`
		Function struct {
			Name      string         `json:"name"`
			Arguments jsontext.Value `json:"arguments"`
		} `json:"function"`
	}
	if jsonv2.Unmarshal([]byte(unquoted(written)), &loose) != nil {
		return nil
	}

	var calls []ToolCall
	for _, call := range loose {
		function := ToolFunction{Name: call.Function.Name, Arguments: unquoted(call.Function.Arguments)}
		calls = append(calls, ToolCall{ID: call.ID, Type: call.Type, Function: function})
	}
	return calls
}

// unquoted returns the text of a JSON string, and any other value as it is written.
func unquoted(value []byte) string {
	if text, err := jsontext.AppendUnquote(nil, value); err == nil {
		return string(text)
	}
	return string(value)
}
