package unified

import (
	"bytes"
	"encoding/json"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/babizoo/babizoo/internal/base/jsonio"
	"github.com/babizoo/babizoo/internal/base/shape"
)

// Knowledge is what a dialog rests on. In JSON it is {"type": ..., "value": ...}; here and in
// Parquet the value is exactly one of Text, Direction with Graph, or JSON.
type Knowledge struct {
	// Type is "text", "kg", "persona", "schema", "dialogue", "wiki", "sql" or a dataset's own word.
	Type      string   `json:"type" shape:"nonempty"`
	Text      *string  `json:"text,omitzero" shape:"plain"`
	Direction string   `json:"direction,omitzero" shape:"enum=directed|undirected,needs=graph"`
	Graph     []Triple `json:"graph,omitzero" shape:"needs=direction"`
	// JSON holds a value of any other shape.
	JSON json.RawMessage `json:"json,omitzero" shape:"alias=value"`
}

// graph is the JSON value of a knowledge graph.
type graph struct {
	Direction string   `json:"direction" shape:"enum=directed|undirected"`
	Graph     []Triple `json:"graph"`
}

var graphShape, knowledgeShape = shape.Of[graph](), shape.Of[Knowledge]()

// MarshalJSON writes DialogZoo's form.
func (k Knowledge) MarshalJSON() ([]byte, error) {
	var value any = k.JSON
	if k.Text != nil {
		value = k.Text
	} else if k.Graph != nil {
		value = graph{k.Direction, k.Graph}
	}
	var text bytes.Buffer
	err := jsonio.NewEncoder(&text).Encode(struct {
		Type  string `json:"type"`
		Value any    `json:"value"`
	}{k.Type, value})
	return text.Bytes(), err
}

// UnmarshalJSON reads DialogZoo's form, or the form of the Parquet columns.
func (k *Knowledge) UnmarshalJSON(text []byte) error {
	*k = Knowledge{}
	err := join(findingsOf(shape.Decode(knowledgeShape, text, k)))
	k.settle()
	return err
}

// settle moves a freshly read value out of JSON if it has the shape of a text or of a plain graph.
func (k *Knowledge) settle() {
	if len(k.JSON) == 0 || k.Text != nil || k.Graph != nil {
		return
	}
	var g graph
	if text, err := jsontext.AppendUnquote(make([]byte, 0, len(k.JSON)), k.JSON); err == nil {
		k.Text, k.JSON = new(string(text)), nil
	} else if shape.Decode(graphShape, k.JSON, &g) == nil && shape.Check(graphShape, &g) == nil {
		k.Direction, k.Graph, k.JSON = g.Direction, g.Graph, nil
	}
}

// check returns what is wrong with the choice of value, or "".
func (k *Knowledge) check() string {
	values := 0
	for _, present := range []bool{k.Text != nil, k.Graph != nil, k.JSON != nil} {
		if present {
			values++
		}
	}
	switch {
	case values != 1:
		return "must hold exactly one value"
	case k.Type == "text" && k.Text == nil:
		return `the value of type "text" must be a string`
	case k.Type == "kg" && k.Graph == nil && !isGraph(k.JSON):
		return `the value of type "kg" must have a direction (directed or undirected) and a graph of edges, ` +
			"each with the strings source, relation and target"
	}
	return ""
}

// isGraph reports whether text is a graph, perhaps with further keys such as an edge's weight.
func isGraph(text json.RawMessage) bool {
	var value map[string]any
	if json.Unmarshal(text, &value) != nil {
		return false
	}
	edges, ok := value["graph"].([]any)
	for _, item := range edges {
		edge, _ := item.(map[string]any)
		for _, key := range []string{"source", "relation", "target"} {
			if _, isString := edge[key].(string); !isString {
				return false
			}
		}
	}
	return ok && (value["direction"] == "directed" || value["direction"] == "undirected")
}
