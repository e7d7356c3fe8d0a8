package mixture

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"go.yaml.in/yaml/v3"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/schemas"
)

// origin is the file that a recipe came from, if any. It gives errors their lines.
type origin struct {
	file string
	root *yaml.Node
}

// keyPath leads to a value of a recipe, by keys and indices.
type keyPath []string

func at(steps ...any) (p keyPath) {
	for _, step := range steps {
		p = append(p, fmt.Sprint(step))
	}
	return p
}

func (p keyPath) String() string {
	var text strings.Builder
	for _, step := range p {
		if _, err := strconv.Atoi(step); err == nil {
			text.WriteString("[" + step + "]")
		} else {
			text.WriteString("." + step)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// line returns the line of the value, or of the nearest one around it that the file spells out.
func (o *origin) line(p keyPath) int {
	n := o.root
	if n == nil {
		return 0
	}
	line := n.Line
	for _, step := range p {
		if i, err := strconv.Atoi(step); err == nil && n.Kind == yaml.SequenceNode && i < len(n.Content) {
			n, line = n.Content[i], n.Content[i].Line
			continue
		}
		for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
			if n.Content[i].Value == step {
				n, line = n.Content[i+1], n.Content[i].Line
				break
			}
		}
	}
	return line
}

func (o *origin) atLine(line int, format string, args ...any) error {
	place := cmp.Or(o.file, "the recipe")
	if line > 0 {
		place += ":" + strconv.Itoa(line)
	}
	return fault.Usagef("%s: %s", place, fmt.Sprintf(format, args...))
}

func (o *origin) errorf(p keyPath, format string, args ...any) error {
	if len(p) == 0 {
		return o.atLine(o.line(p), format, args...)
	}
	return o.atLine(o.line(p), "%s: %s", p, fmt.Sprintf(format, args...))
}

// blame gives a usage error its place in the recipe, where a flag of the command line is a key.
func (o *origin) blame(p keyPath, err error) error {
	if !errors.Is(err, fault.ErrUsage) {
		return err
	}
	message := err.Error()
	for _, key := range []string{"select", "split"} {
		if rest, found := strings.CutPrefix(message, "--"+key+" "); found {
			p, message = append(slices.Clip(p), key), rest
		}
	}
	return o.errorf(p, "%s", message)
}

var yamlError = regexp.MustCompile(`(?s)^yaml: (?:unmarshal errors:\s*)?(?:line (\d+): )?(.*)`)

func (o *origin) syntax(err error) error {
	line, message := 0, err.Error()
	if found := yamlError.FindStringSubmatch(message); found != nil {
		line, _ = strconv.Atoi(found[1]) // some errors have none
		message = found[2]
	}
	if strings.Contains(message, "anchor") || strings.Contains(message, "alphabetic or numeric") {
		message += "; put a glob that starts with * in quotes"
	} else if strings.Contains(message, "cannot start any token") {
		message += "; indent with spaces, not tabs, and leave out any ``` around the recipe"
	}
	return o.atLine(line, "this is not valid YAML: %s", message)
}

// validate returns all that the schema finds, by line.
func (o *origin) validate(value any) error {
	text, err := schemas.Get("recipe")
	if err != nil {
		return err
	}
	schema, err := jsonschema.CompileString("recipe.json", string(text))
	if err != nil {
		return err
	}
	invalid, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(value))
	if !ok {
		return o.errorIf(schema.Validate(value))
	}
	var flaws []flaw
	for _, e := range causes(invalid) {
		flaws = append(flaws, explain(e, schema, value)...)
	}
	slices.SortFunc(flaws, func(a, b flaw) int {
		return cmp.Or(cmp.Compare(o.line(a.path), o.line(b.path)), slices.Compare(a.path, b.path), cmp.Compare(a.message, b.message))
	})
	var errs []error
	for _, f := range flaws {
		errs = append(errs, o.errorf(f.path, "%s", f.message))
	}
	return errors.Join(errs...)
}

func (o *origin) errorIf(err error) error {
	if err == nil {
		return nil
	}
	return o.errorf(nil, "%v", err)
}

type flaw struct {
	path    keyPath
	message string
}

func causes(e *jsonschema.ValidationError) (leaves []*jsonschema.ValidationError) {
	if len(e.Causes) == 0 {
		return []*jsonschema.ValidationError{e}
	}
	for _, cause := range e.Causes {
		leaves = append(leaves, causes(cause)...)
	}
	return leaves
}

// explain gives each unknown key a flaw of its own, which lists the known ones.
func explain(e *jsonschema.ValidationError, schema *jsonschema.Schema, value any) (flaws []flaw) {
	p := keyPath(strings.Split(e.InstanceLocation, "/")[1:])
	if !strings.HasSuffix(e.KeywordLocation, "/additionalProperties") {
		return []flaw{{p, e.Message}}
	}
	for _, step := range p {
		if i, err := strconv.Atoi(step); err == nil {
			value = value.([]any)[i]
		} else {
			value = value.(map[string]any)[step]
		}
	}
	if len(p) > 0 && p[0] == "sources" {
		schema = schema.Properties["sources"].Items2020
	} else if len(p) > 0 {
		schema = schema.Properties["against"].Else.Ref
	}
	known := slices.Sorted(maps.Keys(schema.Properties))
	for key := range value.(map[string]any) {
		if !slices.Contains(known, key) {
			flaws = append(flaws, flaw{append(slices.Clip(p), key), "there is no such key; there are " + strings.Join(known, ", ")})
		}
	}
	return flaws
}
