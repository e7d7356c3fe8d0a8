package cbt_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters/builtin"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

func TestHuggingFacesRowsGiveTheSameRecordAsText(t *testing.T) {
	const (
		sentence = "This is a b c d e f g h i j ."
		options  = "a|b|c|d|e|f|g|h|i|j"
	)
	var text strings.Builder
	var sentences []string
	for id := 1; id <= 20; id++ {
		fmt.Fprintf(&text, "%d %s\n", id, sentence)
		sentences = append(sentences, sentence)
	}
	text.WriteString("21 It is XXXXX .\tb\t\t" + options + "\n")
	row, err := json.Marshal(map[string]any{
		"sentences": sentences, "question": "It is XXXXX .", "answer": "b", "options": strings.Split(options, "|"),
	})
	ct.Must(t, err)

	o := pipeline.Options{Adapters: builtin.Adapters()} // a table has a question and an answer too
	want := ct.Build(t, o, ct.Files{"cbtest_NE_test_2500ex.txt": text.String()}.Write(t)).Records[0]
	got := ct.Build(t, o, ct.Files{"NE/test-00000-of-00001.jsonl": string(row)}.Write(t)).Records[0]
	got.Source = want.Source
	ct.Same(t, got, want)
}
