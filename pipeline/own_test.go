package pipeline_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/corpus"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

const (
	chatLine = `{"prompt": "Hi", "completion": "Hello"}` + "\n"
	faq      = "question,answer\nWhen?,At nine.\n"
)

func TestAStrayFileDoesNotStopABuild(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name, file, text string
		options          pipeline.Options
		wantCause        string
	}{
		{name: "unknown columns", file: "log_train.csv", text: "model,score\na,1\n", wantCause: "no columns question"},
		{name: "no split", file: "faq.csv", text: faq, wantCause: "does not tell its split"},
		{name: "a faulty row", file: "faq_train.csv", text: faq + "Where?\n", wantCause: "nothing in the column"},
		{name: "a faulty chat", file: "talk_train.jsonl", text: chatLine + "{\n", wantCause: "JSON"},
		{name: "preferences", file: "dpo_train.jsonl", text: `{"chosen": "a", "rejected": "b"}`, wantCause: "pair"},
		{name: "another encoding", file: "faq_train.csv", text: faq + "Zo\xeb,b\n", wantCause: "UTF-8"},
		{
			name: "an option for the other files", file: "talk_train.jsonl", text: chatLine,
			options: pipeline.Options{Task: unified.TaskDST}, wantCause: "needs annotations",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			files := ct.Files{"own_train.jsonl": dialogZooLine("Hi"), test.file: test.text}
			built := ct.Build(t, withBuiltin(test.options), files.Write(t))
			assertEqual(t, "ids", recordIDs(built.Records), []string{"dialogzoo/own/train/0"})

			i := slices.IndexFunc(built.Findings, func(f pipeline.Reported) bool { return f.Rule == "not-recognized" })
			if i < 0 || !strings.Contains(built.Findings[i].Message, test.wantCause) {
				t.Errorf("got the findings %v, want not-recognized with %q", built.Findings, test.wantCause)
			}

			alone := ct.Files{test.file: test.text}.Write(t)
			_ = ct.Fails(t, withBuiltin(test.options), alone, test.wantCause)
		})
	}
}

func TestAFileThatIsNotRecognizedGetsAdviceThatFits(t *testing.T) {
	t.Parallel()
	wrapped := ct.Files{"talk_train.json": `{"data": [` + chatLine + `]}`}
	_ = ct.Fails(t, withBuiltin(pipeline.Options{}), wrapped.Write(t), "has an object for each record")

	tabs := ct.Files{"faq_train.txt": "Frage\tAntwort\na\tb\n"}.Write(t)
	_ = ct.Fails(t, withBuiltin(pipeline.Options{}), tabs, "nearest format is table", `columns: {user: "Frage"`)
	_ = ct.Fails(t, withBuiltin(pipeline.Options{Dataset: "table"}), tabs, `columns: {user: "Frage"`)
}

func TestAFileThatIsMeantStopsABuild(t *testing.T) {
	t.Parallel()
	files := ct.Files{"qa1_train.txt": story, "faq_train.csv": faq + "Where?\n"}
	folder := files.Write(t)
	named := []string{filepath.Join(folder, "qa1_train.txt"), filepath.Join(folder, "faq_train.csv")}
	_, err := pipeline.Build(unsynced(t), named, t.TempDir(), withBuiltin(pipeline.Options{}))
	assertErrorContains(t, err, "faq_train.csv:3: error[fields]")

	files["babizoo.yaml"] = "license: MIT"
	_ = ct.Fails(t, withBuiltin(pipeline.Options{}), files.Write(t), "faq_train.csv:3: error[fields]")
}

func TestAFallbackTakesNoFileFromAnotherAdapter(t *testing.T) {
	t.Parallel()
	files := ct.Files{
		"shop_train.csv":  "1 question\tanswer\n2 prompt\tresponse\n",
		"both_train.json": strings.Replace(dialogZooLine("Hi"), "{", `{"prompt": "a", "completion": "b", `, 1),
		// No other adapter can read this, though its rows start with numbers.
		"rows_train.tsv": "id\tquestion\tanswer\n1\ta\tb\n",
	}
	built := ct.Build(t, withBuiltin(pipeline.Options{}), files.Write(t))
	assertEqual(t, "ids", recordIDs(built.Records),
		[]string{"dialogzoo/both/train/0", "fbdialog/shop.csv/train/0", "table/rows/train/0"})
}

