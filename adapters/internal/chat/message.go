package chat

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/rawjson"
	"github.com/babizoo/babizoo/unified"
)

// callerName is ShareGPT's speaker for a message that is a tool call, and OpenAI's earlier key for a call.
const callerName = "function_call"

// isCaller reports whether a speaker's name says that the message's content is a tool call.
func isCaller(name string) bool {
	name = strings.ToLower(strings.TrimSpace(name))
	return name == callerName || name == "tool_call"
}

// roleOf returns our role for a speaker's name in either form, or "".
func roleOf(name string) string {
	if isCaller(name) {
		return unified.System
	}
	switch strings.ToLower(strings.TrimSpace(name)) {
	case "user", "human":
		return unified.User
	case "assistant", "gpt", "chatgpt", "bing", "bard", "model", "bot", "ai":
		return unified.System
	case "system", "developer":
		return unified.Instruction
	case "tool", "observation", "function", "function_response", "tool_response", "ipython":
		return unified.Tool
	}
	return ""
}

// speakerOf returns the form's usual name for one of our roles.
func (f form) speakerOf(role string) string {
	choose := func(ofOpenAI, ofShareGPT string) string {
		if f == shareGPT {
			return ofShareGPT
		}
		return ofOpenAI
	}
	switch role {
	case unified.System:
		return choose("assistant", "gpt")
	case unified.Instruction:
		return "system"
	case unified.Tool:
		return choose("tool", "observation")
	}
	return choose("user", "human")
}

// messageKeys are the keys of a message's speaker and content: in the source, and in the turn's extra.
type messageKeys struct {
	speaker, content         string
	keptSpeaker, keptContent string
}

func (f form) messageKeys() messageKeys {
	if f == shareGPT {
		return messageKeys{speaker: "from", content: "value", keptSpeaker: fromMark, keptContent: valueMark}
	}
	return messageKeys{speaker: "role", content: "content", keptSpeaker: "role", keptContent: "content"}
}

// message is a message that is being read.
type message struct {
	path    string
	speaker string
	role    string
	// written is the content as the source has it, or nil.
	written json.RawMessage
	content content
	calls   toolCalls
	// rest has the keys that no field has taken so far.
	rest adapterkit.Object
}

// readMessage adds the turn of one item in a list of messages.
func (c *conversation) readMessage(f form, item json.RawMessage, path string) error {
	m, err := parseMessage(f, item, path)
	if err != nil {
		return err
	}
	isMasked, err := m.hasZeroWeight()
	if err != nil {
		return err
	}

	turn := c.builder.Add(m.role, m.utterance(), 0)
	turn.Query = m.calls.list
	turn.Extra = m.extra(f)
	if m.content.hasOtherParts {
		c.warn("not-text", path, "some parts are not text: the record keeps them, but seq and chat leave them out")
	}
	if m.role == unified.System && !isMasked {
		c.markReply(turn, path)
	}
	return nil
}

func parseMessage(f form, item json.RawMessage, path string) (*message, error) {
	rest, isObject := adapterkit.Members(item)
	if !isObject {
		return nil, fieldError(path, "a message must be an object, and this is %.40s", item)
	}
	if err := checkNoMarks(rest, path); err != nil {
		return nil, err
	}

	keys := f.messageKeys()
	m := &message{path: path, rest: rest}
	if err := m.readSpeaker(keys.speaker); err != nil {
		return nil, err
	}
	m.written = m.rest.Take(keys.content)
	if f == shareGPT && (has(m.rest, "role") || has(m.rest, "content")) {
		return nil, fieldError(path, `the message mixes "from" and "value" with "role" or "content"`)
	}

	var isContent bool
	m.content, isContent = readContent(m.written)
	if err := m.readCalls(); err != nil {
		return nil, err
	}
	switch {
	case isContent:
	case !isBlank(m.written):
		return nil, fieldError(path+"."+keys.content, "must be a string or a list of parts, and is %.40s", m.written)
	case m.calls.list == nil:
		return nil, fieldError(path, "the message has neither %q nor tool calls", keys.content)
	}
	return m, nil
}

func (m *message) readSpeaker(key string) error {
	var isText bool
	m.speaker, isText = m.rest.TakeString(key)
	if !isText {
		return fieldError(m.path, "the message has no %q that says who speaks", key)
	}
	m.role = roleOf(m.speaker)
	if m.role == "" {
		return fieldError(m.path+"."+key, "there is no role %.40q; there are system, user (or human), "+
			"assistant (or gpt, function_call) and tool (or observation)", m.speaker)
	}
	return nil
}

func (m *message) hasZeroWeight() (bool, error) {
	if !has(m.rest, "weight") {
		return false, nil
	}
	written := m.rest.Get("weight")
	weight, err := strconv.ParseFloat(string(written), 64)
	if err != nil {
		return false, fieldError(m.path+".weight", "must be a number, and is %.40s", written)
	}
	return weight == 0, nil
}

// utterance returns the text of the message, followed by a line for each tool call.
func (m *message) utterance() string {
	if m.calls.list == nil {
		return m.content.text
	}
	if m.content.text == "" {
		return m.calls.text
	}
	return m.content.text + "\n" + m.calls.text
}

// extra returns the keys that the turn's fields do not give back.
func (m *message) extra(f form) json.RawMessage {
	keys := f.messageKeys()
	if m.speaker != f.speakerOf(m.role) {
		m.rest.Add(keys.keptSpeaker, rawjson.Quote(m.speaker))
	}
	isUtterance := m.calls.list == nil && m.written[0] == '"'
	if m.written != nil && !isUtterance {
		m.rest.Add(keys.keptContent, m.written)
	}
	return m.rest.Extra()
}

// content is what a message says.
type content struct {
	// text has a line break between two parts.
	text          string
	hasOtherParts bool
}

// readContent reads a string or a list of parts, and reports whether the value is either.
func readContent(value json.RawMessage) (content, bool) {
	if text, isText := rawjson.Unquote(value); isText {
		return content{text: text}, true
	}
	parts, isList := rawjson.Items(value)

	var c content
	var texts []string
	for _, part := range parts {
		text, isText := rawjson.Unquote(part)
		if members, isObject := adapterkit.Members(part); isObject {
			text, isText = members.GetString("text")
		}
		if isText {
			texts = append(texts, text)
		} else {
			c.hasOtherParts = true
		}
	}
	c.text = strings.Join(texts, "\n")
	return c, isList
}
