package simplequestions_test

import (
	"fmt"
	"testing"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/simplequestions"
	"github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

func options() pipeline.Options {
	return pipeline.Options{Adapters: []adapters.Adapter{simplequestions.New()}}
}

func TestQuestionsAndFacts(t *testing.T) {
	built := corpustest.Build(t, options(), corpustest.Files{
		"annotated_fb_data_valid.txt": "m/1\tr/s\tm/2\t\"who\" is \"it\n",
		"freebase-FB5M.txt":           "m/1\tr/s\tm/2 m/3\n",
		"sq/valid.txt":                "1 passed over?\tyes\n",
		"sq/test.txt":                 "1 who?\tAnn\n",
	}.Write(t))
	if got := len(built.Records); got != 2 {
		t.Fatalf("got %d records, want the repack's test split and the original's validation split", got)
	}

	t.Run("a question of the repack", func(t *testing.T) {
		corpustest.Equal(t, built.Records[0].Dialog[1], `{
			"roles": ["SYSTEM"], "utterance": "Ann", "line_id": 1,
			"tasks": ["QA"], "answers": ["Ann"], "answer_kind": "one"}`)
	})
	t.Run("a question of the original", func(t *testing.T) {
		corpustest.Equal(t, built.Records[1].Dialog, `[
			{"roles": ["USER"], "utterance": "\"who\" is \"it"},
			{"roles": ["SYSTEM"], "utterance": "m/2", "tasks": ["SP"], "answers": ["m/2"], "answer_kind": "one"}]`)
		corpustest.Equal(t, built.Records[1].Knowledge, `{"type": "kg", "value": {
			"direction": "directed", "graph": [{"source": "m/1", "relation": "r/s", "target": "m/2"}]}}`)
	})
	t.Run("a triple for each object", func(t *testing.T) {
		got := corpustest.Collect(t, built.Corpus.Triples(t.Context(), "simple_questions", "freebase-FB5M"))
		corpustest.Equal(t, got, `[
			{"source": "m/1", "relation": "r/s", "target": "m/2"},
			{"source": "m/1", "relation": "r/s", "target": "m/3"}]`)
	})
}

func TestFaults(t *testing.T) {
	for _, c := range []struct{ name, line, want string }{
		{name: "a header", line: "subject\trelation\tobject\tquestion\n", want: "title or header"},
		{name: "spaces for tabs", line: "m/1 r/s m/2 who\n", want: "missing-tab"},
		{name: "cut off", line: "m/1\tr/s\tm/", want: "missing-tab"},
		{name: "an empty relation", line: "m/1\t\tm/2\twho\n", want: "none empty"},
	} {
		t.Run(c.name, func(t *testing.T) {
			files := corpustest.Files{"annotated_fb_data_test.txt": c.line}
			_ = corpustest.Fails(t, options(), files.Write(t), ":1: error", c.want)
		})
	}
}

func ExampleNew() {
	m, _ := simplequestions.New().Recognize("/data/annotated_fb_data_train.txt", nil)
	fmt.Println(m.Subset)
	// Output: v2
}