func TestAStrayFileDoesNotChangeWhatTheOptionsApplyTo(t *testing.T) {
	t.Parallel()
	files := ct.Files{"qa1_train.txt": story, "scores.csv": "model,score\na,1\n"}
	built := ct.Build(t, withBuiltin(pipeline.Options{Split: "test", Subset: "mine"}), files.Write(t))
	assertEqual(t, "ids", recordIDs(built.Records), []string{"babi/mine/test/0"})
}

const acme = `dataset: acme
license: proprietary
citation: Ask us.
description: Our own.
locale: de
files:
  - {path: "faq*.csv", subset: faq, split: dev, task: QA, columns: {user: Frage, reply: Antwort}}
  - {path: steps, format: babi, locale: en-GB}
`

func acmeFiles() ct.Files {
	return ct.Files{
		"babizoo.yaml":          acme,
		"faq10.csv":             "Frage;Antwort\nzehn;b\n",
		"FAQ9.csv":              "Frage,Antwort\nneun,b\n",
		"steps/walk_train.txt":  "1 Ann went out.\n2 Where is Ann?\tout\t1\n",
		"more/talk_train.jsonl": chatLine,
	}
}

func TestADescriptionNamesAndReadsItsFiles(t *testing.T) {
	t.Parallel()
	sources := map[string]string{
		"a folder":   acmeFiles().Write(t),
		"an archive": ct.Files{"all.tar": tarOf(t, acmeFiles())}.Write(t),
	}
	for name, source := range sources {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			built := ct.Build(t, withBuiltin(pipeline.Options{}), source)
			var got []string
			for _, r := range built.Records {
				got = append(got, strings.Join([]string{r.ID, r.Locale, r.Source.Format, r.Dialog[0].Utterance}, " "))
			}
			assertEqual(t, "records", got, []string{
				"acme/faq/validation/0 de table neun",
				"acme/faq/validation/1 de table zehn",
				"acme/talk/train/0 de chat-completion Hi",
				"acme/walk/train/0 en-GB babi Ann went out.",
			})
			assertEqual(t, "datasets", built.Corpus.Manifest.Datasets,
				[]corpus.Dataset{{Name: "acme", Description: "Our own.", License: "proprietary", Citation: "Ask us."}})
			assertEqual(t, "warnings", built.Rules(), "")
		})
	}
}

func TestADescriptionAppliesToWhatIsNamedBelowIt(t *testing.T) {
	t.Parallel()
	folder := acmeFiles().Write(t)
	for named, want := range map[string]string{"more": "acme/talk/train/0", "faq10.csv": "acme/faq/validation/0"} {
		built := ct.Build(t, withBuiltin(pipeline.Options{}), filepath.Join(folder, named))
		assertEqual(t, named, recordIDs(built.Records), []string{want})
	}
}

func TestTheNearestDescriptionCounts(t *testing.T) {
	t.Parallel()
	files := ct.Files{
		"babizoo.yaml":      "dataset: outer\nlicense: MIT\nlocale: fr",
		"a/babizoo.yml":     "locale: it",
		"a/one_train.jsonl": chatLine,
		"b/babizoo.yaml":    "dataset: inner",
		"b/two_train.jsonl": chatLine,
		"b/qa1_x_test.txt":  story,
	}
	built := ct.Build(t, withBuiltin(pipeline.Options{}), files.Write(t))

	locales := map[string]string{}
	for _, r := range built.Records {
		locales[r.Dataset+" "+r.Source.File] = r.Locale
	}
	ct.Equal(t, locales,
		`{"outer one_train.jsonl": "it", "inner two_train.jsonl": "und", "inner qa1_x_test.txt": "und"}`)

	// A renamed dataset claims neither the licence of the format's own data nor that of a description further up.
	licenses := map[string]string{}
	for _, dataset := range built.Corpus.Manifest.Datasets {
		licenses[dataset.Name] = dataset.License
	}
	ct.Equal(t, licenses, `{"outer": "MIT", "inner": "not stated"}`)
}

