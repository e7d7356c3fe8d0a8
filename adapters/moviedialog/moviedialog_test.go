package moviedialog_test

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/moviedialog"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

var options = pipeline.Options{Adapters: []adapters.Adapter{moviedialog.New()}}

var originals = ct.Files{
	"entities.txt":         "Ann\nBo, Jr.\nDusk\nDawn\n",
	"task1_qa_dev.txt":     "1 who?\tAnn, Bo, Jr.\n",
	"task2_recs_dev.txt":   "1 what next?\tDusk, Dawn\n",
	"task3_qarecs_dev.txt": "1 what next?\tDusk, Dawn\n2 who?\tBo, Jr., Ann\n3 and then?\tDawn, Dusk\n\n",
	"task4_reddit_dev.txt": "1 | so ?\tmeh : | no |\n\n",
}

func TestTasks(t *testing.T) {
	var got []any
	for _, r := range ct.Build(t, options, originals.Write(t)).Records {
		for _, turn := range r.Dialog {
			if turn.IsReply() {
				got = append(got, []any{turn.Roles[0], turn.Tasks[0], turn.Answers})
			}
		}
	}
	ct.Equal(t, got, `[["SYSTEM", "QA", ["Ann", "Bo, Jr."]], ["SYSTEM", "REC", ["Dusk, Dawn"]], ["SYSTEM", "REC", ["Dusk, Dawn"]],
		["SYSTEM", "QA", ["Bo, Jr.", "Ann"]], ["SYSTEM", "REC", ["Dawn, Dusk"]], ["ROLE2", "CC", null]]`)
}

func TestRepack(t *testing.T) {
	repack := ct.Files{
		"task1_qa_pipe_dev.txt":         "1 who?\tAnn|Bo, Jr.\n",
		"task2_recs_dev.txt":            originals["task2_recs_dev.txt"],
		"task3_qarecs_pipe_dev.txt":     "1 what next?\tDusk, Dawn\n2 who?\tBo, Jr.|Ann\n3 and then?\tDawn, Dusk\n\n",
		"task4_reddit_pipeless_dev.txt": "1  __PIPE__  so ?\tmeh :  __PIPE__  no  __PIPE__ \n\n",
	}
	want, got := ct.Build(t, options, originals.Write(t)), ct.Build(t, options, repack.Write(t))
	out := t.TempDir()
	_, err := pipeline.Linearize(t.Context(), got.Folder, out, pipeline.LinearizeOptions{Format: "source", Adapters: options.Adapters})
	ct.Must(t, err)
	written := ct.Load(t, os.DirFS(out))
	for i, r := range got.Records {
		if !reflect.DeepEqual(r.Dialog, want.Records[i].Dialog) {
			t.Errorf("%s differs from the original: %+v", r.ID, r.Dialog)
		}
		if text := written["movie_dialog/"+r.Subset+"/"+r.Source.File]; !slices.Equal(ct.Fields(text), ct.Fields(repack[r.Source.File])) {
			t.Errorf("%s was written back as %q", r.ID, text)
		}
	}
	if both := ct.Build(t, options, repack.Write(t), originals.Write(t)); !reflect.DeepEqual(both.Records, want.Records) || len(both.Ignored) != 4 {
		t.Errorf("the originals did not win; ignored: %v", both.Ignored)
	}
}

func TestRedditOddities(t *testing.T) {
	got := ct.Build(t, options, ct.Files{
		"task4_reddit_test.txt": "1 a\t\tb\tc\n2 unanswered\n\n", "task4_reddit_cand-test.txt": "1 x | y\n\n1 z\n\n",
	}.Write(t))
	ct.Equal(t, []any{got.Records[0].Dialog[1].Utterance, got.Records[0].Dialog[2].Utterance, got.Rules()}, `["b\tc", "unanswered", "extra-tab no-reply"]`)
	ct.Equal(t, ct.Collect(t, got.Corpus.Entries(t.Context(), "movie_dialog", "task4_reddit/candidates-test")),
		`[{"index": 0, "text": "x | y"}, {"index": 1, "text": "z"}]`)
}

func ExampleNew() {
	m, _ := moviedialog.New().Recognize("/data/task3_qarecs_pipe_train.txt", nil)
	fmt.Println(m.Subset)
	// Output: task3_qarecs
}
