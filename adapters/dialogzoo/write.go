package dialogzoo

import (
	"bytes"
	"encoding/json"
	"io"
	"iter"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/babizoo/babizoo/internal/base/jsonio"
	"github.com/babizoo/babizoo/unified"
)

// WriteSource undoes the import. It removes what was added, and returns each key of an extra to its place.
func (adapter) WriteSource(out io.Writer, records iter.Seq[*unified.Record]) error {
	var buffer bytes.Buffer
	encoder := jsonio.NewEncoder(&buffer)
	listIsOpen := false
	for record := range records {
		object, err := originalObject(*record)
		if err != nil {
			return err
		}

		if listIsOpen {
			buffer.WriteString(",")
		} else if record.Source.Format == formatList {
			buffer.WriteString("[")
			listIsOpen = true
		}
		if err := encoder.Encode(object); err != nil {
			return err
		}
		if _, err := buffer.WriteTo(out); err != nil {
			return err
		}
	}

	if !listIsOpen {
		return nil
	}
	_, err := io.WriteString(out, "]\n")
	return err
}

// originalObject returns the JSON object from which a record was imported.
func originalObject(record unified.Record) (map[string]any, error) {
	setIdentity(&record, identity{})
	record.Source = nil
	if hasInferredTasks(record) {
		record = withoutTasks(record)
	}

	text, err := json.Marshal(record)
	if err != nil {
		return nil, err
	}
	var object map[string]any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&object); err != nil {
		return nil, err
	}

	for _, turn := range object["dialog"].([]any) {
		restoreExtra(turn.(map[string]any))
	}
	restoreExtra(object)
	return object, nil
}

// hasInferredTasks reports whether the record's tasks are just those that an import would give it.
func hasInferredTasks(record unified.Record) bool {
	inferred := withoutTasks(record)
	inferTasks(&inferred, "")
	return reflect.DeepEqual(inferred, record)
}

// withoutTasks returns a copy of the record in which neither it nor its turns have tasks.
func withoutTasks(record unified.Record) unified.Record {
	record.Tasks = nil
	record.Dialog = slices.Clone(record.Dialog)
	for i := range record.Dialog {
		record.Dialog[i].Tasks = nil
	}
	return record
}

// restoreExtra moves the keys of an object's extra back to where they came from. A key whose place is taken stays.
func restoreExtra(object map[string]any) {
	extra, _ := object["extra"].(map[string]any)
	if len(extra) == 0 {
		return
	}
	for key, value := range extra {
		if insert(object, key, value) {
			delete(extra, key)
		}
	}

	// If the original had a key "extra" of its own, that is the one whose place was taken.
	original, hadExtra := extra["extra"]
	switch {
	case len(extra) == 0:
		delete(object, "extra")
	case len(extra) == 1 && hadExtra:
		object["extra"] = original
	}
}

// insert adds a value to an object, and reports whether its place was free. A key that starts with a slash is a JSON
// Pointer to a place further down.
func insert(object map[string]any, key string, value any) bool {
	steps := []string{key}
	if strings.HasPrefix(key, "/") {
		steps = slices.Collect(jsontext.Pointer(key).Tokens())
	}
	name := steps[len(steps)-1]

	parent, isObject := descend(object, steps[:len(steps)-1]).(map[string]any)
	if !isObject {
		return false
	}
	if _, taken := parent[name]; taken {
		return false
	}
	parent[name] = value
	return true
}

// descend follows keys and indices down from a JSON value. It returns nil if they lead nowhere.
func descend(value any, steps []string) any {
	for _, step := range steps {
		switch parent := value.(type) {
		case map[string]any:
			value = parent[step]
		case []any:
			i, err := strconv.Atoi(step)
			if err != nil || i < 0 || i >= len(parent) {
				return nil
			}
			value = parent[i]
		default:
			return nil
		}
	}
	return value
}
