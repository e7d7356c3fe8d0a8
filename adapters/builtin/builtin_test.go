package builtin_test

import (
	"fmt"
	"maps"
	"path"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/babizoo/babizoo/adapters/adaptertest"
	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/internal/app/demo"
	"github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

// samples gives the start of the paths of each adapter's files in the demo.
var samples = map[string][]string{
	"babi": {"tasks_"}, "dialog_babi": {"dialog-"}, "cbt": {"CBTest"}, "wikimovies": {"movieqa"},
	"movie_dialog": {"movie_dialog", "task4"}, "dbll": {"dbll"}, "simple_questions": {"Simple"},
	"hitl": {"mturk"}, "task_talk": {"talk"}, "fbdialog": {"own/helpdesk"}, "dialogzoo": {"own/errands"},
}

func TestConformance(t *testing.T) {
	for _, adapter := range builtin.Adapters() {
		t.Run(adapter.Describe().Name, func(t *testing.T) {
			t.Parallel()
			sample := fstest.MapFS{}
			for name, text := range corpustest.Load(t, demo.Files()) {
				for _, prefix := range samples[adapter.Describe().Name] {
					if strings.HasPrefix(name, prefix) {
						sample[name] = &fstest.MapFile{Data: []byte(text)}
					}
				}
			}
			adaptertest.Run(t, adapter, sample)
		})
	}
}

func TestRenamedFilesAreToldByContent(t *testing.T) {
	o := pipeline.Options{Adapters: builtin.Adapters()}
	sample := corpustest.Load(t, demo.Files())
	const likes = "1 I liked A, B, C, D, E, F, and G. What else?\tH\n"
	maps.Copy(sample, corpustest.Files{"likes/task2_recs_train.txt": likes, "likes/task3_qarecs_train.txt": likes + "2 Who made it?\tI\n"})
	for _, name := range []string{
		"tasks_1-20_v1-2/en/qa1_single-supporting-fact_train.txt", "tasks_1-20_v1-2/en/qa8_lists-sets_train.txt",
		"tasks_1-20_v1-2/en/qa19_path-finding_train.txt", "dialog-bAbI-tasks/dialog-babi-task5-full-dialogs-trn.txt",
		"dialog-bAbI-tasks/dialog-babi-task6-dstc2-dev.txt", "CBTest/data/cbtest_CN_train.txt",
		"dbll/babi/babi1_p0.5_rl9_ask_for_answer_train.txt", "SimpleQuestions_v2/annotated_fb_data_train.txt",
		"likes/task2_recs_train.txt", "likes/task3_qarecs_train.txt", "own/errands_train.jsonl",
	} {
		want := corpustest.Build(t, o, corpustest.Files{path.Base(name): sample[name]}.Write(t)).Records[0]
		got := corpustest.Build(t, o, corpustest.Files{"copy of mine (train).dat": sample[name]}.Write(t)).Records[0]
		if got.Dataset != want.Dataset || got.Split != "train" || !reflect.DeepEqual(got.Dialog, want.Dialog) {
			t.Errorf("%s was read as %s, or to other turns", name, got.ID)
		}
	}
}

func TestRenamedResourcesAreToldByContent(t *testing.T) {
	sample := corpustest.Load(t, demo.Files())
	for name, want := range map[string]string{
		"dialog-bAbI-tasks/dialog-babi-candidates.txt": "dialog_babi/candidates", "dialog-bAbI-tasks/dialog-babi-kb-all.txt": "dialog_babi/kb",
		"CBTest/data/cbt_train.txt": "cbt/books/x", "movieqa/knowledge_source/wiki_ie.txt": "wikimovies/ie",
		"SimpleQuestions_v2/freebase-subsets/freebase-FB2M.txt": "simple_questions/x",
	} {
		got := corpustest.Build(t, pipeline.Options{Adapters: builtin.Adapters()}, corpustest.Files{"x.txt": sample[name]}.Write(t))
		if path := got.Corpus.Manifest.Files[1].Path; path != "resources/"+want+"-00000.parquet" {
			t.Errorf("%s became %s", name, path)
		}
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
