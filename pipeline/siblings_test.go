package pipeline_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/babi"
	"github.com/babizoo/babizoo/internal/base/table"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

// These tests are of files that other people have made in the formats of the bAbI family.

// booking is a dialog in the format of dialog bAbI.
const booking = "1 hi\thello\n2 thai in oslo for two, cheap\tapi_call thai oslo two cheap\n"

// cloze returns a question in the format of CBT.
func cloze(answer string) string {
	var text strings.Builder
	for id := 1; id <= 20; id++ {
		fmt.Fprintf(&text, "%d This is a b c d e f g h i j .\n", id)
	}
	return text.String() + "21 It is XXXXX .\t" + answer + "\t\ta|b|c|d|e|f|g|h|i|j\n\n"
}

// claimsOf returns what a corpus of one dataset says of it: its name, its licence and its first record's locale.
func claimsOf(got ct.Result) string {
	dataset := got.Corpus.Manifest.Datasets[0]
	return dataset.Name + "; " + dataset.License + "; " + got.Records[0].Locale
}

func TestOnlyADatasetsOwnFilesGetItsLicenceAndLocale(t *testing.T) {
	t.Parallel()
	const (
		spanish = "1 Olga fue al muelle.\n2 Dónde está Olga?\tmuelle\t1\n"
		russian = "1 здравствуйте\tдобрый вечер\n2 столик\tapi_call a b c d\n"
		titled  = "qa1_single-supporting-fact_train.txt"
	)
	tests := []struct {
		name    string
		files   ct.Files
		dataset string
		want    string
	}{
		{name: "the release's name", files: ct.Files{titled: story}, want: "babi; CC BY 3.0; en"},
		{name: "the release's folder", files: ct.Files{"en-valid/qa1_train.txt": story}, want: "babi; CC BY 3.0; en"},
		{name: "a task's number alone", files: ct.Files{"clean/qa1_train.txt": story}, want: "babi; not known; und"},
		{name: "a task that bAbI lacks", files: ct.Files{"en/qa21_train.txt": story}, want: "babi; not known; und"},
		{name: "a name of its own", files: ct.Files{"tales_train.txt": story}, want: "babi; not known; und"},
		{name: "a translated story", files: ct.Files{titled: spanish}, want: "babi; not known; und"},
		{
			name:  "its own and a sibling",
			files: ct.Files{titled: story, "tales_train.txt": story},
			want:  "babi; CC BY 3.0; not known for files in tales; en",
		},
		{
			name:  "a translated dialog",
			files: ct.Files{"dialog-babi-task1-API-calls-trn.txt": russian},
			want:  "dialog_babi; not known; und",
		},
		{
			name:  "a derived dialog under the release's name",
			files: ct.Files{"dialog-babi-task1-API-calls-trn.txt": "1 hi\thello|good day\n"},
			want:  "dialog_babi; not known; und",
		},
		{
			name:  "a sibling beside the release's candidates",
			files: ct.Files{"ours_train.txt": booking, "dialog-babi-candidates.txt": "1 hello\n"},
			want:  "dialog_babi; not known; und",
		},
		{name: "a cloze test", files: ct.Files{"tales_train.txt": cloze("a")}, want: "cbt; not known; und"},
		{
			name:  "questions about Wikidata",
			files: ct.Files{"facts_train.txt": "Q7\tR50\tQ8\twhat did she write\n"},
			want:  "simple_questions; not known; und",
		},
		{
			name:    "a dataset by request",
			files:   ct.Files{"x_train.txt": question},
			dataset: "wikimovies",
			want:    "wikimovies; not known; und",
		},
		{
			name:  "a description",
			files: ct.Files{"tales_train.txt": spanish, "babizoo.yaml": "license: MIT\nlocale: es"},
			want:  "babi; MIT; es",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := ct.Build(t, withBuiltin(pipeline.Options{Dataset: test.dataset}), test.files.Write(t))
			assertEqual(t, "claims", claimsOf(got), test.want)
			if strings.HasSuffix(test.want, "und") {
				assertEqual(t, "citation", got.Corpus.Manifest.Datasets[0].Citation, "")
				for _, finding := range got.Findings {
					if finding.Rule == "published-count" {
						t.Errorf("got the finding %v", finding)
					}
				}
			}
		})
	}
}

