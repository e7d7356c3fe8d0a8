package unified_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/babizoo/babizoo/internal/testkit/schematest"
	"github.com/babizoo/babizoo/unified"
)

// The rules of a record are written twice: in the tags of the Go types, and in the JSON Schema. These tests keep the
// two in step.

type object = schematest.Object

// Valid records are changed in every small way, and our verdict on each must be that of a JSON Schema validator.
func TestCheckAgreesWithAValidator(t *testing.T) {
	c := comparer{t: t, validator: schematest.Compile(t, "record"), broken: map[string]bool{}}
	generator := schematest.NewGenerator(t, 1)
	tried := map[string]bool{}
	for range 120 {
		record := generator.Record()
		if err := c.validator.Validate(record); err != nil {
			t.Fatalf("the generator made an invalid record: %v", err)
		}
		c.compare("unchanged", record)

		knowledge, _ := record["knowledge"].(object)
		mutate("", record, func(change string, changed any) {
			key := change
			if strings.HasPrefix(change, ".knowledge") { // its rules depend on its type
				key = fmt.Sprint(change, knowledge["type"])
			}
			if !tried[key] {
				tried[key] = true
				c.compare(change, changed)
			}
		})
	}
	turns := slices.Repeat([]any{object{"roles": []any{"A"}, "utterance": ""}}, 100_001)
	c.compare("too many turns", object{"turn": "multi", "domain": []any{}, "locale": "en", "dialog": turns})

	// Only a null breaks this rule, and a null reads as absent.
	const unreachable = "/properties/knowledge/properties/value/type"
	for _, rule := range rulesOf("", schematest.Load(t, "record")) {
		if !c.broken[rule] && rule != unreachable {
			t.Errorf("no case broke the rule at %s", rule)
		}
	}
}

// comparer compares our verdicts with a validator's.
type comparer struct {
	t         *testing.T
	validator *jsonschema.Schema
	broken    map[string]bool // the JSON Pointers of the schema's rules that some value has broken
}

func (c comparer) compare(change string, value any) {
	c.t.Helper()
	inputErr := c.validator.Validate(value)
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](inputErr); ok {
		c.noteBroken(invalid)
	}

	// Reading moves what has no field into extra, which makes the record valid.
	movedToExtra := strings.HasSuffix(change, "+"+unknownKey) || strings.Contains(change, ".extra=")
	wantValid := inputErr == nil || movedToExtra
	var record unified.Record
	readErr := record.UnmarshalJSON(schematest.Marshal(c.t, value))
	if (readErr == nil) != wantValid {
		c.t.Fatalf("%s: UnmarshalJSON says %v, and the validator says %v", change, readErr, inputErr)
	}

	checkErr := record.Check()
	outputErr := c.validator.Validate(schematest.Plain(c.t, &record))
	if (checkErr == nil) != (outputErr == nil) {
		c.t.Fatalf("%s: Check says %v, and on the record's JSON the validator says %v", change, checkErr, outputErr)
	}
}

func (c comparer) noteBroken(err *jsonschema.ValidationError) {
	_, pointer, _ := strings.Cut(err.AbsoluteKeywordLocation, "#")
	c.broken[pointer] = true
	for _, cause := range err.Causes {
		c.noteBroken(cause)
	}
}

const unknownKey = "unknown"

// tryFunc gets a changed value, and a description of the change such as .dialog[].roles="".
type tryFunc func(change string, changed any)

// mutate calls try once for each small change to the value at path. It leaves the value itself alone.
func mutate(path string, value any, try tryFunc) {
	for _, other := range []any{"", "other", -1.0, 0.0, 0.5, true, []any{}, object{}} {
		try(fmt.Sprintf("%s=%#v", path, other), other)
	}
	switch value := value.(type) {
	case object:
		mutateObject(path, value, try)
	case []any:
		mutateList(path, value, try)
	}
}

func mutateObject(path string, value object, try tryFunc) {
	with := func(key string, member any) object {
		changed := maps.Clone(value)
		changed[key] = member
		return changed
	}

	try(path+"+"+unknownKey, with(unknownKey, 1.0))
	for _, key := range slices.Sorted(maps.Keys(value)) {
		without := maps.Clone(value)
		delete(without, key)
		try(path+"-"+key, without)

		mutate(path+"."+key, value[key], func(change string, member any) {
			try(change, with(key, member))
		})
	}
}

func mutateList(path string, list []any, try tryFunc) {
	if len(list) == 0 {
		return
	}
	try(path+"[twice]", []any{list[0], list[0]})
	try(path+"[null]", []any{nil})
	mutate(path+"[]", list[0], func(change string, item any) {
		try(change, []any{item})
	})
}

// rulesOf returns the JSON Pointers of the keywords at which a value can fail. It takes a schema or a list of them.
func rulesOf(pointer string, schema any) []string {
	var rules []string
	switch schema := schema.(type) {
	case []any:
		for i, item := range schema {
			rules = append(rules, rulesOf(fmt.Sprint(pointer, "/", i), item)...)
		}
	case object:
		for keyword, value := range schema {
			rules = append(rules, rulesOfKeyword(pointer+"/"+keyword, keyword, value)...)
		}
	}
	return rules
}

func rulesOfKeyword(pointer, keyword string, value any) []string {
	var rules []string
	switch keyword {
	case "$schema", "$id", "$ref", "title", "description", "if":
		// No value fails at these.
	case "items", "allOf", "then":
		rules = rulesOf(pointer, value)
	case "properties", "$defs":
		for name, schema := range value.(object) {
			rules = append(rules, rulesOf(pointer+"/"+name, schema)...)
		}
	case "dependentRequired":
		for name := range value.(object) {
			rules = append(rules, pointer+"/"+name+"/0")
		}
	default:
		rules = []string{pointer}
	}
	return rules
}

func TestTheTasksAreThoseOfTheSchema(t *testing.T) {
	properties := schematest.Load(t, "example")["properties"].(object)
	want := properties["task"].(object)["enum"]
	if diff := cmp.Diff(want, schematest.Plain(t, unified.Tasks())); diff != "" {
		t.Errorf("tasks (-schema +Go):\n%s", diff)
	}
}
