// Package teamschema applies a user's own JSON Schema to records.
package teamschema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/unified"
)

// Schema is a compiled schema. It may be used from several goroutines.
type Schema struct{ compiled *jsonschema.Schema }

// Load compiles the schema in a file. It may refer to other files, and to nothing on a network.
func Load(file string) (*Schema, error) {
	compiler := jsonschema.NewCompiler()
	compiler.LoadURL = func(reference string) (io.ReadCloser, error) {
		if parsed, err := url.Parse(reference); err != nil || parsed.Scheme != "file" || parsed.Host != "" {
			return nil, fmt.Errorf("%s is not a local file, and nothing is fetched", reference)
		}
		in, err := jsonschema.LoadURL(reference)
		if err != nil {
			return nil, err
		}
		defer in.Close()
		text, err := io.ReadAll(in)
		return io.NopCloser(bytes.NewReader(bytes.TrimPrefix(text, []byte("\ufeff")))), err
	}
	compiled, err := compiler.Compile(file)
	if err != nil {
		return nil, fault.Usagef("--schema %s: %v", file, err)
	}
	return &Schema{compiled}, nil
}

// Check returns a finding for each rule of the schema that the JSON text breaks.
func (s *Schema) Check(text []byte) (findings []unified.Finding) {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(&value)
	if err == nil {
		err = s.compiled.Validate(value)
	}
	add := func(path, message string) {
		findings = append(findings, unified.Finding{Path: path, Severity: unified.Error, Rule: "team-schema", Message: message})
	}
	var visit func(*jsonschema.ValidationError)
	visit = func(e *jsonschema.ValidationError) {
		// The failures of alternatives are not each a fault.
		if len(e.Causes) == 0 || strings.HasSuffix(e.KeywordLocation, "/anyOf") || strings.HasSuffix(e.KeywordLocation, "/oneOf") {
			add(fieldPath(e.InstanceLocation), e.Message)
			return
		}
		for _, cause := range e.Causes {
			visit(cause)
		}
	}
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		visit(invalid)
	} else if err != nil {
		add("", err.Error())
	}
	slices.SortFunc(findings, func(a, b unified.Finding) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Message, b.Message))
	})
	return findings
}

// fieldPath turns /dialog/0/roles into dialog[0].roles.
func fieldPath(pointer string) string {
	var path strings.Builder
	for step := range jsontext.Pointer(pointer).Tokens() {
		if _, err := strconv.Atoi(step); err == nil {
			path.WriteString("[" + step + "]")
		} else {
			path.WriteString("." + step)
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}
