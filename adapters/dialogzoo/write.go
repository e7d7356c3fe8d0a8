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

	"github.com/babizoo/babizoo/unified"
)

// WriteSource undoes the import: what was added goes, and each key of extra returns to its place.
func (adapter) WriteSource(out io.Writer, records iter.Seq[*unified.Record]) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	opening, closing := "[", ""
	for r := range records {
		value, err := original(r)
		if err != nil {
			return err
		}
		if r.Source.Format == formatList {
			text.WriteString(opening)
			opening, closing = ",", "]\n"
		}
		if err := encoder.Encode(value); err != nil {
			return err
		}
		if _, err := text.WriteTo(out); err != nil {
			return err
		}
	}
	_, err := io.WriteString(out, closing)
	return err
}

func original(imported *unified.Record) (map[string]any, error) {
	bare := *imported
	bare.ID, bare.Dataset, bare.Subset, bare.Split, bare.Source = "", "", "", "", nil
	text, err := json.Marshal(withoutInferredTasks(bare))
	if err != nil {
		return nil, err
	}
	var record map[string]any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&record); err != nil {
		return nil, err
	}
	for _, turn := range record["dialog"].([]any) {
		restore(turn.(map[string]any))
	}
	restore(record)
	return record, nil
}

func withoutInferredTasks(r unified.Record) unified.Record {
	strip := func() unified.Record {
		bare := r
		bare.Tasks, bare.Dialog = nil, slices.Clone(r.Dialog)
		for i := range bare.Dialog {
			bare.Dialog[i].Tasks = nil
		}
		return bare
	}
	inferred := strip()
	assignTasks(&inferred, "")
	if reflect.DeepEqual(inferred, r) {
		return strip()
	}
	return r
}

// restore moves the keys of an object's extra back. One whose place is taken stays where it is.
func restore(object map[string]any) {
	extra, _ := object["extra"].(map[string]any)
	if len(extra) == 0 {
		return
	}
	for key, value := range extra {
		steps := []string{key}
		if strings.HasPrefix(key, "/") {
			steps = slices.Collect(jsontext.Pointer(key).Tokens())
		}
		parent, _ := descend(object, steps[:len(steps)-1]).(map[string]any)
		name := steps[len(steps)-1]
		if _, taken := parent[name]; parent != nil && !taken {
			parent[name] = value
			delete(extra, key)
		}
	}
	if len(extra) == 0 {
		delete(object, "extra")
	} else if own, found := extra["extra"]; found && len(extra) == 1 {
		object["extra"] = own
	}
}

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