func TestOneDatasetHasOneLicence(t *testing.T) {
	t.Parallel()
	files := ct.Files{"a/babizoo.yaml": "license: MIT", "a/one_train.jsonl": chatLine, "two_train.jsonl": chatLine}
	_ = ct.Fails(t, withBuiltin(pipeline.Options{}), files.Write(t), "error[conflict]", "another licence")
}

func TestMistakesInADescriptionHaveTheirLines(t *testing.T) {
	t.Parallel()
	const entry = "files:\n  - path: faq_train.csv\n    "
	tests := []struct{ text, want string }{
		{"dataset: a\nlicence: MIT", ":2: error[description]: licence: there is no such key"},
		{"license: MIT\ndataset: ../a", ":2: error[description]: dataset: the name"},
		{"locale: German please", ":1: error[description]: locale:"},
		{"dataset: a\nfiles: [", ":2: error[description]: this is not valid YAML"},
		{
			"files:\n  - path: faq_train.csv\n  - path: gone.csv",
			`:3: error[description]: files[1].path: "gone.csv" matches no file`,
		},
		{"files:\n  - path: ../a.csv", ":2: error[description]: files[0].path:"},
		{entry + "task: FAQ", ":3: error[description]: files[0].task:"},
		{entry + "task: DST", ":3: error[description]: files[0].task: the table faq_train.csv has no column"},
		{"files:\n  - {path: '*.jsonl', task: DST}", ":2: error[description]: files[0].task: the task DST needs"},
		{entry + "split: all", ":3: error[description]: files[0].split:"},
		{entry + "format: xlsx", `:3: error[description]: files[0].format: there is no format "xlsx"`},
		{entry + "format: babi", "is not in the format babi"},
		{entry + "columns: {user: 1, reply: answer}", ":3: error[description]: files[0].columns: give all columns by"},
		{entry + "columns: {user: a, text: b}", ":3: error[description]: files[0].columns: give either user"},
		{entry + "columns: {user: a, label: b}", ":3: error[description]: files[0].columns.label:"},
		{
			entry + "columns: {dialog: a, role: b, text: c}\n    roles: {d: AGENT}",
			`:4: error[description]: files[0].roles: there is no role "AGENT"`,
		},
	}
	for _, test := range tests {
		t.Run(test.text, func(t *testing.T) {
			t.Parallel()
			files := ct.Files{"babizoo.yaml": test.text, "faq_train.csv": faq, "talk_train.jsonl": chatLine}
			_ = ct.Fails(t, withBuiltin(pipeline.Options{}), files.Write(t), "babizoo.yaml:", test.want)
		})
	}
}

func TestAnEditedDescriptionIsNotResumedFrom(t *testing.T) {
	t.Parallel()
	o := withBuiltin(pipeline.Options{})
	folder := ct.Files{"babizoo.yaml": "locale: fr", "talk_train.jsonl": chatLine}.Write(t)
	out := t.TempDir()
	_, err := pipeline.Plan(unsynced(t), []string{folder}, out, o)
	ct.Must(t, err)
	ct.Must(t, pipeline.Work(unsynced(t), out, 0, pipeline.StepOptions{Adapters: o.Adapters}))

	ct.Must(t, os.WriteFile(filepath.Join(folder, "babizoo.yaml"), []byte("locale: it"), 0o600))
	ct.Must(t, build(unsynced(t), folder, out, o))
	built, err := corpus.Open(t.Context(), out)
	ct.Must(t, err)
	assertEqual(t, "locale", ct.Collect(t, built.Records(t.Context(), corpus.Selection{}))[0].Locale, "it")
}
