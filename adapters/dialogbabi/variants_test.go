package dialogbabi_test

import (
	"testing"

	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/corpus"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

const call = "thai for two\tapi_call thai oslo two cheap\n"

func buildAmongAll(t *testing.T, files ct.Files) ct.Result {
	t.Helper()
	return ct.Build(t, pipeline.Options{Adapters: builtin.Adapters()}, files.Write(t))
}

// listsOf returns the entries of the resources that each subset uses.
func listsOf(t *testing.T, built ct.Result) map[string][]string {
	t.Helper()
	lists := map[string][]string{}
	for _, file := range built.Corpus.Manifest.Files {
		if file.Kind != corpus.KindRecords {
			continue
		}
		for _, name := range file.Uses {
			for _, entry := range ct.Collect(t, built.Corpus.Entries(t.Context(), file.Dataset, name)) {
				lists[file.Subset] = append(lists[file.Subset], entry.Text)
			}
		}
	}
	return lists
}

func TestEachOfSeveralRepliesIsRight(t *testing.T) {
	built := buildAmongAll(t, ct.Files{"dialog-babi-task5-full-dialogs-dev.txt": "1 hi\twhere|for how many\n2 " + call})
	ct.Equal(t, built.Records[0].Dialog[1], `{"roles": ["SYSTEM"], "utterance": "where", "line_id": 1,
		"tasks": ["DCRG"], "answers": ["where", "for how many"], "answer_kind": "any"}`)
}

func TestAProfileIsContextAndItsDatasetHasItsOwnCandidates(t *testing.T) {
	built := buildAmongAll(t, ct.Files{
		"dialog-babi-candidates.txt":          "1 hello\n",
		"dialog-babi-task1-API-calls-trn.txt": "1 " + call,
		"styled-candidates.txt":               "1 good day\n",
		"styled-trn.txt":                      "1 young formal\n2 " + call,
	})
	styled := built.Records[0]
	ct.Equal(t, ct.Turns(styled),
		`["NARRATOR: young formal", "*USER: thai for two", "*SYSTEM: api_call thai oslo two cheap"]`)
	ct.Equal(t, styled.Dialog[2].Tasks, `["DCRG", "DST"]`)
	ct.Equal(t, listsOf(t, built), `{"styled": ["good day"], "task1": ["hello"]}`)
}

func TestALostTabIsNoProfile(t *testing.T) {
	files := ct.Files{"dialog-babi-task1-API-calls-trn.txt": "1 hi hello\n2 " + call}
	_ = ct.Fails(t, pipeline.Options{Adapters: builtin.Adapters()}, files.Write(t), ":1: error[missing-tab]")
}

func TestASplitThatIsGluedToItsTask(t *testing.T) {
	built := buildAmongAll(t, ct.Files{
		"dialog-babi-candidates.txt":             "1 hello\n",
		"dialog-babi-task6-dstc2-candidates.txt": "1 welcome\n",
		"dialog-babi-task1tst-OOV.txt":           "1 hi\thello\n",
		"dialog-babi-task6dev.txt":               "1 hi\twelcome\n",
	})
	ct.Equal(t, []string{built.Records[0].ID, built.Records[1].ID},
		`["dialog_babi/task1/test_oov/0", "dialog_babi/task6/validation/0"]`)
	ct.Equal(t, listsOf(t, built), `{"task1": ["hello"], "task6": ["welcome"]}`)
}
