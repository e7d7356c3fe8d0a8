package moviedialog_test

import (
	"fmt"
	"os"
	"path"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/moviedialog"
	"github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

func options() pipeline.Options {
	return pipeline.Options{Adapters: []adapters.Adapter{moviedialog.New()}}
}

func originalFiles() corpustest.Files {
	return corpustest.Files{
		"entities.txt":         "Ann\nBo, Jr.\nDusk\nDawn\n",
		"task1_qa_dev.txt":     "1 who?\tAnn, Bo, Jr.\n",
		"task2_recs_dev.txt":   "1 what next?\tDusk, Dawn\n",
		"task3_qarecs_dev.txt": "1 what next?\tDusk, Dawn\n2 who?\tBo, Jr., Ann\n3 and then?\tDawn, Dusk\n\n",
		"task4_reddit_dev.txt": "1 | so ?\tmeh : | no |\n\n",
	}
}

// repackFiles holds the same dialogs as originalFiles, in ParlAI's form.
func repackFiles() corpustest.Files {
	return corpustest.Files{
		"task1_qa_pipe_dev.txt":         "1 who?\tAnn|Bo, Jr.\n",
		"task2_recs_dev.txt":            "1 what next?\tDusk, Dawn\n",
		"task3_qarecs_pipe_dev.txt":     "1 what next?\tDusk, Dawn\n2 who?\tBo, Jr.|Ann\n3 and then?\tDawn, Dusk\n\n",
		"task4_reddit_pipeless_dev.txt": "1  __PIPE__  so ?\tmeh :  __PIPE__  no  __PIPE__ \n\n",
	}
}

func TestOnlyAnswersToQuestionsAreSplitIntoNames(t *testing.T) {
	var got []string
	for _, record := range corpustest.Build(t, options(), originalFiles().Write(t)).Records {
		for _, turn := range record.Dialog {
			if turn.IsReply() {
				got = append(got, fmt.Sprintf("%s: %s %s %q", record.Subset, turn.Roles, turn.Tasks, turn.Answers))
			}
		}
	}

	want := []string{
		`task1_qa: [SYSTEM] [QA] ["Ann" "Bo, Jr."]`,
		`task2_recs: [SYSTEM] [REC] ["Dusk, Dawn"]`,
		`task3_qarecs: [SYSTEM] [REC] ["Dusk, Dawn"]`,
		`task3_qarecs: [SYSTEM] [QA] ["Bo, Jr." "Ann"]`,
		`task3_qarecs: [SYSTEM] [REC] ["Dawn, Dusk"]`,
		`task4_reddit: [ROLE2] [CC] []`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the replies differ (-want +got):\n%s", diff)
	}
}

func TestRepack(t *testing.T) {
	original := corpustest.Build(t, options(), originalFiles().Write(t))
	repack := corpustest.Build(t, options(), repackFiles().Write(t))

	t.Run("gives the turns of the original", func(t *testing.T) {
		for i, record := range repack.Records {
			if diff := cmp.Diff(original.Records[i].Dialog, record.Dialog); diff != "" {
				t.Errorf("%s differs (-original +repack):\n%s", record.ID, diff)
			}
		}
	})
	t.Run("is written back as it was", func(t *testing.T) {
		out := t.TempDir()
		asSource := pipeline.LinearizeOptions{Format: "source", Adapters: options().Adapters}
		_, err := pipeline.Linearize(t.Context(), repack.Folder, out, asSource)
		corpustest.Must(t, err)

		written := corpustest.Load(t, os.DirFS(out))
		for _, record := range repack.Records {
			file := record.Source.File
			got := corpustest.Fields(written[path.Join("movie_dialog", record.Subset, file)])
			want := corpustest.Fields(repackFiles()[file])
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("%s differs (-want +got):\n%s", file, diff)
			}
		}
	})
	t.Run("is passed over beside the original", func(t *testing.T) {
		both := corpustest.Build(t, options(), repackFiles().Write(t), originalFiles().Write(t))
		if diff := cmp.Diff(original.Records, both.Records); diff != "" {
			t.Errorf("the records differ (-original +both):\n%s", diff)
		}
		if len(both.Ignored) != len(repackFiles()) {
			t.Errorf("got the ignored files %v, want the %d of the repack", both.Ignored, len(repackFiles()))
		}
	})
}

func TestReddit(t *testing.T) {
	built := corpustest.Build(t, options(), corpustest.Files{
		"task4_reddit_test.txt":      "1 a\t\tb\tc\n2 unanswered\n\n",
		"task4_reddit_cand-test.txt": "1 x | y\n\n1 z\n\n",
	}.Write(t))

	t.Run("oddities are kept, with warnings", func(t *testing.T) {
		turns := built.Records[0].Dialog
		corpustest.Equal(t, turns[1].Utterance, `"b\tc"`)
		corpustest.Equal(t, turns[2].Utterance, `"unanswered"`)
		corpustest.Equal(t, built.Rules(), `"extra-tab no-reply"`)
	})
	t.Run("candidates are a resource of their split", func(t *testing.T) {
		entries := built.Corpus.Entries(t.Context(), "movie_dialog", "task4_reddit/candidates-test")
		corpustest.Equal(t, corpustest.Collect(t, entries),
			`[{"index": 0, "text": "x | y"}, {"index": 1, "text": "z"}]`)
	})
}

func ExampleNew() {
	m, _ := moviedialog.New().Recognize("/data/task3_qarecs_pipe_train.txt", nil)
	fmt.Println(m.Subset)
	// Output: task3_qarecs
}
