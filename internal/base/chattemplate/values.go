package chattemplate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/ardanlabs/jinja"

	"github.com/babizoo/babizoo/internal/base/pyjinja"
)

// convert sets the job's messages and tools.
func (j *job) convert() error {
	j.tools = jinja.None()
	if j.chat.Tools != nil {
		tools, err := pyjinja.FromJSON(j.chat.Tools, j.escape)
		if err != nil {
			return fmt.Errorf("the tools: %w", err)
		}
		j.tools = tools
	}

	j.messages = make([]jinja.Value, len(j.chat.Messages))
	for i := range j.messages {
		message, err := j.convertMessage(&j.chat.Messages[i])
		if err != nil {
			return fmt.Errorf("message %d: %w", i, err)
		}
		j.messages[i] = message
	}
	return nil
}

func (j *job) convertMessage(m *Message) (jinja.Value, error) {
	message := jinja.NewDict()
	j.setText(message, "role", m.Role)
	if m.Content != nil {
		message.AsDict().Set("content", jinja.NewString(j.escape(*m.Content)))
	}
	j.setText(message, "name", m.Name)
	j.setText(message, "tool_call_id", m.ToolCallID)
	if len(m.Calls) > 0 {
		calls := make([]jinja.Value, len(m.Calls))
		for i, call := range m.Calls {
			calls[i] = j.convertCall(call)
		}
		message.AsDict().Set("tool_calls", jinja.NewList(calls))
	}
	if m.Extra == nil {
		return message, nil
	}

	spelt := j.speltTokens
	extra, err := pyjinja.FromJSON(m.Extra, j.escape)
	if err != nil || !extra.IsDict() {
		return message, fmt.Errorf("extra is no JSON object: %.40s", m.Extra)
	}
	for _, key := range extra.AsDict().Keys {
		if message.AsDict().Has(key) {
			j.speltTokens = spelt // its text was counted in the field
		} else {
			message.AsDict().Set(key, extra.AsDict().Data[key])
		}
	}
	return message, nil
}

func (j *job) convertCall(c Call) jinja.Value {
	function := jinja.NewDict()
	function.AsDict().Set("name", jinja.NewString(j.escape(c.Function.Name)))
	function.AsDict().Set("arguments", j.convertArguments(c.Function.Arguments))

	call := jinja.NewDict()
	j.setText(call, "id", c.ID)
	j.setText(call, "type", c.Type)
	call.AsDict().Set("function", function)
	return call
}

// convertArguments leaves a text that is not JSON as it is.
func (j *job) convertArguments(text string) jinja.Value {
	if j.parsesArguments {
		if arguments, err := pyjinja.FromJSON([]byte(text), j.escape); err == nil {
			return arguments
		}
	}
	return jinja.NewString(j.escape(text))
}

// setText gives a dict a key, unless the text is empty.
func (j *job) setText(dict jinja.Value, key, text string) {
	if text != "" {
		dict.AsDict().Set(key, jinja.NewString(j.escape(text)))
	}
}

// textOf returns the string that a dict has under a key, or "".
func textOf(dict jinja.Value, key string) string {
	if value := dict.AsDict().Data[key]; value.IsString() {
		return value.AsString()
	}
	return ""
}

// with returns a copy of a dict that has another value under a key.
func with(dict jinja.Value, key string, value jinja.Value) jinja.Value {
	changed := jinja.NewDict()
	changed.AsDict().Keys = slices.Clip(dict.AsDict().Keys)
	maps.Copy(changed.AsDict().Data, dict.AsDict().Data)
	changed.AsDict().Set(key, value)
	return changed
}

func withContent(message jinja.Value, content string) jinja.Value {
	return with(message, "content", jinja.NewString(content))
}

// withNameSuffix returns a copy of a message in which the name of the first call goes on with a suffix.
func withNameSuffix(message jinja.Value, suffix string) jinja.Value {
	calls := slices.Clone(message.AsDict().Data["tool_calls"].AsList().Items)
	function := calls[0].AsDict().Data["function"]
	calls[0] = with(calls[0], "function", with(function, "name", jinja.NewString(textOf(function, "name")+suffix)))
	return with(message, "tool_calls", jinja.NewList(calls))
}
