package dialog

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/babizoo/babizoo/unified"
)

// KnowledgeText returns what a model may be shown of the record's knowledge: one text, or a line for each fact
// or table.
func KnowledgeText(r *unified.Record) []string {
	knowledge := r.Knowledge
	if knowledge == nil || revealsAnswer(r) {
		return nil
	}

	if knowledge.Text != nil {
		if *knowledge.Text == "" {
			return nil
		}
		return []string{*knowledge.Text}
	}
	if knowledge.Graph == nil {
		return jsonLines(knowledge)
	}

	var lines []string
	for _, fact := range knowledge.Graph {
		lines = append(lines, fact.Source+" | "+fact.Relation+" | "+fact.Target)
	}
	return lines
}

// revealsAnswer reports whether the record's knowledge would give an answer away. Knowledge of the type "sql" holds
// the queries and results of later turns too. That of a question of the family SP is the fact that it asks for.
func revealsAnswer(r *unified.Record) bool {
	return r.Knowledge.Type == "sql" || ReplyTask(&r.Dialog[len(r.Dialog)-1]) == unified.TaskSP
}

// jsonLines puts a schema or the titles of an article into words. Knowledge of any other shape stays JSON.
func jsonLines(knowledge *unified.Knowledge) []string {
	var lines []string
	switch knowledge.Type {
	case "schema":
		lines = schemaLines(knowledge.JSON)
	case "wiki":
		lines = pairs(knowledge.JSON, ": ")
	}
	if lines == nil {
		return []string{knowledge.Type + ": " + string(knowledge.JSON)}
	}
	return lines
}

// ResultLines returns a line such as "name=The Heron, area=north" for each result of a call, or "none". The results
// are a list, or an object of lists. JSON of any other shape is one line.
func ResultLines(results json.RawMessage) []string {
	items, areListed := listResults(results)
	if !areListed {
		return []string{string(results)}
	}
	if items == nil {
		return []string{"none"}
	}

	var lines []string
	for _, item := range items {
		lines = append(lines, resultLine(item))
	}
	return lines
}

// ResultNames returns what the results of a call have under the key "name".
func ResultNames(results json.RawMessage) []string {
	items, _ := listResults(results)
	var names []string
	for _, item := range items {
		var result struct{ Name string }
		if json.Unmarshal(item, &result) == nil && result.Name != "" {
			names = append(names, result.Name)
		}
	}
	return names
}

func listResults(results json.RawMessage) (all []json.RawMessage, areListed bool) {
	lists := []member{{value: results}}
	if byName := membersOf(results); byName != nil {
		lists = byName
	}
	for _, list := range lists {
		var items []json.RawMessage
		if json.Unmarshal(list.value, &items) != nil {
			return nil, false
		}
		all = append(all, items...)
	}
	return all, true
}

func resultLine(result json.RawMessage) string {
	if fields := pairs(result, "="); fields != nil {
		return strings.Join(fields, ", ")
	}
	return string(result)
}

// pairs returns each key of an object with its value, which loses its quotes if it is a string. It returns nil for any
// other JSON.
func pairs(object json.RawMessage, separator string) []string {
	var texts []string
	for _, m := range membersOf(object) {
		text, err := jsontext.AppendUnquote(nil, m.value)
		if err != nil {
			text = m.value
		}
		texts = append(texts, m.key+separator+string(text))
	}
	return texts
}

type member struct {
	key   string
	value json.RawMessage
}

// membersOf returns the members of an object in their order, or nil for any other JSON.
func membersOf(object json.RawMessage) []member {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(object))
	if opening, err := decoder.ReadToken(); err != nil || opening.Kind() != jsontext.KindBeginObject {
		return nil
	}

	members := []member{}
	for decoder.PeekKind() == jsontext.KindString {
		key, err := decoder.ReadToken()
		if err != nil {
			return nil
		}
		name := key.String()
		value, err := decoder.ReadValue()
		if err != nil {
			return nil
		}
		members = append(members, member{key: name, value: slices.Clone([]byte(value))})
	}
	return members
}
