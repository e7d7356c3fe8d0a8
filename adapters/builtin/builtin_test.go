package builtin_test

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adaptertest"
	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/internal/app/demo"
	"github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

// sampleOf returns an adapter's files from the demo.
func sampleOf(t testing.TB, adapter adapters.Adapter) corpustest.Files {
	t.Helper()
	pathPrefixes := map[string][]string{
		"babi":             {"tasks_"},
		"dialog_babi":      {"dialog-"},
		"cbt":              {"CBTest"},
		"wikimovies":       {"movieqa"},
		"movie_dialog":     {"movie_dialog", "task4"},
		"dbll":             {"dbll"},
		"simple_questions": {"Simple"},
		"hitl":             {"mturk"},
		"task_talk":        {"talk"},
		"fbdialog":         {"own/helpdesk"},
		"dialogzoo":        {"own/errands"},
		"parlai":           {"own/pottery"},
		"chat":             {"own/library"},
		"table":            {"own/ferry"},
	}

	descriptor := adapter.Describe()
	prefixes := pathPrefixes[descriptor.Name]
	if descriptor.Collection != "" {
		prefixes = []string{descriptor.Collection + "/" + descriptor.Name + "/"}
	}

	sample := corpustest.Files{}
	for name, text := range corpustest.Load(t, demo.Files()) {
		for _, prefix := range prefixes {
			if strings.HasPrefix(name, prefix) {
				sample[name] = text
			}
		}
	}
	return sample
}

func TestConformance(t *testing.T) {
	for _, adapter := range builtin.Adapters() {
		t.Run(adapter.Describe().Name, func(t *testing.T) {
			t.Parallel()
			adaptertest.Run(t, adapter, os.DirFS(sampleOf(t, adapter).Write(t)))
		})
	}
}

// A job can be resumed only if its adapters are the same values as before.
func TestAdaptersAreEqualEachTime(t *testing.T) {
	if !slices.Equal(builtin.Adapters(), builtin.Adapters()) {
		t.Error("two calls of Adapters gave adapters that are not equal")
	}
}

// buildFile builds a corpus of one file.
func buildFile(t *testing.T, name, text string) corpustest.Result {
	t.Helper()
	options := pipeline.Options{Adapters: builtin.Adapters()}
	return corpustest.Build(t, options, corpustest.Files{name: text}.Write(t))
}

func TestRenamedFilesAreRecognizedByContent(t *testing.T) {
	// The demo's lists of liked films are too short to be recognized.
	const likes = "1 I liked A, B, C, D, E, F, and G. What else?\tH\n"
	files := corpustest.Load(t, demo.Files())
	files["likes/task2_recs_train.txt"] = likes
	files["likes/task3_qarecs_train.txt"] = likes + "2 Who made it?\tI\n"

	for _, file := range []string{
		"tasks_1-20_v1-2/en/qa1_single-supporting-fact_train.txt",
		"tasks_1-20_v1-2/en/qa8_lists-sets_train.txt",
		"tasks_1-20_v1-2/en/qa19_path-finding_train.txt",
		"dialog-bAbI-tasks/dialog-babi-task5-full-dialogs-trn.txt",
		"dialog-bAbI-tasks/dialog-babi-task6-dstc2-dev.txt",
		"CBTest/data/cbtest_CN_train.txt",
		"dbll/babi/babi1_p0.5_rl9_ask_for_answer_train.txt",
		"SimpleQuestions_v2/annotated_fb_data_train.txt",
		"likes/task2_recs_train.txt",
		"likes/task3_qarecs_train.txt",
		"own/errands_train.jsonl",
		"own/library_train.jsonl",
		"own/ferry_train.csv",
		"own/pottery_train.txt",
	} {
		t.Run(path.Base(file), func(t *testing.T) {
			want := buildFile(t, path.Base(file), files[file]).Records[0]
			got := buildFile(t, "copy of mine (train).dat", files[file]).Records[0]
			if got.Dataset != want.Dataset {
				t.Errorf("got the dataset %q, want %q", got.Dataset, want.Dataset)
			}
			if got.Split != "train" {
				t.Errorf("got the split %q, want train", got.Split)
			}
			if diff := cmp.Diff(want.Dialog, got.Dialog); diff != "" {
				t.Errorf("the turns differ (-named +renamed):\n%s", diff)
			}
		})
	}
}

func TestRenamedResourcesAreRecognizedByContent(t *testing.T) {
	files := corpustest.Load(t, demo.Files())
	for _, c := range []struct{ file, want string }{
		{file: "dialog-bAbI-tasks/dialog-babi-candidates.txt", want: "dialog_babi/candidates"},
		{file: "dialog-bAbI-tasks/dialog-babi-kb-all.txt", want: "dialog_babi/kb"},
		{file: "CBTest/data/cbt_train.txt", want: "cbt/books/x"},
		{file: "movieqa/knowledge_source/wiki_ie.txt", want: "wikimovies/ie"},
		{file: "SimpleQuestions_v2/freebase-subsets/freebase-FB2M.txt", want: "simple_questions/x"},
	} {
		t.Run(path.Base(c.file), func(t *testing.T) {
			got := buildFile(t, "x.txt", files[c.file]).Corpus.Manifest.Files[1].Path
			if want := "resources/" + c.want + "-00000.parquet"; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func ExampleAdapters() {
	for _, adapter := range builtin.Adapters()[:3] {
		fmt.Println(adapter.Describe().Name)
	}
	// Output:
	// babi
	// dialog_babi
	// cbt
}
