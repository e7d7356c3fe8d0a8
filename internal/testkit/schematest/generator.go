package schematest

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Generator draws valid records. It knows only the keywords that the record schema uses.
type Generator struct {
	definitions Object // the schema's $defs
	root        Object
	random      *rand.Rand
	density     float64 // the chance that an optional field is present
}

// NewGenerator returns a Generator whose records depend on the seed alone.
func NewGenerator(t testing.TB, seed uint64) *Generator {
	t.Helper()
	root := Load(t, "record")
	return &Generator{
		definitions: root["$defs"].(Object),
		root:        root,
		random:      rand.New(rand.NewPCG(seed, 0)),
	}
}

// Record returns the next record. Some have only the required fields, and some have nearly every field.
func (g *Generator) Record() Object {
	g.density = pick(g, 0, 0.1, 0.5, 0.9)
	record := g.value(g.root).(Object)
	if knowledge, ok := record["knowledge"].(Object); ok {
		g.varyKnowledge(knowledge)
	}
	return record
}

// varyKnowledge often gives knowledge one of the two types that have rules of their own. The schema states those
// with "if" and "then", which value does not follow.
func (g *Generator) varyKnowledge(knowledge Object) {
	switch pick(g, "text", "kg", "unchanged") {
	case "text":
		knowledge["type"] = "text"
		knowledge["value"] = g.text()
	case "kg":
		knowledge["type"] = "kg"
		knowledge["value"] = g.value(g.definitions["graph"].(Object))
	}
}

func pick[T any](g *Generator, choices ...T) T {
	return choices[g.random.IntN(len(choices))]
}

// text returns one of a few strings that tend to be mishandled.
func (g *Generator) text() string {
	return pick(g, "", "a", "Zoë", " <b>&\"\\\t\n", "\u00a0\u2028🙂", "null", "0")
}

// value returns a value that is valid for a part of the schema.
func (g *Generator) value(schema Object) any {
	if ref, ok := schema["$ref"].(string); ok {
		name := strings.TrimPrefix(ref, "#/$defs/")
		return g.value(g.definitions[name].(Object))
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
		return g.integer(schema)
	case "number":
		return pick(g, 0, 1, -10, 0.25, 1e-9)
	case "boolean":
		return pick(g, true, false)
	default:
		if schema["minLength"] != nil {
			return "x" + g.text()
		}
		return g.text()
	}
}

// integer returns a float64, which is what encoding/json gives for any number.
func (g *Generator) integer(schema Object) float64 {
	minimum, bounded := schema["minimum"].(float64)
	if !bounded {
		minimum = -1
	}
	return minimum + pick[float64](g, 0, 0, 1, 1<<40)
}

func (g *Generator) list(schema Object) []any {
	itemSchema, typed := schema["items"].(Object)
	if !typed {
		return pick(g, []any{}, []any{nil, 1.5, Object{"role": g.text()}})
	}

	minimum, _ := schema["minItems"].(float64)
	unique := schema["uniqueItems"] != nil
	list := []any{}
	for range int(minimum) + g.random.IntN(3) {
		item := g.value(itemSchema)
		if unique && slices.Contains(list, item) {
			continue
		}
		list = append(list, item)
	}
	return list
}

func (g *Generator) object(schema Object) Object {
	properties, typed := schema["properties"].(Object)
	if !typed {
		return pick(g, Object{}, Object{"free": g.text(), "Nested": Object{"none": nil, "list": []any{}}})
	}

	required, _ := schema["required"].([]any)
	dependents, _ := schema["dependentRequired"].(Object)
	object := Object{}
	for _, key := range slices.Sorted(maps.Keys(properties)) { // a map's own order would ignore the seed
		optional := !slices.Contains(required, any(key))
		if optional && g.random.Float64() >= g.density {
			continue
		}
		object[key] = g.value(properties[key].(Object))

		needed, _ := dependents[key].([]any)
		for _, other := range needed {
			name := other.(string)
			object[name] = g.value(properties[name].(Object))
		}
	}
	return object
}
