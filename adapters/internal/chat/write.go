package chat

import (
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"

	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/rawjson"
	"github.com/babizoo/babizoo/unified"
)

// WriteSource writes a line for each record, and puts them in a list if they came from one.
func (adapter) WriteSource(out io.Writer, records iter.Seq[*unified.Record]) error {
	var file punctuation
	for record := range records {
		object, err := originalObject(record)
		if err != nil {
			return fmt.Errorf("%s: %w", record.ID, err)
		}

		before := file.between
		if isFirst := file == (punctuation{}); isFirst {
			file = punctuationOf(record.Source.Format)
			before = file.start
		}
		if _, err := fmt.Fprintf(out, "%s%s", before, object.JSON()); err != nil {
			return err
		}
	}
	_, err := io.WriteString(out, file.end)
	return err
}

// punctuation is what a file has around its records.
type punctuation struct {
	start, between, end string
}

func punctuationOf(format string) punctuation {
	if strings.HasSuffix(format, listSuffix) {
		return punctuation{start: "[\n", between: ",\n", end: "\n]\n"}
	}
	return punctuation{between: "\n", end: "\n"}
}

// originalObject returns the object that a record was read from.
func originalObject(record *unified.Record) (adapterkit.Object, error) {
	rest, _ := adapterkit.Members(record.Extra)
	f := formOfFormat(record.Source.Format)
	if marked, isMarked := rest.TakeString(formMark); isMarked {
		f = form(marked)
	}
	turns := record.Dialog
	if systemPrompt(rest) != "" {
		turns = turns[1:]
	}

	var object adapterkit.Object
	var err error
	if f == alpaca || f == completion {
		object, err = exchangeMembers(f, turns, rest)
	} else {
		object, err = listMembers(f, turns, &rest)
	}

	keepsTools := rest.Get("tools") != nil || rest.Get("functions") != nil
	if record.Knowledge != nil && record.Knowledge.Type == toolsType && !keepsTools {
		object.Add("tools", record.Knowledge.JSON)
	}
	return append(object, rest...), err
}

// exchangeMembers returns the keys of the last request and its reply. Earlier ones are among the rest, as "history".
func exchangeMembers(f form, turns []unified.Turn, rest adapterkit.Object) (adapterkit.Object, error) {
	if len(turns) < 2 {
		return nil, fmt.Errorf("the form %s needs a request and a reply", f)
	}
	request := turns[len(turns)-2].Utterance
	reply := rawjson.Quote(turns[len(turns)-1].Utterance)
	if f == completion {
		prompt := rawjson.Quote(request)
		return adapterkit.Object{{Key: "prompt", Value: prompt}, {Key: "completion", Value: reply}}, nil
	}

	if input, _ := rest.GetString("input"); input != "" {
		request = strings.TrimSuffix(strings.TrimSuffix(request, input), inputSeparator)
	}
	return adapterkit.Object{{Key: "instruction", Value: rawjson.Quote(request)}, {Key: "output", Value: reply}}, nil
}

// listMembers returns the keys that hold the messages. It takes their marks out of the rest.
func listMembers(f form, turns []unified.Turn, rest *adapterkit.Object) (adapterkit.Object, error) {
	var messages []json.RawMessage
	for i := range turns {
		messages = append(messages, originalMessage(f, &turns[i]).JSON())
	}

	key, isMarked := rest.TakeString(listMark)
	if !isMarked {
		key = f.listKey()
	}
	if key != "prompt" {
		return adapterkit.Object{{Key: key, Value: jsonList(messages)}}, nil
	}

	count, err := strconv.Atoi(string(rest.Take(promptMark)))
	if err != nil || count < 0 || count > len(messages) {
		return nil, fmt.Errorf("%q in its extra is not a number of its messages", promptMark)
	}
	return adapterkit.Object{
		{Key: "prompt", Value: jsonList(messages[:count])},
		{Key: "completion", Value: jsonList(messages[count:])},
	}, nil
}

func originalMessage(f form, turn *unified.Turn) adapterkit.Object {
	keys := f.messageKeys()
	rest, _ := adapterkit.Members(turn.Extra)

	speaker, isKept := rest.TakeString(keys.keptSpeaker)
	if !isKept {
		speaker = f.speakerOf(turn.Roles[0])
	}
	object := adapterkit.Object{{Key: keys.speaker, Value: rawjson.Quote(speaker)}}

	if content := rest.Take(keys.keptContent); content != nil {
		object.Add(keys.content, content)
	} else if turn.Query == nil {
		object.Add(keys.content, rawjson.Quote(turn.Utterance))
	}

	keepsCalls := rest.Get("tool_calls") != nil || rest.Get(callerName) != nil || isCaller(speaker)
	if turn.Query != nil && !keepsCalls {
		object.Add("tool_calls", turn.Query)
	}
	return append(object, rest...)
}
