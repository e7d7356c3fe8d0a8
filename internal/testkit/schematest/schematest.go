// Package schematest lets tests check JSON against our schemas with an independent validator. It also generates
// random records from the record schema itself, so that they do not depend on the Go types that they test.
package schematest

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/babizoo/babizoo/internal/base/jsonio"
	"github.com/babizoo/babizoo/schemas"
)

// Object is a JSON object: a schema or a value.
type Object = map[string]any

func schemaText(t testing.TB, name string) []byte {
	t.Helper()
	text, err := schemas.Get(name)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// Compile returns a validator for the named schema.
func Compile(t testing.TB, name string) *jsonschema.Schema {
	t.Helper()
	schema, err := jsonschema.CompileString(name+".json", string(schemaText(t, name)))
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

// Load returns the named schema as plain values: the maps, slices, strings and floats that encoding/json gives.
func Load(t testing.TB, name string) Object {
	t.Helper()
	return Parse(t, schemaText(t, name)).(Object)
}

// Parse returns the plain values of a JSON text.
func Parse(t testing.TB, text []byte) any {
	t.Helper()
	var value any
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return value
}

// Marshal returns the JSON text of a value, on one line and without a newline.
func Marshal(t testing.TB, value any) []byte {
	t.Helper()
	var text bytes.Buffer
	if err := jsonio.NewEncoder(&text).Encode(value); err != nil {
		t.Fatal(err)
	}
	return bytes.TrimSpace(text.Bytes())
}

// Plain returns the plain JSON values of a Go value.
func Plain(t testing.TB, value any) any {
	t.Helper()
	return Parse(t, Marshal(t, value))
}