func TestASiblingStaysOneInJSONL(t *testing.T) {
	t.Parallel()
	source := ct.Files{"tales_train.txt": story}.Write(t)
	exported := mustBuild(t, withBuiltin(pipeline.Options{Format: "jsonl"}), source)
	got := ct.Build(t, options(), filepath.Join(exported, "records", "babi", "tales", "train-00000.jsonl"))
	assertEqual(t, "claims", claimsOf(got), "babi; not known; und")
}

// ownStories is a program's own dataset, made from a built-in adapter.
type ownStories struct{ adapters.Adapter }

func (o ownStories) Describe() adapters.Descriptor {
	d := o.Adapter.Describe()
	d.Name = "ours"
	d.License = "MIT"
	return d
}

func TestAnAdapterUnderAnotherNameKeepsItsClaims(t *testing.T) {
	t.Parallel()
	o := pipeline.Options{Adapters: []adapters.Adapter{ownStories{Adapter: babi.New()}}}
	got := ct.Build(t, o, ct.Files{"tales_train.txt": story}.Write(t))
	assertEqual(t, "claims", claimsOf(got), "ours; MIT; en")
}

// storyRow is a row of Hugging Face's babi_qa.
type storyRow struct {
	Story storyColumns `json:"story"`
}

type storyColumns struct {
	ID            []string   `json:"id"`
	Type          []int      `json:"type"`
	Text          []string   `json:"text"`
	SupportingIDs [][]string `json:"supporting_ids"`
	Answer        []string   `json:"answer"`
}

// storyTable returns the story as a file of Hugging Face's, in a format of package table.
func storyTable(t *testing.T, format string) string {
	t.Helper()
	var out strings.Builder
	writer := table.NewWriter[storyRow](&out, format)
	ct.Must(t, writer.Write(&storyRow{Story: storyColumns{
		ID:            []string{"1", "2"},
		Type:          []int{0, 1},
		Text:          []string{"Zoë is in the den.", "Where is Zoë?"},
		SupportingIDs: [][]string{{}, {"1"}},
		Answer:        []string{"", "den"},
	}}))
	ct.Must(t, writer.Close())
	return out.String()
}

func TestHuggingFacesParquetIsReadUnlessTheOriginalIsThere(t *testing.T) {
	t.Parallel()
	files := ct.Files{"en-qa1/train-00000-of-00001.parquet": storyTable(t, table.Parquet)}
	copied := ct.Build(t, options(), files.Write(t))
	assertEqual(t, "claims", claimsOf(copied), "babi; CC BY 3.0; en")

	files["en/qa1_train.txt"] = story
	both := ct.Build(t, options(), files.Write(t))
	assertEqual(t, "ids", recordIDs(both.Records), recordIDs(copied.Records))
	assertEqual(t, "turns", both.Records[0].Dialog, copied.Records[0].Dialog)
	assertEqual(t, "the file", both.Records[0].Source.File, "qa1_train.txt")
}

// ownRows is a program's own adapter for Hugging Face's rows.
type ownRows struct{ ownStories }

func (o ownRows) Recognize(path string, head []byte) (adapters.Match, bool) {
	m, ok := o.Adapter.Recognize(path, head)
	m.Repack = false
	return m, ok
}

func TestAProgramKeepsItsOwnAdapterForHuggingFacesRows(t *testing.T) {
	t.Parallel()
	o := options()
	o.Adapters = append(o.Adapters, ownRows{ownStories{Adapter: babi.New()}})
	got := ct.Build(t, o, ct.Files{"x_train.jsonl": storyTable(t, table.JSONL)}.Write(t))
	assertEqual(t, "dataset", got.Records[0].Dataset, "ours")
}

