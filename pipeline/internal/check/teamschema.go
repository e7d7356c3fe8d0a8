package check

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"runtime"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/violation"
	"github.com/babizoo/babizoo/internal/data/input"
	"github.com/babizoo/babizoo/unified"
)

// maxSchemaMiB limits each file of a schema.
const maxSchemaMiB = 16

// teamSchema is a JSON Schema of the user's own, which records must fit too. It is safe for concurrent use.
type teamSchema struct{ compiled *jsonschema.Schema }

// loadTeamSchema compiles the schema in a file. It may refer to other files, and to nothing on a network.
func loadTeamSchema(ctx context.Context, file, encodingName string) (*teamSchema, error) {
	fallback, err := input.Encoding(encodingName)
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.LoadURL = func(reference string) (io.ReadCloser, error) {
		name, err := localName(reference)
		if err != nil {
			return nil, err
		}
		text, err := input.ReadSettings(ctx, name, maxSchemaMiB, fallback)
		if err != nil {
			return nil, err
		}
		return io.NopCloser(strings.NewReader(text)), checkSyntax(name, text)
	}

	compiled, err := compiler.Compile(file)
	if failed, ok := errors.AsType[*jsonschema.SchemaError](err); ok {
		err = failed.Err // the wrapper only repeats the file's name, as a URL
	}
	if err != nil {
		return nil, fault.Usagef("--schema %s: %v", file, err)
	}
	return &teamSchema{compiled: compiled}, nil
}

// checkSyntax names the line at which a file stops being JSON, which the schema compiler does not.
func checkSyntax(name, text string) error {
	err := json.Unmarshal([]byte(text), new(json.RawMessage))
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return err
	}
	beforeFault := text[:max(syntax.Offset-1, 0)]
	line := strings.Count(beforeFault, "\n") + 1
	return fmt.Errorf("%s:%d: invalid JSON: %w", name, line, syntax)
}

// localName returns the name of the file that a file: URL stands for. It refuses every other URL.
func localName(reference string) (string, error) {
	parsed, err := url.Parse(reference)
	if err != nil || parsed.Scheme != "file" || parsed.Host != "" {
		return "", fmt.Errorf("%s is not a local file, and nothing is fetched", reference)
	}
	if runtime.GOOS == "windows" { // the URL of C:/a is file:///C:/a
		return strings.TrimPrefix(parsed.Path, "/"), nil
	}
	return parsed.Path, nil
}

// check returns a finding for each rule of the schema that the JSON text breaks.
func (s *teamSchema) check(text []byte) []unified.Finding {
	err := s.validate(text)
	if err == nil {
		return nil
	}
	invalid, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return []unified.Finding{teamFinding("", err.Error())}
	}

	var findings []unified.Finding
	for _, v := range violation.List(invalid) {
		findings = append(findings, teamFinding(v.Path.String(), v.Message))
	}
	slices.SortFunc(findings, func(a, b unified.Finding) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Message, b.Message))
	})
	return findings
}

func (s *teamSchema) validate(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return err
	}
	return s.compiled.Validate(value)
}

func teamFinding(path, message string) unified.Finding {
	return unified.Finding{Path: path, Severity: unified.Error, Rule: "team-schema", Message: message}
}
