package pipeline_test

import (
	"fmt"
	"path"
	"regexp"
	"strings"
	"testing"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

func TestARefusalNamesTheNearestFormatAndTheCause(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name, text string
		want       []string
	}{
		{
			"words for rewards",
			"1 hi\thello\n2 bye\tso long\tgood\n",
			[]string{"fbdialog", "line 2", `"good" is not a number`},
		},
		{"too many fields", "1 a\tb\t\tc\td\n", []string{"fbdialog", "line 1", "more fields"}},
		{"no replies", "1 hi\t\n2 bye\t\n", []string{"fbdialog", "no line at its start has a reply"}},
		{"no IDs", "who rowed the skiff\tOlga\n", []string{"no IDs", "babizoo.yaml", "{user: 1, reply: 2}"}},
		{"ParlAI's fields without tabs", "text:hi labels:hello\n", []string{"parlai", "line 1", "a tab is missing"}},
		{"no-break spaces", "1 A.\n2 B.\n3\u00a0Who?\tA\t1\n", []string{"line 3", "no-break space"}},
		{
			"a spreadsheet's quotes",
			"\"1 hi\"\t\"hello\"\n",
			[]string{"fbdialog", "line 1", "a spreadsheet may have put quotes"},
		},
		{"prose", "It was a long night.\n", []string{"first line has no ID"}},
		{"a faulty story", story + "1 A.\n2 Who?\tA\t5\n", []string{":4: error[supporting-fact]", "read as babi"}},
		{"a cloze test without answers", cloze("?") + cloze("?"), []string{"seems to have no gold answers"}},
		{"stories without answers", "1 Olga rows.\n2 Who rows?\t\t1\n", []string{"seems to have no gold answers"}},
		{"choices without answers", "1 a\tNONE\t\tb|c\n2 d\tNONE\t\te|f\n", []string{"seems to have no gold answers"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			assertFinding(t, ct.Fails(t, options(), ct.Files{"x_test.txt": test.text}.Write(t), test.want...))
		})
	}
}

func TestWhatARefusalSuggestsWorks(t *testing.T) {
	t.Parallel()
	t.Run("a dataset", func(t *testing.T) {
		source := ct.Files{"x_test.txt": "m.01\tfilm.director\tm.02\twho directed it\n"}.Write(t)
		_ = ct.Fails(t, options(), source, "pass --dataset simple_questions")
		got := ct.Build(t, withBuiltin(pipeline.Options{Dataset: "simple_questions"}), source)
		assertEqual(t, "records", len(got.Records), 1)
	})

	t.Run("a description", func(t *testing.T) {
		files := ct.Files{"x_test.txt": "who rowed the skiff\tOlga\nwho steered it\tPiet\n"}
		err := ct.Fails(t, options(), files.Write(t), "files: ")
		files["babizoo.yaml"] = regexp.MustCompile(`files: .*`).FindString(err.Error())
		assertEqual(t, "records", len(ct.Build(t, options(), files.Write(t)).Records), 2)
	})
}

func TestAFileThatLooksLikeDataIsNotPassedOverInSilence(t *testing.T) {
	t.Parallel()
	got := ct.Build(t, options(), ct.Files{
		"qa1_train.txt": story,

		"data_train.arrow":          "\xff\xff\xff\xff\x00\x01",
		"entities.txt":              "Olga\n",
		"license_plates_train.txt":  "AB 123\n",
		"more.xlsx":                 "PK\x03\x04",
		"schema_guided_train.jsonl": `{"x": 1}` + "\n",
		"stories.test":              "Once.\n",

		"LICENSE-DATA.txt":     "Ours.\n",
		"README.txt":           "Hello.\n",
		"requirements-dev.txt": "ruff\n",
		"schema.json":          "{}",
		"train.py":             "pass\n",
	}.Write(t))

	var warned []string
	for _, finding := range got.Findings {
		warned = append(warned, finding.Rule+" "+path.Base(finding.File))
	}
	assertEqual(t, "warnings", warned, []string{
		"not-recognized data_train.arrow",
		"not-recognized license_plates_train.txt",
		"not-recognized more.xlsx",
		"not-recognized schema_guided_train.jsonl",
		"not-recognized stories.test",
		"not-recognized entities.txt",
	})
}

func TestAHeadThatSaysTooLittleIsReadOn(t *testing.T) {
	t.Parallel()
	var statements strings.Builder
	for id := 1; id <= 3000; id++ {
		fmt.Fprintf(&statements, "%d Olga rows the skiff for the day.\n", id)
	}
	long := strings.Repeat("word ", 15_000)

	tests := []struct{ name, file, text, want string }{
		{"a story", "x_train.txt", statements.String() + "3001 Who rows?\tOlga\t3000\n", "babi"},
		{"a first turn", "x_train.txt", "1 " + long + "\thello\n", "fbdialog"},
		{"ParlAI's first field", "x_train.txt", "text:" + long + "\tlabels:hello\tepisode_done:True\n", "parlai"},
		{
			"knowledge",
			"x_train.jsonl",
			`{"knowledge": {"type": "text", "value": "` + long + `"}, ` + dialogZooLine("a")[1:],
			"dialogzoo",
		},
		{"a system prompt", "x_train.jsonl", `{"system": "` + long + `", ` + chatLine[1:], "chat"},
		{
			"a table's first column",
			"x_train.json",
			`[{"notes": "` + long + `", "question": "a", "answer": "b"}]`,
			"table",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			o := withBuiltin(pipeline.Options{Split: "train", Stdin: strings.NewReader(test.text)})
			piped := ct.Build(t, o, "-")
			saved := ct.Build(t, options(), ct.Files{test.file: test.text}.Write(t))
			assertEqual(t, "dataset", saved.Records[0].Dataset, test.want)
			assertEqual(t, "the turns from standard input", piped.Records[0].Dialog, saved.Records[0].Dialog)
		})
	}
}
