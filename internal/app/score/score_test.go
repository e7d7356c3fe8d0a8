package score_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/app/demo"
	"github.com/babizoo/babizoo/internal/app/score"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

func TestRight(t *testing.T) {
	gold := func(completion string, kind unified.AnswerKind, answers ...string) *score.Gold {
		return &score.Gold{Completion: completion, Kind: kind, Answers: answers}
	}
	for g, replies := range map[*score.Gold][2][]string{
		gold("quay", "one", "quay"):                       {{"quay", " quay\n"}, {"Quay", "quay.", ""}},
		gold("cup,pear", "set", "cup", "pear"):            {{"pear,cup", "cup, pear"}, {"cup", "cup,pear,cup", "cup pear", "cup,pear,"}},
		gold("n,n,e", "sequence", "n", "n", "e"):          {{"n, n, e"}, {"n,e,n", "n,e"}},
		gold("Oar, Lyon, Sun", "any", "Oar", "Lyon, Sun"): {{"Oar", "Lyon, Sun", "Oar, Lyon, Sun"}, {"Lyon", "Oar, Moon"}},
		gold("i'm on it", ""):                             {{"i'm on it"}, {"i'm  on it"}},
	} {
		for i, some := range replies {
			for _, reply := range some {
				if g.Right(reply) != (i == 0) {
					t.Errorf("%q for %q: judged %t", reply, g.Completion, i != 0)
				}
			}
		}
	}
}

func run(t *testing.T, folder, predictions string) (*score.Report, error) {
	return score.File(t.Context(), folder, "-", score.Options{Stdin: strings.NewReader(predictions), Hits: []int{1, 2}})
}

func row(id string, prediction any) string {
	text, _ := json.Marshal(map[string]any{"id": id, "prediction": prediction})
	return string(text) + "\n"
}

func eachExample(t *testing.T, built ct.Result, visit func(*unified.Record, linearize.Example)) {
	l, err := linearize.New(linearize.Options{})
	ct.Must(t, err)
	for _, r := range built.Records {
		for _, e := range ct.Collect(t, l.Examples(r)) {
			visit(r, e)
		}
	}
}

func TestTheCompletionsAreRight(t *testing.T) {
	built := ct.Build(t, pipeline.Options{Adapters: builtin.Adapters()}, ct.Load(t, demo.Files()).Write(t))
	var predictions strings.Builder
	eachExample(t, built, func(_ *unified.Record, e linearize.Example) { predictions.WriteString(row(e.ID, e.Completion)) })
	report, err := run(t, built.Folder, predictions.String())
	ct.Must(t, err)
	var right int64
	for _, s := range report.Splits {
		if right += s.Right; s.Accuracy != 100 || s.Dialogs.Accuracy != 100 {
			t.Errorf("%+v", s)
		}
	}
	if right != built.Examples {
		t.Errorf("%d right of %d", right, built.Examples)
	}
}

func small(t *testing.T) string {
	const story = "1 Ilse is at the quay.\n2 Where is Ilse?\tquay\t1\n3 Where is she?\tquay\t1\n"
	return ct.Build(t, pipeline.Options{Adapters: builtin.Adapters(), PartBytes: 1}, ct.Files{
		"en/qa1_test.txt": story + story + story, "en/qa2_test.txt": story, "en/qa2_train.txt": story,
		"dialog-babi-task1-API-calls-tst.txt": "1 thai please\tapi_call thai rome two cheap\n",
	}.Write(t)).Folder
}

