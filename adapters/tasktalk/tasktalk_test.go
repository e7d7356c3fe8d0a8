package tasktalk_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/adapters/tasktalk"
	"github.com/babizoo/babizoo/corpus"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

const (
	won  = `{"image": ["amber", "ring", "plain"], "task": ["shape", "colour"], "gt": ["ring", "amber"], "pred": ["ring", "amber"], "chat": ["Y", "2", "X", "0"]}`
	lost = `{"chat": ["X", "1"], "pred": ["jade", "ring"], "gt": ["amber", "ring"], "task": ["colour", "shape"], "image": ["amber", "ring", "plain"], "epoch": 3}`
	log  = "\ufeff{\n\"val\":[\n" + lost + "\n],\n\"train\": [" + won + ",\n" + won + "]}\n"
)

func TestALogOfTwoSplits(t *testing.T) {
	o := pipeline.Options{Adapters: builtin.Adapters(), PartBytes: 1}
	folder := ct.Files{"run-test.json": log, "chatlog-train.json": "[" + won + "]"}.Write(t)
	got := ct.Build(t, o, folder)
	var places []any
	for _, r := range got.Records {
		places = append(places, r.ID, r.Source.Line)
	}
	ct.Equal(t, places, `["task_talk/chatlog/train/0", 1, "task_talk/run/train/0", 5, "task_talk/run/train/1", 6, "task_talk/run/validation/0", 3]`)
	r := got.Records[3]
	ct.Equal(t, []any{r.Dialog, r.Knowledge, r.Extra, got.Rules()}, `[[
		{"roles": ["USER"], "utterance": "X"}, {"roles": ["SYSTEM"], "utterance": "1", "tasks": ["DCRG"]},
		{"roles": ["USER"], "utterance": "jade, ring"}, {"roles": ["TEACHER"], "utterance": "amber, ring", "reward": -10}],
		{"type": "text", "value": "amber, ring, plain"},
		{"pred": ["jade", "ring"], "gt": ["amber", "ring"], "task": ["colour", "shape"], "image": ["amber", "ring", "plain"], "epoch": 3}, "unknown-key"]`)

	back := filepath.Join(t.TempDir(), "back")
	_, err := pipeline.Linearize(t.Context(), got.Folder, back, pipeline.LinearizeOptions{Format: "source", Adapters: o.Adapters})
	ct.Must(t, err)
	if again := ct.Build(t, o, back).Records; len(again) != 4 || again[3].ID != r.ID || string(again[3].Extra) != string(r.Extra) {
		t.Errorf("written back, it reads as %+v", again)
	}
	o.Selection = corpus.Selection{Splits: []string{"validation"}}
	if only := ct.Build(t, o, folder).Records; len(only) != 1 {
		t.Errorf("the selection took %d records", len(only))
	}
}

func TestFaultyLogs(t *testing.T) {
	for text, want := range map[string]string{
		log[:len(log)-9]: "x.json:6: error[json]",
		strings.Replace(log, `"train"`, `"dev"`, 1):          `x.json:5: error[conflict]: "dev" is the file's second list`,
		strings.Replace(log, `]}`+"\n", `], "n": 1}`, 1):     "x.json:6: error[json]: invalid JSON: each member",
		strings.Replace(log, `["X", "1"]`, `["X"]`, 1):       "x.json:3: error[fields]: chat: has 1 symbols",
		strings.Replace(log, `["jade", "ring"]`, `[1]`, 1):   "x.json:3: error[fields]: pred[0]: is a number",
		strings.Replace(log, `["jade", "ring"]`, `["a"]`, 1): "x.json:3: error[fields]: task: has 2 attributes",
	} {
		_ = ct.Fails(t, pipeline.Options{Adapters: builtin.Adapters()}, ct.Files{"x.json": text}.Write(t), want)
	}
}

func ExampleNew() {
	m, _ := tasktalk.New().Recognize("/logs/run.json", []byte(`{"train": [`+won+`], "val": []}`))
	fmt.Println(m.Certainty == adapters.ByContent, m.Layout == adapters.JSONSplits)
	// Output: true true
}