func TestPunctuationDoesNotDecideTheFormat(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name, text  string
		want, other string // the dataset that is taken, and the one that the summary offers
	}{
		{"a story", "1 Olga rows.\n2 Olga rests.\n3 Who rests?\tOlga\t2\n", "babi", "fbdialog"},
		{"a story that cites its first line", "1 Olga rows.\n2 Who rows?\tOlga\t1\n", "babi", "fbdialog"},
		{"a story that pandas has saved", "1 Olga rows.\n2 Olga rests.\n3 Who rests?\tOlga\t2.0\n", "babi", "fbdialog"},
		{"a reward that could be a fact", "1 Olga rows.\n2 Who rows?\tOlga\t1.0\n", "fbdialog", "babi"},
		{"a story without facts", "1 Olga rows.\n2 Who rows today?\tOlga\n", "babi", "fbdialog"},
		{"a story in Chinese", "1 奥尔加去了码头。\n2 奥尔加在哪里？\t码头\t1\n", "babi", "fbdialog"},
		{"a story that counts from 0", "0 Olga rows.\n1 Who rows?\tOlga\t0\n", "babi", "fbdialog"},
		{"a dialog with a persona", "1 I row.\n2 How are you?\tI am well, and you?\n", "fbdialog", "babi"},
		{"a dialog with rewards", "1 I row.\n2 Who rows?\tOlga\t0.5\n", "fbdialog", ""},
		{"a lesson", "1 Who rows?\tOlga\t0\n2 Right.\t\t1.0\n", "dbll", "fbdialog"},
		{"a dialog", "1 Hello.\tGood day.\n2 Bye.\tSo long.\n", "fbdialog", ""},
	}
	withoutPunctuation := strings.NewReplacer(".\n", "\n", ".\t", "\t", "?", "", "。", "", "？", "")
	for _, test := range tests {
		for i, text := range []string{test.text, withoutPunctuation.Replace(test.text)} {
			t.Run(fmt.Sprint(test.name, " ", i), func(t *testing.T) {
				source := ct.Files{"x_train.txt": text}.Write(t)
				got := ct.Build(t, options(), source)
				assertEqual(t, "dataset", got.Records[0].Dataset, test.want)
				if test.other == "" {
					assertEqual(t, "remarks", got.Remarks, nil)
					return
				}

				if len(got.Remarks) != 1 || !strings.Contains(got.Remarks[0].Text, "--dataset "+test.other) {
					t.Fatalf("got the remarks %v, want one that offers %s", got.Remarks, test.other)
				}
				chosen := ct.Build(t, withBuiltin(pipeline.Options{Dataset: test.other}), source)
				assertEqual(t, "the chosen dataset", chosen.Records[0].Dataset, test.other)
				assertEqual(t, "remarks after the choice", chosen.Remarks, nil)
			})
		}
	}
}

func TestAnotherEncodingDoesNotHideTheSecondReading(t *testing.T) {
	t.Parallel()
	files := ct.Files{"x_train.txt": strings.ReplaceAll(story, "ë", "\xeb")}
	got := ct.Build(t, withBuiltin(pipeline.Options{Encoding: "cp1252"}), files.Write(t))
	assertEqual(t, "remarks", len(got.Remarks), 1)
}

