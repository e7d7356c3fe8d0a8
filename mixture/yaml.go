package mixture

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// parse returns a YAML text's content as the values that JSON has. It keeps the text's nodes, for their lines.
func (o *origin) parse(text []byte) (any, error) {
	if json.Valid(text) {
		text = escapeForYAML(text)
	}

	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var document yaml.Node
	err := decoder.Decode(&document)
	if errors.Is(err, io.EOF) {
		return nil, o.errorAtLine(1, "the recipe is empty")
	}
	if err != nil {
		return nil, o.syntaxError(err)
	}
	if err := o.checkNoSecondDocument(decoder); err != nil {
		return nil, err
	}

	o.root = document.Content[0]
	if err := o.restrictToJSON(o.root); err != nil {
		return nil, err
	}
	var value any
	if err := o.root.Decode(&value); err != nil {
		return nil, o.syntaxError(err)
	}
	return value, nil
}

// rawInJSONOnly matches the characters that a JSON string may hold as they are, but that YAML refuses or takes for
// the end of a line.
var rawInJSONOnly = regexp.MustCompile(`[\x7f-\x{9f}\x{2028}\x{2029}\x{fffe}\x{ffff}]`)

// escapeForYAML returns a JSON text in a form that means the same as YAML.
func escapeForYAML(text []byte) []byte {
	return rawInJSONOnly.ReplaceAllFunc(text, func(character []byte) []byte {
		return fmt.Appendf(nil, `\u%04x`, bytes.Runes(character)[0])
	})
}

// checkNoSecondDocument reads the rest of the text. It allows empty documents, such as a final "---" makes.
func (o *origin) checkNoSecondDocument(decoder *yaml.Decoder) error {
	for {
		var next yaml.Node
		err := decoder.Decode(&next)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return o.syntaxError(err)
		}
		if next.Content[0].Tag != "!!null" {
			return o.errorAtLine(next.Line, "a second YAML document starts here; a recipe is one")
		}
	}
}

// restrictToJSON makes strings of all keys and dates in a tree, and refuses the numbers that JSON lacks.
func (o *origin) restrictToJSON(node *yaml.Node) error {
	if isInfinityOrNaN(node) {
		return o.errorAtLine(node.Line, "%s is not a finite number", node.Value)
	}

	for i, child := range node.Content {
		isKey := node.Kind == yaml.MappingNode && i%2 == 0 // Keys and values alternate.
		isOrdinaryKey := isKey && child.Kind == yaml.ScalarNode && child.Tag != "!!merge"
		if isOrdinaryKey || child.Tag == "!!timestamp" {
			child.Tag = "!!str"
		}
		if err := o.restrictToJSON(child); err != nil {
			return err
		}
	}
	return nil
}

func isInfinityOrNaN(node *yaml.Node) bool {
	if node.Tag != "!!float" {
		return false
	}
	unsigned := strings.ToLower(strings.TrimLeft(node.Value, "+-"))
	return unsigned == ".inf" || unsigned == ".nan"
}

// yamlError takes an error of the YAML library apart. The library has no field for the line or the cause, so they
// can be had only from the text.
var yamlError = regexp.MustCompile(`(?s)^yaml: (?:unmarshal errors:\s*)?(?:line (\d+): )?(.*)`)

// syntaxError rewords an error of the YAML library, and adds advice for the common mistakes.
func (o *origin) syntaxError(err error) error {
	line := 0
	message := err.Error()
	if match := yamlError.FindStringSubmatch(message); match != nil {
		line, _ = strconv.Atoi(match[1]) // Some errors have no line, which gives 0.
		message = match[2]
	}

	switch {
	case strings.Contains(message, "anchor"), strings.Contains(message, "alphabetic or numeric"):
		message += "; put a glob that starts with * in quotes"
	case strings.Contains(message, "cannot start any token"):
		message += "; indent with spaces, not tabs, and leave out any ``` around the recipe"
	}
	return o.errorAtLine(line, "this is not valid YAML: %s", message)
}
