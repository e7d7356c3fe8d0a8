// Package jsonio holds the settings that all our JSON is read and written with.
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
