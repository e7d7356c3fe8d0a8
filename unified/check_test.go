package unified_test

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/babizoo/babizoo/internal/testkit/schematest"
	"github.com/babizoo/babizoo/unified"
)

type object = schematest.Object

// mutate calls try once for each small change to value, with the changed value.
func mutate(path string, value any, try func(path string, changed any)) {
	for _, other := range []any{"", "other", -1.0, 0.0, 0.5, true, []any{}, object{}} {
		try(fmt.Sprintf("%s=%#v", path, other), other)
	}
	switch value := value.(type) {
	case object:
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
			mutate(path+"."+key, value[key], func(path string, member any) { try(path, with(key, member)) })
		}
	case []any:
		if len(value) > 0 {
			try(path+"[twice]", []any{value[0], value[0]})
			try(path+"[null]", []any{nil})
			mutate(path+"[]", value[0], func(path string, item any) { try(path, []any{item}) })
		}
	}
}

const unknownKey = "unknown"

// rules lists the places in a schema at which a value can fail.
func rules(at string, schema any) (places []string) {
	switch schema := schema.(type) {
	case []any:
		for i, item := range schema {
			places = append(places, rules(fmt.Sprint(at, "/", i), item)...)
		}
	case object:
		for key, value := range schema {
			switch key {
			case "properties", "$defs":
				for name, inner := range value.(object) {
					places = append(places, rules(at+"/"+key+"/"+name, inner)...)
				}
			case "items", "allOf", "then":
				places = append(places, rules(at+"/"+key, value)...)
			case "dependentRequired":
				for name := range value.(object) {
					places = append(places, at+"/"+key+"/"+name+"/0")
				}
			case "$schema", "$id", "$ref", "title", "description", "if":
			default:
				places = append(places, at+"/"+key)
			}
		}
	}
	return places
}

func noteBroken(err *jsonschema.ValidationError, broken map[string]bool) {
	_, place, _ := strings.Cut(err.AbsoluteKeywordLocation, "#")
	broken[place] = true
	for _, cause := range err.Causes {
		noteBroken(cause, broken)
	}
}

func TestCheckAgreesWithTheLibrary(t *testing.T) {
	schema := schematest.Compile(t, "record")
	broken := map[string]bool{}
	compare := func(change string, value any) {
		want := schema.Validate(value)
		if invalid, ok := errors.AsType[*jsonschema.ValidationError](want); ok {
			noteBroken(invalid, broken)
		}
		var r unified.Record
		got := r.UnmarshalJSON(schematest.Marshal(t, value))
		if checked, written := r.Check(), schema.Validate(schematest.Plain(t, &r)); (checked == nil) != (written == nil) {
			t.Fatalf("%s: Check says %v; on the record's JSON the library says %v", change, checked, written)
		}
		// Reading moves what has no field into extra, which mends the record.
		mended := strings.HasSuffix(change, "+"+unknownKey) || strings.Contains(change, ".extra=")
		if (got == nil) != (want == nil || mended) {
			t.Fatalf("%s: we say %v, the library says %v", change, got, want)
		}
	}

	generator := schematest.NewGenerator(t, 1)
	tried := map[string]bool{}
	for range 120 {
		record := generator.Record()
		if err := schema.Validate(record); err != nil {
			t.Fatalf("the generator made an invalid record: %v", err)
		}
		compare("unchanged", record)
		knowledge, _ := record["knowledge"].(object)
		mutate("", record, func(change string, changed any) {
			key := change
			if strings.HasPrefix(change, ".knowledge") { // its rules depend on its type
				key = fmt.Sprint(change, knowledge["type"])
			}
			if !tried[key] {
				tried[key] = true
				compare(change, changed)
			}
		})
	}
	turns := slices.Repeat([]any{object{"roles": []any{"A"}, "utterance": ""}}, 100_001)
	compare("too many turns", object{"turn": "multi", "domain": []any{}, "locale": "en", "dialog": turns})

	for _, rule := range rules("", schematest.Load(t, "record")) {
		// Only a null breaks this one, and a null reads as absent.
		if !broken[rule] && rule != "/properties/knowledge/properties/value/type" {
			t.Errorf("no case broke the rule at %s", rule)
		}
	}
}

func minimal() *unified.Record {
	return &unified.Record{
		Turn: "single", Domain: []string{}, Locale: "en",
		Dialog: []unified.Turn{{Roles: []string{unified.User}, Utterance: "hi"}},
	}
}

func TestCheckCatchesWhatOnlyGoCanHold(t *testing.T) {
	for want, damage := range map[string]func(*unified.Record){
		"domain: is missing":                 func(r *unified.Record) { r.Domain = nil },
		"dialog[0].utterance: is not UTF-8":  func(r *unified.Record) { r.Dialog[0].Utterance = "Zo\xeb" },
		"dialog[0].reward: is NaN":           func(r *unified.Record) { r.Dialog[0].Reward = new(math.NaN()) },
		"dialog[0].query: is not valid JSON": func(r *unified.Record) { r.Dialog[0].Query = []byte("{") },
		"extra: must not be null":            func(r *unified.Record) { r.Extra = []byte("null") },
		"the limit is 100000":                func(r *unified.Record) { r.Dialog = make([]unified.Turn, 100_001) },
		"knowledge: must hold exactly one": func(r *unified.Record) {
			r.Knowledge = &unified.Knowledge{Type: "wiki", Text: new(""), JSON: []byte("{}")}
		},
	} {
		r := minimal()
		damage(r)
		if err := r.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
