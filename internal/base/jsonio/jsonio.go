// Package jsonio holds what the readers and writers of JSON have in common: the encoder's settings, and the
// splitting of JSONL into lines.
package jsonio

import (
	"encoding/json"
	"io"
)

// NewEncoder returns an encoder that does not escape <, > and &, so that text such as <SILENCE> stays readable.
func NewEncoder(out io.Writer) *json.Encoder {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder
}