func TestReport(t *testing.T) {
	const one = "babi/en-qa1/test/"
	report, err := run(t, small(t), row(one+"0/MRC/0", "quay")+row(one+"0/MRC/1", []string{"quay", "barn"})+
		row(one+"1/MRC/0", "quay")+row(one+"1/MRC/1", []string{"barn", "quay"})+row(one+"2/MRC/0", []string{})+
		row("babi/en-qa2/test/0/MRC/0", "quay")+row("babi/en-qa2/test/0/MRC/1", "quay")+row("dialog_babi/task1/test/0/DCRG/0", "no"))
	ct.Must(t, err)
	ct.Equal(t, []any{report.Splits[0], report.BAbI, report.NotAttempted, len(report.Splits)}, `[{
		"dataset": "babi", "subset": "en-qa1", "split": "test", "tasks": ["MRC"], "total": 6, "right": 3, "accuracy": 50, "missing": 1,
		"answer_kinds": {"one": {"total": 6, "right": 3, "accuracy": 50}}, "dialogs": {"total": 3, "right": 1, "accuracy": 33.333333333333336},
		"hits": {"1": 50, "2": 66.66666666666667}},
		[{"folder": "en", "split": "test", "tasks": 2, "mean": 75, "passed": 1}],
		["dialog_babi/task1/test DST", "dialog_babi/task1/test SF"], 3]`)
}

func TestFaultyPredictions(t *testing.T) {
	folder, good := small(t), row("babi/en-qa1/test/0/MRC/0", "quay")
	for predictions, want := range map[string]string{
		"\n":        "stdin: error[no-input]",
		good + good: `stdin:2: error[duplicate-id]: "babi/en-qa1/test/0/MRC/0" has a prediction on line 1`,
		good + row("babi/en-qa1/test/0/MRC/2", "a"): "stdin:2: error[unknown-id]",
		row("babi/en-qa1/test/0", "a") + "{\n":      "stdin:1: error[unknown-id]: the corpus has no example \"babi/en-qa1/test/0\"; ids are those of its sequences, and end like /MRC/0\nstdin:2: error[json]",
		row("babi/en-qa1/test/0/MRC/0", nil):        "stdin:1: error[prediction]",
		row("babi/en-qa1/test/0/MRC/0", []any{1}):   "stdin:1: error[prediction]",
		"[" + good: "error[cut-off]",
		strings.Repeat(row("cbt/x", "a"), 12) + good: "and 2 more faulty rows",
	} {
		_, err := run(t, folder, predictions)
		if _, ofData := errors.AsType[*unified.Finding](err); !ofData || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", predictions, err, want)
		}
	}
}

// The lookup baseline's replies score what stats says of it.
func TestRealDataLookup(t *testing.T) {
	data := os.Getenv("BABIZOO_DATA")
	if data == "" {
		t.Skip("BABIZOO_DATA is not set")
	}
	o := pipeline.Options{Adapters: builtin.Adapters(), Selection: corpus.Selection{Splits: []string{"train", "test"}}}
	built := ct.Build(t, o, filepath.Join(data, "dialog_babi.tar.gz"))
	type vote struct{ count, first int }
	votes, asked, seen := map[string]map[string]vote{}, map[string]string{}, 0
	eachExample(t, built, func(r *unified.Record, e linearize.Example) {
		if e.Task != unified.TaskDCRG {
			return
		}
		key := r.Subset + " " + r.Dialog[*e.TurnIndex-1].Utterance
		if seen++; r.Split == "test" {
			asked[e.ID] = key
			return
		} else if votes[key] == nil {
			votes[key] = map[string]vote{}
		}
		v := votes[key][e.Completion]
		votes[key][e.Completion] = vote{v.count + 1, cmp.Or(v.first, seen)}
	})
	best := map[string]string{}
	for key, replies := range votes {
		for reply, v := range replies {
			if top := replies[best[key]]; cmp.Or(v.count-top.count, top.first-v.first) > 0 {
				best[key] = reply
			}
		}
	}
	var predictions strings.Builder
	for id, key := range asked {
		if reply, known := best[key]; known {
			predictions.WriteString(row(id, reply))
		}
	}
	report, err := run(t, built.Folder, predictions.String())
	ct.Must(t, err)
	var figures []string
	for i, s := range report.Splits {
		if figures = append(figures, fmt.Sprintf("%.1f", s.Accuracy)); s.Right != built.Stats.Splits[2*i].Baselines.LookupRight {
			t.Errorf("%s: stats has another count than %d", s.Subset, s.Right)
		}
	}
	ct.Equal(t, figures, `["55.1", "68.3", "58.8", "28.6", "57.1", "21.9"]`)
}
