package show

import (
	"bytes"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/base/jsonio"
)

const (
	// maxFieldRunes is how much of a field is shown.
	maxFieldRunes = 160
	// maxSharedLineBytes is the length up to which several fields share a line.
	maxSharedLineBytes = 100
)

// writeFields lists the fields of a record or a turn as key=value, with a margin before each line. It takes them
// from the value's JSON, so that a new field is shown without a change here.
func writeFields(out *strings.Builder, margin string, value any) {
	var encoded bytes.Buffer
	if err := jsonio.NewEncoder(&encoded).Encode(value); err != nil {
		out.WriteString(margin + err.Error() + "\n")
		return
	}

	var lines []string
	for _, field := range readFields(&encoded) {
		field = human.Truncate(field, maxFieldRunes)
		last := len(lines) - 1
		if last >= 0 && len(lines[last])+len(" ")+len(field) <= maxSharedLineBytes {
			lines[last] += " " + field
		} else {
			lines = append(lines, margin+field)
		}
	}
	for _, line := range lines {
		out.WriteString(line + "\n")
	}
}

// readFields returns the members of a JSON object as key=value, in their order.
//
// The only value that can fail to be read is raw JSON from the data, for example if it repeats a key. That is no
// reason not to show the record, so the list then ends with that member's key.
func readFields(object io.Reader) []string {
	decoder := jsontext.NewDecoder(object)
	if _, err := decoder.ReadToken(); err != nil { // the opening brace
		return nil
	}

	var fields []string
	for decoder.PeekKind() == '"' {
		token, err := decoder.ReadToken()
		if err != nil {
			break
		}
		key := token.String()
		value, err := decoder.ReadValue()
		if err != nil {
			return append(fields, key+"=")
		}
		if !isShownAsDialog(key) {
			fields = append(fields, key+"="+string(value))
		}
	}
	return fields
}

// isShownAsDialog reports whether a field has its own place in the output. These three are in the JSON even when
// they are empty, so clearing them would not leave them out.
func isShownAsDialog(key string) bool {
	return key == "dialog" || key == "roles" || key == "utterance"
}
