package chat

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/rawjson"
	"github.com/babizoo/babizoo/unified"
)

// parser reads the conversations of one file.
type parser struct {
	fileForm form
	task     unified.Task
}

// conversation is a record that is being read.
type conversation struct {
	record  *unified.Record
	builder *adapterkit.Builder
	sink    adapters.Sink
	task    unified.Task
	// rest has the keys of the source that no field has taken so far.
	rest adapterkit.Object
}

func (p parser) Parse(block adapters.Block, sink adapters.Sink) error {
	line := block.Lines[0]
	object, err := adapterkit.ParseObject(line.Text, line.Number)
	if err != nil {
		return err
	}
	if kind := unreadKind(object); kind != "" {
		return unified.Errorf(0, "not-a-chat", "the record is %s, which babizoo does not read", kind)
	}
	if err := checkNoMarks(object, ""); err != nil {
		return err
	}

	record := sink.Record()
	c := conversation{record: record, builder: adapterkit.NewBuilder(record), sink: sink, task: p.task, rest: object}
	f, listKey := formOf(object)
	if err := c.read(f, listKey); err != nil {
		return err
	}
	if f != p.fileForm {
		c.rest.Add(formMark, rawjson.Quote(string(f)))
	}

	if !slices.ContainsFunc(record.Dialog, func(turn unified.Turn) bool { return turn.Tasks != nil }) {
		sink.Warn(line.Number, "no-task", "the conversation has no reply to learn from, and so gives no example")
	}
	record.Extra = c.rest.Extra()
	c.builder.Finish("und") // no form gives the language
	return nil
}

func (c *conversation) read(f form, listKey string) error {
	if err := c.readTools(f); err != nil {
		return err
	}
	if prompt := systemPrompt(c.rest); prompt != "" {
		c.builder.Add(unified.Instruction, prompt, 0)
	}

	switch f {
	case openAI, shareGPT:
		return c.readLists(f, listKey)
	case alpaca:
		return c.readAlpaca()
	case completion:
		return c.readCompletion()
	}
	return whyNoForm(c.rest)
}

// systemPrompt returns the text of a record's own key "system", or "".
func systemPrompt(record adapterkit.Object) string {
	content, _ := readContent(record.Get("system")) // if it is no content, it is just an unknown key
	return content.text
}

func whyNoForm(record adapterkit.Object) error {
	var keys []string
	for _, member := range record {
		if slices.Contains(listKeys(), member.Key) && has(record, member.Key) {
			return fieldError(member.Key, `must be a list of one or more objects with "role" and "content", `+
				`or with "from" and "value", and is %.40s`, member.Value)
		}
		if has(record, member.Key) {
			keys = append(keys, member.Key)
		}
	}
	const maxShownKeys = 12
	keys = keys[:min(len(keys), maxShownKeys)]
	return unified.Errorf(0, "not-a-chat", `the record has the keys %.30q, but a chat needs "messages", `+
		`"conversations", "instruction" and "output", or "prompt" and "completion"`, keys)
}

// readLists reads the record's list of messages, or its two lists "prompt" and "completion".
func (c *conversation) readLists(f form, key string) error {
	if key != f.listKey() {
		c.rest.Add(listMark, rawjson.Quote(key))
	}
	before := len(c.record.Dialog)
	if err := c.readMessages(f, key); err != nil || key != "prompt" {
		return err
	}

	// Trainers learn only from the completion of such a record.
	for i := range c.record.Dialog {
		c.record.Dialog[i].Tasks = nil
		c.record.Dialog[i].Answers = nil
		c.record.Dialog[i].AnswerKind = ""
	}
	c.rest.Add(promptMark, json.RawMessage(strconv.Itoa(len(c.record.Dialog)-before)))
	return c.readMessages(f, "completion")
}

// listKey returns the usual key of the form's messages.
func (f form) listKey() string {
	if f == shareGPT {
		return "conversations"
	}
	return "messages"
}

