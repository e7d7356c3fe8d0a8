package adapterkit

import (
	"bytes"
	"errors"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/babizoo/babizoo/adapters/internal/rawjson"
	"github.com/babizoo/babizoo/internal/base/shape"
	"github.com/babizoo/babizoo/unified"
)

// maxValues limits the parts of a Value, each of which takes far more memory than its text.
const maxValues = 1_000_000

var errTooManyValues = errors.New("too many values")

// ParseValue returns the JSON value in a chunk. If the chunk is faulty, the value has no parts, and its Err says why.
func ParseValue(chunk Chunk) *Value {
	text := []byte(chunk.Text)
	faulty := &Value{raw: text, line: chunk.Line, err: chunk.Err}
	if chunk.Err != nil {
		return faulty
	}
	if shape.TooDeep(text) {
		faulty.Failf("limit", "JSON nests deeper than the limit of %d", shape.MaxDepth)
		return faulty
	}

	p := valueParser{Decoder: rawjson.AcquireDecoder(text), line: chunk.Line}
	defer p.Release()
	root, err := p.parse()
	if err == nil && len(bytes.TrimSpace(text[p.InputOffset():])) > 0 {
		err = errors.New("more text follows the value")
	}

	switch {
	case errors.Is(err, errTooManyValues):
		faulty.Failf("limit", "the JSON has more values than the limit of %d", maxValues)
		return faulty
	case err != nil:
		faulty.err = unified.Errorf(p.lineAt(int(p.InputOffset())), "json", "%s", shape.SyntaxMessage(err))
		return faulty
	}
	root.adoptChildren()
	return &root
}

// valueParser is one call of ParseValue.
type valueParser struct {
	*rawjson.Decoder
	values int
	// open has the children of the lists and objects that have not ended yet.
	open []Value
	// line is that of the byte at the offset counted.
	line, counted int
}

func (p *valueParser) parse() (Value, error) {
	p.values++
	if p.values > maxValues {
		return Value{}, errTooManyValues
	}

	kind := p.PeekKind()
	if kind != jsontext.KindBeginObject && kind != jsontext.KindBeginArray {
		raw, err := p.NextValue()
		return Value{raw: raw, line: p.lineAt(int(p.InputOffset()))}, err
	}

	_, _ = p.ReadToken() // the bracket or brace
	start := int(p.InputOffset()) - 1
	v := Value{line: p.lineAt(start)}
	first := len(p.open)
	for p.PeekKind() != jsontext.KindEndObject && p.PeekKind() != jsontext.KindEndArray {
		child, err := p.parseChild(kind, len(p.open)-first)
		if err != nil {
			return Value{}, err
		}
		p.open = append(p.open, child)
	}
	v.children = slices.Clone(p.open[first:])
	p.open = p.open[:first]

	_, err := p.ReadToken()
	end := int(p.InputOffset())
	v.raw = p.Text[start:end:end]
	return v, err
}

// parseChild parses the next item of a list, or the next member of an object.
func (p *valueParser) parseChild(parent jsontext.Kind, index int) (Value, error) {
	key := ""
	if parent == jsontext.KindBeginObject {
		token, err := p.ReadToken()
		if err != nil {
			return Value{}, err
		}
		key = token.String()
		index = -1
	}
	child, err := p.parse()
	child.key = key
	child.index = index
	return child, err
}

// lineAt returns the line of an offset that is not before the last one asked for.
func (p *valueParser) lineAt(offset int) int {
	p.line += bytes.Count(p.Text[p.counted:offset], []byte("\n"))
	p.counted = offset
	return p.line
}

// adoptChildren sets the parents, which can be done only once no value moves any more.
func (v *Value) adoptChildren() {
	for i := range v.children {
		v.children[i].parent = v
		v.children[i].adoptChildren()
	}
}