func TestVariantsAreWrittenBackAsTheyWere(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"tags":            "1 Olga rows.\t1 2\n2 Who rows?\tOlga\t1\n",
		"a story from 0":  "0 Olga rows.\n1 Who rows?\tOlga\t0\n",
		"a profile":       "0 young formal\n" + booking,
		"alternatives":    "1 hi\thello|good day\n2 thai\tapi_call thai oslo two cheap\n",
		"an empty label":  "1 hi\thello | |good day\n",
		"gaps":            "1 hi\thello\n5 bye\tso long\n0 hi\tyes\n",
		"Mem2Seq's lines": "#boats#\n0 skiff oars two\n1 how many oars\ttwo\t['two']\n",
	} {
		t.Run(name, func(t *testing.T) {
			built := ct.Build(t, options(), ct.Files{"x_train.txt": text}.Write(t))
			o := pipeline.LinearizeOptions{Format: "source", Adapters: options().Adapters}
			out, _ := mustLinearize(t, built.Folder, o)

			written, err := os.ReadFile(filepath.Join(out, built.Records[0].Dataset, "x", "x_train.txt"))
			ct.Must(t, err)
			assertEqual(t, "lines", ct.Fields(string(written)), ct.Fields(text))

			validation := pipeline.ValidateOptions{Options: options()}
			validated, err := pipeline.Validate(t.Context(), []string{built.Folder}, validation)
			ct.Must(t, err)
			assertEqual(t, "findings in the corpus", validated.Findings, nil)
		})
	}
}

func TestOnlyTheFirstOfSeveralLabelsIsLearned(t *testing.T) {
	t.Parallel()
	built := mustBuild(t, options(), ct.Files{"x_train.txt": "1 Open?\tYes.|We are.\n2 Until?\tSix.\n"}.Write(t))
	examples := readExamples(t, built)

	assertEqual(t, "completion", examples[0].Completion, "Yes.")
	assertEqual(t, "answers", examples[0].Answers, []string{"Yes.", "We are."})
	if prompt := examples[1].Prompt; !strings.Contains(prompt, "Yes.") || strings.Contains(prompt, "We are") {
		t.Errorf("got the prompt %q, want the first label alone in it", prompt)
	}
}

func TestMemnetPicksOneNameOfAList(t *testing.T) {
	t.Parallel()
	const questions = "1 who acted?\tBo Ray, Ann Lee\n1 who wrote?\tCy\n"
	built := mustBuild(t, options(), ct.Files{"full_qa_test.txt": questions}.Write(t))
	out, _ := mustLinearize(t, built, pipeline.LinearizeOptions{Format: "memnet", JSONL: true})
	files := readFolder(t, filepath.Join(out, "memnet", "wikimovies", "full"))

	ct.Equal(t, ct.JSONValues(t, files["candidates.jsonl"]), `[
		{"index": 0, "text": "Ann Lee", "tokens": ["ann", "lee"]},
		{"index": 1, "text": "Bo Ray", "tokens": ["bo", "ray"]}, {"index": 2, "text": "Cy", "tokens": ["cy"]}]`)
	if rows := files["test-00000.jsonl"]; !strings.Contains(rows, `"answer":1,"answers":[1,0]}`) {
		t.Errorf("got the rows %s, want both names as answers", rows)
	}
}

func TestOurParlAIExportIsReadAgain(t *testing.T) {
	t.Parallel()
	files := ct.Files{
		"qa1_train.txt":     story + story,
		"x/default_dev.txt": "1 a\\nb\tc|d\t1\tc|d|e\n",
		"y/default_dev.txt": story,
	}
	built := mustBuild(t, options(), files.Write(t))
	exported, summary := mustLinearize(t, built, pipeline.LinearizeOptions{Format: "parlai"})

	got := ct.Build(t, options(), exported)
	want := []string{"parlai/babi-default/validation 1", "parlai/fbdialog-default/validation 1", "parlai/qa1/train 2"}
	assertEqual(t, "splits", splitSizes(got), want)
	assertEqual(t, "examples", got.Examples, summary.Examples)
	assertEqual(t, "rules of the findings", got.Rules(), "")
	ct.Equal(t, got.Records[1].Dialog, `[
		{"roles": ["USER"], "utterance": "a\nb"},
		{"roles": ["SYSTEM"], "utterance": "c", "tasks": ["DCRG"], "answers": ["c", "d"], "answer_kind": "any",
			"candidates": ["c", "d", "e"], "reward": 1}]`)
}