func (c *conversation) readMessages(f form, key string) error {
	items, isList := rawjson.Items(c.rest.Take(key))
	if !isList {
		return fieldError(key, `must be a list of messages, as "prompt" is`)
	}
	if len(items) > maxMessages {
		return tooManyMessages()
	}
	var errs []error
	for i, item := range items {
		errs = append(errs, c.readMessage(f, item, key+"["+strconv.Itoa(i)+"]"))
	}
	return errors.Join(errs...)
}

// inputSeparator stands between Alpaca's instruction and its input, which together are what the user says.
const inputSeparator = "\n\n"

func (c *conversation) readAlpaca() error {
	if err := c.readHistory(); err != nil {
		return err
	}
	request, requestErr := c.takeText("instruction")
	output, outputErr := c.takeText("output")
	input, isText := c.rest.GetString("input")
	if has(c.rest, "input") && !isText {
		return notText("input", c.rest.Get("input"))
	}
	if err := errors.Join(requestErr, outputErr); err != nil {
		return err
	}

	if request != "" && input != "" {
		request += inputSeparator
	}
	c.addExchange(request+input, output, "output")
	return nil
}

// readHistory reads the earlier exchanges that LLaMA-Factory adds to Alpaca's form.
func (c *conversation) readHistory() error {
	if isBlank(c.rest.Get("history")) {
		return nil
	}
	var pairs [][]string
	err := json.Unmarshal(c.rest.Get("history"), &pairs)
	if err != nil || slices.ContainsFunc(pairs, func(pair []string) bool { return len(pair) != 2 }) {
		return fieldError("history", "must be a list of pairs, each of a request and its reply")
	}
	if 2*len(pairs) > maxMessages {
		return tooManyMessages()
	}
	for i, pair := range pairs {
		c.addExchange(pair[0], pair[1], fmt.Sprintf("history[%d]", i))
	}
	return nil
}

func (c *conversation) readCompletion() error {
	prompt, promptErr := c.takeText("prompt")
	reply, replyErr := c.takeText("completion")
	if err := errors.Join(promptErr, replyErr); err != nil {
		return err
	}
	c.addExchange(prompt, reply, "completion")
	return nil
}

func (c *conversation) takeText(key string) (string, error) {
	text, isText := c.rest.TakeString(key)
	if !isText {
		return "", notText(key, c.rest.Get(key))
	}
	return text, nil
}

func (c *conversation) addExchange(request, reply, replyPath string) {
	c.builder.Add(unified.User, request, 0)
	c.markReply(c.builder.Add(unified.System, reply, 0), replyPath)
}

// markReply makes the latest turn an example, unless it has no words or replies to nothing.
func (c *conversation) markReply(turn *unified.Turn, path string) {
	hasPrompt := len(c.record.Dialog) > 1
	switch {
	case strings.TrimSpace(turn.Utterance) == "":
		c.warn("empty-utterance", path, "the reply has no text, and so is no example")
	case !hasPrompt:
	case c.task == unified.TaskDCRG || c.task == unified.TaskCC:
		c.builder.SetTasks(turn, c.task)
	default:
		c.builder.SetAnswers(turn, c.task, turn.Utterance)
	}
}

func (c *conversation) warn(rule, path, message string) {
	c.sink.Note(unified.Finding{Path: path, Severity: unified.Warning, Rule: rule, Message: message})
}

// checkNoMarks refuses an object that has one of our own keys, since that could not be written back.
func checkNoMarks(object adapterkit.Object, path string) error {
	for _, mark := range []string{formMark, listMark, promptMark, fromMark, valueMark} {
		if object.Get(mark) != nil {
			return fieldError(path, "the key %q is reserved for babizoo; rename it", mark)
		}
	}
	return nil
}

// maxMessages is the most turns that a record can have. Checking it here saves making them.
const maxMessages = 100_000

func tooManyMessages() error {
	return unified.Errorf(0, "limit", "the conversation has more messages than the limit of %d", maxMessages)
}

func notText(path string, value json.RawMessage) error {
	return fieldError(path, "must be a string, and is %.40s", value)
}

func fieldError(path, format string, args ...any) error {
	finding := unified.Errorf(0, "fields", format, args...)
	finding.Path = path
	return finding
}
