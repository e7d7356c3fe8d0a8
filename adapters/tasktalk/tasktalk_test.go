package tasktalk_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/adapters/tasktalk"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

const (
	won = `{"image": ["amber", "ring", "plain"], "task": ["shape", "colour"], ` +
		`"gt": ["ring", "amber"], "pred": ["ring", "amber"], "chat": ["Y", "2", "X", "0"]}`
	// lost has its keys in another order, and one that is unknown.
	lost = `{"chat": ["X", "1"], "pred": ["jade", "ring"], "gt": ["amber", "ring"], ` +
		`"task": ["colour", "shape"], "image": ["amber", "ring", "plain"], "epoch": 3}`
	// twoSplits has its games on lines 3, 5 and 6.
	twoSplits = "\ufeff{\n" +
		"\"val\":[\n" +
		lost + "\n" +
		"],\n" +
		"\"train\": [" + won + ",\n" +
		won + "]}\n"
)

// options has all adapters, since logs are recognized by content and dialogzoo reads JSON too.
func options() pipeline.Options {
	return pipeline.Options{Adapters: builtin.Adapters()}
}

// writeLogs writes a log of two splits, whose name gives a third, and a log that is a plain list.
func writeLogs(t *testing.T) string {
	t.Helper()
	return corpustest.Files{"run-test.json": twoSplits, "chatlog-train.json": "[" + won + "]"}.Write(t)
}

func TestLogs(t *testing.T) {
	inParts := options()
	inParts.PartBytes = 1
	built := corpustest.Build(t, inParts, writeLogs(t))
	lostGame := built.Records[3]

	t.Run("each game has its split and its line", func(t *testing.T) {
		var got []string
		for _, record := range built.Records {
			got = append(got, fmt.Sprintf("%s:%d", record.ID, record.Source.Line))
		}
		corpustest.Equal(t, got, `["task_talk/chatlog/train/0:1", "task_talk/run/train/0:5",
			"task_talk/run/train/1:6", "task_talk/run/validation/0:3"]`)
	})
	t.Run("the dialog is the chat, the guess and the truth", func(t *testing.T) {
		corpustest.Equal(t, lostGame.Dialog, `[
			{"roles": ["USER"], "utterance": "X"},
			{"roles": ["SYSTEM"], "utterance": "1", "tasks": ["DCRG"]},
			{"roles": ["USER"], "utterance": "jade, ring"},
			{"roles": ["TEACHER"], "utterance": "amber, ring", "reward": -10}]`)
		corpustest.Equal(t, lostGame.Knowledge, `{"type": "text", "value": "amber, ring, plain"}`)
	})
	t.Run("an unknown key is kept, with a warning", func(t *testing.T) {
		corpustest.Equal(t, lostGame.Extra, `{"pred": ["jade", "ring"], "gt": ["amber", "ring"],
			"task": ["colour", "shape"], "image": ["amber", "ring", "plain"], "epoch": 3}`)
		corpustest.Equal(t, built.Rules(), `"unknown-key"`)
	})
	t.Run("logs that are written back read the same", func(t *testing.T) {
		out := filepath.Join(t.TempDir(), "source")
		asSource := pipeline.LinearizeOptions{Format: "source", Adapters: builtin.Adapters()}
		_, err := pipeline.Linearize(t.Context(), built.Folder, out, asSource)
		corpustest.Must(t, err)

		again := corpustest.Build(t, inParts, out).Records
		if len(again) != len(built.Records) {
			t.Fatalf("got %d records, want %d", len(again), len(built.Records))
		}
		if got := again[3].ID; got != lostGame.ID {
			t.Errorf("got the id %s, want %s", got, lostGame.ID)
		}
		if got := again[3].Extra; !bytes.Equal(got, lostGame.Extra) {
			t.Errorf("got the extra %s, want %s", got, lostGame.Extra)
		}
	})
}

func TestOneSplitOfALogCanBeSelected(t *testing.T) {
	selected := options()
	selected.PartBytes = 1
	selected.Selection = corpus.Selection{Splits: []string{"validation"}}
	if got := len(corpustest.Build(t, selected, writeLogs(t)).Records); got != 1 {
		t.Errorf("got %d records, want 1", got)
	}
}

func TestFaults(t *testing.T) {
	replace := func(old, with string) string { return strings.Replace(twoSplits, old, with, 1) }
	for _, c := range []struct{ name, log, want string }{
		{
			name: "cut off",
			log:  twoSplits[:len(twoSplits)-9],
			want: "x.json:6: error[json]",
		},
		{
			name: "two lists of one split",
			log:  replace(`"train"`, `"dev"`),
			want: `x.json:5: error[conflict]: "dev" is the file's second list`,
		},
		{
			name: "a value that is not a list",
			log:  replace("]}\n", `], "n": 1}`),
			want: "x.json:6: error[json]: invalid JSON: each member",
		},
		{
			name: "half a round",
			log:  replace(`["X", "1"]`, `["X"]`),
			want: "x.json:3: error[fields]: chat: has 1 symbols",
		},
		{
			name: "a number for a value",
			log:  replace(`["jade", "ring"]`, `[1]`),
			want: "x.json:3: error[fields]: pred[0]: is a number",
		},
		{
			name: "a guess that is too short",
			log:  replace(`["jade", "ring"]`, `["a"]`),
			want: "x.json:3: error[fields]: task: has 2 attributes",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			_ = corpustest.Fails(t, options(), corpustest.Files{"x.json": c.log}.Write(t), c.want)
		})
	}
}

func ExampleNew() {
	m, _ := tasktalk.New().Recognize("/logs/run.json", []byte(`{"train": [`+won+`], "val": []}`))
	fmt.Println(m.Certainty == adapters.ByContent, m.Layout == adapters.JSONSplits)
	// Output: true true
}
