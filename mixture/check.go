package mixture

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/violation"
	"github.com/babizoo/babizoo/schemas"
	"github.com/babizoo/babizoo/unified"
)

// validate applies the checks of Load to a recipe that a program may have made or changed.
func (r *Recipe) validate() error {
	text, err := json.Marshal(r)
	if err != nil { // A number is NaN or infinite.
		return fault.Usagef("the recipe: %v", err)
	}
	var document any
	if err := json.Unmarshal(text, &document); err != nil {
		return err
	}

	if err := r.origin.checkSchema(document); err != nil {
		return err
	}
	return r.checkRules()
}

// checkSchema returns all the ways in which a document breaks the recipe schema, joined in the order of their lines.
func (o *origin) checkSchema(document any) error {
	schema, err := compileRecipeSchema()
	if err != nil {
		return err
	}
	err = schema.Validate(document)
	if err == nil {
		return nil
	}
	invalid, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok { // The document has a value that JSON lacks.
		return o.errorAt(nil, "%v", err)
	}

	violations := listViolations(invalid, schema, document)
	slices.SortFunc(violations, func(a, b violation.Violation) int {
		return cmp.Or(
			cmp.Compare(o.line(a.Path), o.line(b.Path)),
			slices.Compare(a.Path, b.Path),
			cmp.Compare(a.Message, b.Message),
		)
	})

	var errs []error
	for _, v := range violations {
		errs = append(errs, o.errorAt(v.Path, "%s", v.Message))
	}
	return errors.Join(errs...)
}

func compileRecipeSchema() (*jsonschema.Schema, error) {
	text, err := schemas.Get("recipe")
	if err != nil {
		return nil, err
	}
	return jsonschema.CompileString("recipe.json", string(text))
}

// listViolations flattens a validation error. The library reports all unknown keys of an object together, so each
// is given a violation of its own, which has the key's line and lists the known keys.
func listViolations(e *jsonschema.ValidationError, schema *jsonschema.Schema, document any) []violation.Violation {
	var all []violation.Violation
	for _, v := range violation.List(e) {
		if v.Keyword != "additionalProperties" {
			all = append(all, v)
			continue
		}

		known := knownKeys(schema, v.Path)
		message := "there is no such key; there are " + strings.Join(known, ", ")
		for key := range objectAt(document, v.Path) {
			if !slices.Contains(known, key) {
				all = append(all, violation.Violation{Path: v.Path.With(key), Keyword: v.Keyword, Message: message})
			}
		}
	}
	return all
}

// knownKeys returns the sorted keys of the object at a path, which is the recipe, a source or a holdout.
func knownKeys(recipe *jsonschema.Schema, path violation.Path) []string {
	var object *jsonschema.Schema
	switch {
	case len(path) == 0:
		object = recipe
	case path[0] == "sources":
		object = recipe.Properties["sources"].Items2020
	default:
		object = recipe.Properties["against"].Else.Ref
	}
	return slices.Sorted(maps.Keys(object.Properties))
}

// objectAt returns the object at a path, which must lead to one.
func objectAt(document any, path violation.Path) map[string]any {
	value := document
	for _, step := range path {
		if index, err := strconv.Atoi(step); err == nil {
			value = value.([]any)[index]
		} else {
			value = value.(map[string]any)[step]
		}
	}
	return value.(map[string]any)
}

// checkRules applies the rules that the schema does not express, to a recipe that has passed the schema.
func (r *Recipe) checkRules() error {
	if err := r.checkSources(); err != nil {
		return err
	}
	if r.Size > 0 && r.Tokens > 0 {
		return r.origin.errorAt(keyPath("tokens"), "give size or tokens, not both")
	}
	if r.isWeighted() {
		return r.checkWeights()
	}
	return nil
}

func (r *Recipe) checkSources() error {
	names := map[string]bool{}
	for i, s := range r.Sources {
		path := sourcePath(i)
		for _, task := range s.Tasks {
			if !slices.Contains(unified.Tasks(), task) {
				return r.origin.errorAt(path.With("task"),
					"there is no task family %q; there are %v", task, unified.Tasks())
			}
		}

		if !utf8.ValidString(s.name()) {
			return r.origin.errorAt(path.With("name"), "the source's name %q is not valid UTF-8", s.name())
		}
		if names[s.name()] {
			return r.origin.errorAt(path.With("name"),
				"an earlier source is called %q too; give each a name of its own", s.name())
		}
		names[s.name()] = true

		hasWeight := s.Weight != nil
		if hasWeight != r.isWeighted() {
			return r.origin.errorAt(path, "give a weight to every source, or to none")
		}
	}
	return nil
}

func (r *Recipe) checkWeights() error {
	const conflict = "the shares come from the weights; remove those, or this"
	hasPositiveWeight := slices.ContainsFunc(r.Sources, func(s Source) bool { return *s.Weight > 0 })
	switch {
	case !hasPositiveWeight:
		return r.origin.errorAt(sourcePath(0).With("weight"), "all weights are 0")
	case r.Temperature != 0:
		return r.origin.errorAt(keyPath("temperature"), conflict)
	case r.Cap != 0:
		return r.origin.errorAt(keyPath("cap"), conflict)
	}
	return nil
}
