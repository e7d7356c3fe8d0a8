package fbdialog_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/fbdialog"
	"github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

// options returns those of a build with --as-task, or without it for "".
func options(task unified.Task) pipeline.Options {
	return pipeline.Options{Adapters: []adapters.Adapter{fbdialog.New()}, Task: task}
}

func writeShop(t *testing.T) string {
	t.Helper()
	return corpustest.Files{"shop-dev.txt": "1 A shop.\t\t0\n2 one\\ntwo\ta|b\t0.5\tb| c\n"}.Write(t)
}

func TestFields(t *testing.T) {
	record := corpustest.Build(t, options(""), writeShop(t)).Records[0]
	corpustest.Equal(t, record.ID, `"fbdialog/shop/validation/0"`)
	corpustest.Equal(t, record.Dialog, `[
		{"roles": ["NARRATOR"], "utterance": "A shop.", "line_id": 1, "reward": 0},
		{"roles": ["USER"], "utterance": "one\ntwo", "line_id": 2},
		{"roles": ["SYSTEM"], "utterance": "a", "line_id": 2, "tasks": ["DCRG"],
			"answers": ["a", "b"], "answer_kind": "any", "reward": 0.5, "candidates": ["b", "c"]}]`)
}

func TestTheUserCanChooseTheTask(t *testing.T) {
	record := corpustest.Build(t, options(unified.TaskMCQA), writeShop(t)).Records[0]
	corpustest.Equal(t, record.Dialog[2].Tasks, `["MCQA"]`)
}

func TestATaskThatNeedsAnnotationsIsRefused(t *testing.T) {
	err := corpustest.Fails(t, options(unified.TaskDST), writeShop(t), "--as-task DST needs annotations")
	if !errors.Is(err, pipeline.ErrUsage) {
		t.Errorf("got %v, want an error that matches ErrUsage", err)
	}
}

func ExampleNew() {
	m, _ := fbdialog.New().Recognize("/data/chat.txt", []byte("1 hello\thi\n"))
	fmt.Println(m.Certainty == adapters.Possible)
	// Output: true
}

func TestAnEpisodeStartsWhereTheIDDoesNotRise(t *testing.T) {
	const text = "0 a\tb\n0 c\n1 d\te\n4 f\tg\n3 h\ti\n1 j\tk\n"
	built := corpustest.Build(t, options(""), corpustest.Files{"shop-dev.txt": text}.Write(t))

	var episodes []string
	for _, record := range built.Records {
		episodes = append(episodes, fmt.Sprintf("%d turns %s", len(record.Dialog), record.Extra))
	}
	corpustest.Equal(t, episodes, `["2 turns {\"line_ids\":[0]}", "5 turns {\"line_ids\":[0,1,4]}",
		"2 turns {\"line_ids\":[3]}", "2 turns "]`)
	corpustest.Equal(t, built.Rules(), `"line-id line-id"`)
}

func TestADomainKnowledgeAndEntities(t *testing.T) {
	const text = "#boats#\n0 skiff oars two\n0 punt pole one\n1 how many oars\ttwo\t['two']\n\n" +
		"#tides#\n1 when\tnoon\t[]\n"
	records := corpustest.Build(t, options(""), corpustest.Files{"dev.txt": text}.Write(t)).Records

	corpustest.Equal(t, []any{records[0].Domain, records[1].Domain}, `[["boats"], ["tides"]]`)
	corpustest.Equal(t, records[0].Knowledge.Text, `"skiff oars two\npunt pole one"`)
	corpustest.Equal(t, records[0].Dialog[1], `{"roles": ["SYSTEM"], "utterance": "two", "line_id": 1,
		"tasks": ["DCRG"], "answers": ["two"], "answer_kind": "one", "extra": {"entities": "['two']"}}`)
}

func TestAnEpisodeOfKnowledgeAloneIsCutOff(t *testing.T) {
	files := corpustest.Files{"dev.txt": "#boats#\n1 a\tb\n#boats#\n0 skiff oars two\n"}
	_ = corpustest.Fails(t, options(""), files.Write(t), ":3: error[cut-off]")
}
