package chat

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/rawjson"
	"github.com/babizoo/babizoo/unified"
)

// This file puts tools and tool calls into OpenAI's shape, however the source has them.

// toolsType is the type of the knowledge that lists a conversation's tools.
const toolsType = "tools"

// readTools makes the list of tools the record's knowledge.
func (c *conversation) readTools(f form) error {
	key := "tools"
	if isBlank(c.rest.Get(key)) {
		key = "functions" // OpenAI's earlier name for them
	}
	written := c.rest.Get(key)
	if isBlank(written) {
		return nil
	}
	tools, isList := rawjson.Items(unwrap(written))
	if !isList {
		return fieldError(key, "must be a list, or a string of JSON that is one, and is %.40s", written)
	}

	isInShape := f == openAI && key == "tools" && written[0] == '['
	if !isInShape {
		for i, tool := range tools {
			if members, _ := adapterkit.Members(tool); has(members, "name") && !has(members, "function") {
				tools[i] = asFunction(tool)
			}
		}
	}
	if len(tools) > 0 {
		c.record.Knowledge = &unified.Knowledge{Type: toolsType, JSON: rawjson.Compact(jsonList(tools))}
	}
	if isInShape && len(tools) > 0 && c.rest.Get("functions") == nil {
		c.rest.Take(key)
	}
	return nil
}

// toolCalls are the calls of one message.
type toolCalls struct {
	// list is the value of OpenAI's "tool_calls", or nil if there are none.
	list json.RawMessage
	// text has a line for each call, such as {"name":"add","arguments":{"a":1,"b":2}}.
	text string
}

func (m *message) readCalls() error {
	if m.role != unified.System {
		return nil
	}
	switch {
	case !isBlank(m.rest.Get("tool_calls")):
		return m.readCallList()
	case !isBlank(m.rest.Get(callerName)):
		return m.readBareCalls(m.rest.Get(callerName))
	case isCaller(m.speaker):
		m.content = content{}
		return m.readBareCalls(m.written)
	}
	return nil
}

// readCallList reads "tool_calls".
func (m *message) readCallList() error {
	written := m.rest.Get("tool_calls")
	calls, isList := rawjson.Items(unwrap(written))
	if !isList {
		return fieldError(m.path+".tool_calls", "must be a list, and is %.40s", written)
	}
	hasOtherCalls := m.rest.Get(callerName) != nil || isCaller(m.speaker)
	if len(calls) > 0 && written[0] == '[' && !hasOtherCalls {
		m.rest.Take("tool_calls")
	}
	return m.setCalls(calls)
}

// readBareCalls reads an object with "name" and "arguments", or a list of them, or a string of JSON that is either.
func (m *message) readBareCalls(written json.RawMessage) error {
	value := unwrap(written)
	calls, isList := rawjson.Items(value)
	if !isList || len(calls) == 0 {
		calls = []json.RawMessage{value}
	}

	for i, call := range calls {
		function, _ := adapterkit.Members(call)
		if _, isNamed := function.GetString("name"); !isNamed {
			return fieldError(m.path, `a tool call must be JSON with "name" and "arguments", and is %.60s`, written)
		}
		// OpenAI has the arguments as a string of JSON.
		if arguments := function.Take("arguments"); arguments != nil {
			if arguments[0] != '"' {
				arguments = rawjson.Quote(string(rawjson.Compact(arguments)))
			}
			function.Add("arguments", arguments)
		}
		calls[i] = asFunction(function.JSON())
	}
	return m.setCalls(calls)
}

func (m *message) setCalls(calls []json.RawMessage) error {
	var lines []string
	for _, call := range calls {
		members, isObject := adapterkit.Members(call)
		function, _ := adapterkit.Members(members.Get("function"))
		name, _ := function.GetString("name")
		switch {
		case name != "":
			lines = append(lines, callText(function))
		case isObject && !has(members, "function"): // a call of another kind of tool
			lines = append(lines, string(rawjson.Compact(call)))
		default:
			return fieldError(m.path, "a tool call must have a function with a name, and is %.60s", call)
		}
	}
	if len(calls) > 0 {
		m.calls = toolCalls{list: rawjson.Compact(jsonList(calls)), text: strings.Join(lines, "\n")}
	}
	return nil
}

// callText returns what a model would write to call a function. That leaves out the call's id, which it cannot know.
func callText(function adapterkit.Object) string {
	said := adapterkit.Object{{Key: "name", Value: function.Get("name")}}
	if has(function, "arguments") {
		said.Add("arguments", unwrap(function.Get("arguments")))
	}
	return string(said.Extra())
}

func asFunction(function json.RawMessage) json.RawMessage {
	return adapterkit.Object{
		{Key: "type", Value: rawjson.Quote("function")},
		{Key: "function", Value: function},
	}.JSON()
}

// unwrap returns the JSON within a string, or the value itself if it is not a string of JSON.
func unwrap(value json.RawMessage) json.RawMessage {
	text, isText := rawjson.Unquote(value)
	if !isText || !json.Valid([]byte(text)) {
		return value
	}
	return json.RawMessage(strings.TrimSpace(text))
}

// isBlank reports whether a value is absent, or one of those that exports write in place of an absent one.
func isBlank(value json.RawMessage) bool {
	return slices.Contains([]string{"", "null", `""`, "[]", `"[]"`, `"null"`}, string(value))
}

func jsonList(items []json.RawMessage) json.RawMessage {
	list := []byte{'['}
	for i, item := range items {
		if i > 0 {
			list = append(list, ',')
		}
		list = append(list, item...)
	}
	return append(list, ']')
}
