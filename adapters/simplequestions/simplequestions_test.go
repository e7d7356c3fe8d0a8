package simplequestions_test

import (
	"fmt"
	"testing"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/simplequestions"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

var options = pipeline.Options{Adapters: []adapters.Adapter{simplequestions.New()}}

func TestQuestionsAndFacts(t *testing.T) {
	got := ct.Build(t, options, ct.Files{
		"annotated_fb_data_valid.txt": "m/1\tr/s\tm/2\t\"who\" is \"it\n", "freebase-FB5M.txt": "m/1\tr/s\tm/2 m/3\n",
		"sq/valid.txt": "1 passed over?\tyes\n", "sq/test.txt": "1 who?\tAnn\n",
	}.Write(t))
	ct.Equal(t, got.Records[0].Dialog[1], `{"roles": ["SYSTEM"], "utterance": "Ann", "line_id": 1, "tasks": ["QA"], "answers": ["Ann"], "answer_kind": "one"}`)
	ct.Equal(t, got.Records[1].Dialog, `[{"roles": ["USER"], "utterance": "\"who\" is \"it"},
		{"roles": ["SYSTEM"], "utterance": "m/2", "tasks": ["SP"], "answers": ["m/2"], "answer_kind": "one"}]`)
	const fact = `{"source": "m/1", "relation": "r/s", "target": "m/2"}`
	ct.Equal(t, got.Records[1].Knowledge, `{"type": "kg", "value": {"direction": "directed", "graph": [`+fact+`]}}`)
	ct.Equal(t, ct.Collect(t, got.Corpus.Triples(t.Context(), "simple_questions", "freebase-FB5M")),
		`[`+fact+`, {"source": "m/1", "relation": "r/s", "target": "m/3"}]`)
}

func TestFaults(t *testing.T) {
	for line, want := range map[string]string{
		"subject\trelation\tobject\tquestion\n": "title or header", "m/1 r/s m/2 who\n": "missing-tab", "m/1\tr/s\tm/": "missing-tab",
	} {
		_ = ct.Fails(t, options, ct.Files{"annotated_fb_data_test.txt": line}.Write(t), ":1: error", want)
	}
}

func ExampleNew() {
	m, _ := simplequestions.New().Recognize("/data/annotated_fb_data_train.txt", nil)
	fmt.Println(m.Subset)
	// Output: v2
}
