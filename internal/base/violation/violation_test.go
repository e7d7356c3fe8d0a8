package violation_test

import (
	"encoding/json"
	"errors"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/babizoo/babizoo/internal/base/violation"
)

const schemaText = `{
	"type": "object",
	"properties": {
		"sizes": {"items": {"minimum": 1}},
		"a/b": {"type": "string"},
		"any": {"anyOf": [{"type": "string"}, {"type": "array"}]},
		"one": {"oneOf": [{"type": "string"}, {"type": "array"}]}
	}
}`

func TestList(t *testing.T) {
	schema := jsonschema.MustCompileString("schema.json", schemaText)
	tests := []struct {
		name     string
		document string
		want     []string // the keyword and the path of each violation
	}{
		{"the document itself", `7`, []string{"type at "}},
		{"two items", `{"sizes": [0, 1, -1]}`, []string{"minimum at sizes[0]", "minimum at sizes[2]"}},
		{"a key with a slash", `{"a/b": 1}`, []string{"type at a/b"}},
		{"anyOf is one violation", `{"any": 1}`, []string{"anyOf at any"}},
		{"oneOf is one violation", `{"one": 1}`, []string{"oneOf at one"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var value any
			if err := json.Unmarshal([]byte(test.document), &value); err != nil {
				t.Fatal(err)
			}
			invalid, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(value))
			if !ok {
				t.Fatal("the document is valid")
			}

			var got []string
			for _, v := range violation.List(invalid) {
				got = append(got, v.Keyword+" at "+v.Path.String())
			}
			slices.Sort(got)
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("the violations (-want +got):\n%s", diff)
			}
		})
	}
}

func TestWithSharesNoMemory(t *testing.T) {
	parent := append(make(violation.Path, 0, 4), "dialog", "0")
	roles := parent.With("roles")
	parent.With("utterance")
	const want = "dialog[0].roles"
	if got := roles.String(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
