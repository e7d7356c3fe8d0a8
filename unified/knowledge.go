package unified

import (
	"bytes"
	"encoding/json"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/babizoo/babizoo/internal/base/jsonio"
	"github.com/babizoo/babizoo/internal/base/shape"
)

// Knowledge is the background that a dialog refers to, such as a passage or a graph. In JSON it is
// {"type": ..., "value": ...}. In Go and in Parquet, the value is exactly one of Text, Direction with Graph, or JSON.
type Knowledge struct {
	// Type is "text", "kg", "persona", "schema", "dialogue", "wiki", "sql" or a dataset's own word.
	Type string `json:"type" shape:"nonempty"`

	// Text holds a value that is a string.
	Text *string `json:"text,omitzero" shape:"plain"`

	// Direction, which is "directed" or "undirected", and Graph hold a value that is a graph with no further keys.
	Direction string   `json:"direction,omitzero" shape:"enum=directed|undirected,needs=graph"`
	Graph     []Triple `json:"graph,omitzero" shape:"needs=direction"`

	// JSON holds a value of any other shape.
	JSON json.RawMessage `json:"json,omitzero" shape:"alias=value"`
}

// knowledgeJSON is DialogZoo's form of Knowledge.
type knowledgeJSON struct {
	Type  string `json:"type"`
	Value any    `json:"value"`
}

// graphJSON is the value of a knowledge graph in that form.
type graphJSON struct {
	Direction string   `json:"direction" shape:"enum=directed|undirected"`
	Graph     []Triple `json:"graph"`
}

var (
	knowledgeShape = shape.Of[Knowledge]()
	graphShape     = shape.Of[graphJSON]()
)

// MarshalJSON writes DialogZoo's form.
func (k Knowledge) MarshalJSON() ([]byte, error) {
	form := knowledgeJSON{Type: k.Type}
	switch {
	case k.Text != nil:
		form.Value = k.Text
	case k.Graph != nil:
		form.Value = graphJSON{Direction: k.Direction, Graph: k.Graph}
	default:
		form.Value = k.JSON
	}

	var text bytes.Buffer
	err := jsonio.NewEncoder(&text).Encode(form)
	return text.Bytes(), err
}

// UnmarshalJSON reads DialogZoo's form, or the form of the Parquet columns.
func (k *Knowledge) UnmarshalJSON(text []byte) error {
	*k = Knowledge{}
	faults := shape.Decode(knowledgeShape, text, k)
	k.classifyValue()
	return joinErrors(findingsOf(faults))
}

// classifyValue moves a value that is a string or a plain graph into its own fields. Decoding leaves every "value"
// in the field JSON, whose alias that is.
func (k *Knowledge) classifyValue() {
	if len(k.JSON) == 0 || k.Text != nil || k.Graph != nil {
		return
	}

	buffer := make([]byte, 0, len(k.JSON))
	if text, err := jsontext.AppendUnquote(buffer, k.JSON); err == nil {
		k.Text = new(string(text))
		k.JSON = nil
		return
	}

	var graph graphJSON
	if shape.Decode(graphShape, k.JSON, &graph) == nil && shape.Check(graphShape, &graph) == nil {
		k.Direction = graph.Direction
		k.Graph = graph.Graph
		k.JSON = nil
	}
}

// valueProblem says why the value does not suit the type, or returns "".
func (k *Knowledge) valueProblem() string {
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
	default:
		return ""
	}
}

// isGraph reports whether text is a graph, perhaps with further keys such as an edge's weight.
func isGraph(text json.RawMessage) bool {
	var value map[string]any // and not a struct, whose keys encoding/json would match in any case
	if err := json.Unmarshal(text, &value); err != nil {
		return false
	}
	if value["direction"] != "directed" && value["direction"] != "undirected" {
		return false
	}

	edges, isList := value["graph"].([]any)
	if !isList {
		return false
	}
	for _, edge := range edges {
		if !isEdge(edge) {
			return false
		}
	}
	return true
}

func isEdge(value any) bool {
	edge, _ := value.(map[string]any) // anything else has none of the keys
	for _, key := range []string{"source", "relation", "target"} {
		if _, isString := edge[key].(string); !isString {
			return false
		}
	}
	return true
}
