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
