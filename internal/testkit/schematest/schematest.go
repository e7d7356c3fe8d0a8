// Package schematest gives tests the jsonschema library's verdict, and random records that are drawn
// from the record schema itself and so know nothing of the Go types.
package schematest

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/babizoo/babizoo/schemas"
)

// Object is a JSON object: a schema or a value.
type Object = map[string]any

func text(t testing.TB, name string) []byte {
	t.Helper()
	text, err := schemas.Get(name)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// Compile returns the library's form of the named schema.
func Compile(t testing.TB, name string) *jsonschema.Schema {
	t.Helper()
	schema, err := jsonschema.CompileString(name+".json", string(text(t, name)))
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

// Load returns the named schema as plain JSON values.
func Load(t testing.TB, name string) Object {
	t.Helper()
	return Parse(t, text(t, name)).(Object)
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
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		t.Fatal(err)
	}
	return bytes.TrimSpace(text.Bytes())
}

// Plain returns the plain JSON values of a Go value.
func Plain(t testing.TB, value any) any {
	t.Helper()
	return Parse(t, Marshal(t, value))
}

// Generator draws valid records.
type Generator struct {
	root    Object
	random  *rand.Rand
	density float64 // the chance that an optional field is present
}

// NewGenerator returns a Generator whose records depend on the seed alone.
func NewGenerator(t testing.TB, seed uint64) *Generator {
	t.Helper()
	return &Generator{root: Load(t, "record"), random: rand.New(rand.NewPCG(seed, 0))}
}

// Record returns a record: some are bare, some have nearly every field.
func (g *Generator) Record() Object {
	g.density = pick(g, 0, 0.1, 0.5, 0.9)
	record := g.value(g.root).(Object)
	if knowledge, ok := record["knowledge"].(Object); ok {
		switch g.random.IntN(3) {
		case 0:
			knowledge["type"], knowledge["value"] = "text", g.text()
		case 1:
			knowledge["type"], knowledge["value"] = "kg", g.value(Object{"$ref": "#/$defs/graph"})
		}
	}
	return record
}

func pick[T any](g *Generator, choices ...T) T { return choices[g.random.IntN(len(choices))] }

func (g *Generator) text() string {
	return pick(g, "", "a", "Zoë", " <b>&\"\\\t\n", "\u00a0\u2028🙂", "null", "0")
}

func (g *Generator) value(schema Object) any {
	if ref, ok := schema["$ref"].(string); ok {
		return g.value(g.root["$defs"].(Object)[strings.TrimPrefix(ref, "#/$defs/")].(Object))
	}
	if choices, ok := schema["enum"].([]any); ok {
		return pick(g, choices...)
	}
	kind := schema["type"]
	if kinds, ok := kind.([]any); ok {
		kind = pick(g, kinds...)
	}
	switch kind {
	case "object":
		return g.object(schema)
	case "array":
		return g.list(schema)
	case "integer":
		least, bounded := schema["minimum"].(float64)
		if !bounded {
			least = -1
		}
		return least + pick[float64](g, 0, 0, 1, 1<<40)
	case "number":
		return pick(g, 0, 1, -10, 0.25, 1e-9)
	case "boolean":
		return pick(g, true, false)
	}
	if schema["minLength"] != nil {
		return "x" + g.text()
	}
	return g.text()
}

func (g *Generator) list(schema Object) []any {
	items, typed := schema["items"].(Object)
	if !typed {
		return pick(g, []any{}, []any{nil, 1.5, Object{"role": g.text()}})
	}
	least, _ := schema["minItems"].(float64)
	list := []any{}
	for range int(least) + g.random.IntN(3) {
		if item := g.value(items); schema["uniqueItems"] == nil || !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func (g *Generator) object(schema Object) Object {
	properties, typed := schema["properties"].(Object)
	if !typed {
		return pick(g, Object{}, Object{"free": g.text(), "Nested": Object{"none": nil, "list": []any{}}})
	}
	required, _ := schema["required"].([]any)
	needs, _ := schema["dependentRequired"].(Object)
	object := Object{}
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		if !slices.Contains(required, any(key)) && g.random.Float64() >= g.density {
			continue
		}
		others, _ := needs[key].([]any)
		for _, name := range append([]any{key}, others...) {
			object[name.(string)] = g.value(properties[name.(string)].(Object))
		}
	}
	return object
}
