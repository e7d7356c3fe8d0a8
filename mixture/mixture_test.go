package mixture_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/data/mixed"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/schematest"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/mixture"
	"github.com/babizoo/babizoo/pipeline"
)

func stories(numbers ...int) string {
	var text strings.Builder
	for _, n := range numbers {
		fmt.Fprintf(&text, "1 Ilse went to room%d.\n2 Where is Ilse?\troom%d\t1\n", n, n)
	}
	return text.String()
}

func dialogs(foods ...string) string {
	var text strings.Builder
	for _, food := range foods {
		fmt.Fprintf(&text, "1 hi\thello there\n2 %s food please\ti'm on it\n\n", food)
	}
	return text.String()
}

// kitchen is a folder with the corpora "corpus" and "other".
type kitchen struct {
	*testing.T
	folder string
}

func newKitchen(t *testing.T, partBytes int64) kitchen {
	k := kitchen{t, t.TempDir()}
	for name, files := range map[string]ct.Files{
		"corpus": {
			"en/qa1_train.txt": stories(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9), "en/qa1_test.txt": stories(0, 50), "en/qa1_valid.txt": stories(1),
			"en/qa2_train.txt": stories(8, 20, 21), "en/qa2_test.txt": stories(2), "en/qa2_valid.txt": stories(3),
			"en/qa3_train.txt":                    "1 Bo sat by the old stone well.\n2 Ilse went to room50.\n3 Where is Ilse?\troom50\t2\n" + stories(30),
			"dialog-babi-task1-API-calls-trn.txt": dialogs("thai", "greek", "irish", "irish"), "dialog-babi-task1-API-calls-tst.txt": dialogs("thai", "swiss"),
		},
		"other": {"en/qa9_train.txt": stories(4), "en/qa9_test.txt": stories(5)},
	} {
		_, err := pipeline.Convert(t.Context(), []string{files.Write(t)}, filepath.Join(k.folder, name), pipeline.Options{Adapters: builtin.Adapters(), PartBytes: partBytes})
		ct.Must(t, err)
	}
	return k
}

func (k kitchen) try(recipe string, o mixture.Options) (plan *mixture.Plan, out string, err error) {
	file, out := filepath.Join(k.folder, "recipe.yaml"), filepath.Join(k.TempDir(), "out")
	ct.Must(k, os.WriteFile(file, []byte(recipe), 0o666))
	r, err := mixture.Load(k.Context(), file)
	if err == nil {
		plan, err = mixture.Mix(k.Context(), r, out, o)
	}
	return plan, out, err
}

func (k kitchen) mix(recipe string, o mixture.Options) (*mixture.Plan, []*mixed.Seq) {
	k.Helper()
	plan, out, err := k.try(recipe, o)
	ct.Must(k, err)
	return plan, readRows(k.T, out)
}

func readRows(t *testing.T, folder string) (rows []*mixed.Seq) {
	c, err := corpus.Open(t.Context(), folder)
	ct.Must(t, err)
	for _, f := range c.Manifest.Files[1:] {
		ct.Must(t, mixed.Each(t.Context(), c, folder, f, func(row *mixed.Seq) error {
			rows = append(rows, row)
			return nil
		}))
	}
	return rows
}

func answers(rows []*mixed.Seq) (all []string) {
	for _, row := range rows {
		all = append(all, strings.TrimPrefix(row.Completion, "room"))
	}
	return all
}

const (
	qa1    = "- {name: one, corpus: corpus, select: babi/en-qa1}\n"
	qa2    = "- {name: two, corpus: corpus, select: babi/en-qa2}\n"
	qa3    = "- {name: three, corpus: corpus, select: babi/en-qa3}\n"
	dialog = "- {name: talk, corpus: corpus, select: dialog_babi}\n"
	all    = "sources:\n" + qa1 + qa2 + dialog
)

func TestWhatIsDropped(t *testing.T) {
	k := newKitchen(t, 100)
	const greeting, reply = "hello there ", "i'm on it"
	for recipe, want := range map[string]string{
		"sources:\n" + qa1:                                                      "3 4 5 6 7 8 9 9", // 3 is in another subset's validation split
		"sources:\n" + qa1 + qa2:                                                "20 21 4 5 6 7 8 8 9 9",
		"dedup: true\nsources:\n" + qa1 + qa2:                                   "20 21 4 5 6 7 8 9",
		"decontaminate: false\nsources:\n" + qa1:                                "0 1 2 3 4 5 6 7 8 9 9",
		"against: [validation, other]\nsources:\n" + qa1:                        "4 6 7 8 9 9",
		"against: {corpus: other, split: train}\nsources:\n" + qa1:              "3 5 6 7 8 9 9",
		"decontaminate: false\nagainst: test\nsources:\n" + qa1:                 "1 3 4 5 6 7 8 9 9",
		"format: chat\nsources:\n" + qa1:                                        "3 4 5 6 7 8 9 9",
		"sources:\n" + qa3:                                                      "30 50",
		"max_tokens: 17\nsources:\n" + qa3:                                      "30", // shortened, 50 is a test question
		"max_tokens: 17\nformat: chat\nsources:\n" + qa3:                        "30",
		"sources:\n- {corpus: corpus, select: babi/en-qa1, split: test}":        "0 50",
		"sources:\n" + dialog:                                                   greeting + greeting + greeting + reply + " " + reply + " " + reply,
		"dedup: true\nsources:\n" + dialog:                                      greeting + greeting + reply + " " + reply,
		"dedup: true\nformat: chat\nmax_tokens: 12\nsources:\n" + dialog + "\n": greeting + "hello there",
	} {
		plan, rows := k.mix(recipe, mixture.Options{})
		if got := strings.Join(slices.Sorted(slices.Values(answers(rows))), " "); got != want || plan.Rows != int64(len(rows)) {
			t.Errorf("%s\n got %s\nwant %s", recipe, got, want)
		}
	}
	plan, _ := k.mix("dedup: true\nsize: 8\nsources:\n"+qa1+qa2, mixture.Options{})
	ct.Equal(t, plan.Sources[1], `{"name": "two", "examples": 3, "unfit": 0, "contaminated": 0, "duplicates": 1, "available": 2,
		"taken": 2, "share": 0.25, "epochs": 1, "license": "CC BY 3.0"}`)
}

func TestNoneRepeatsBeforeAllWereUsed(t *testing.T) {
	plan, rows := newKitchen(t, 0).mix("size: 30\nsources:\n"+qa1, mixture.Options{Shards: 4})
	orders := map[string]bool{}
	for epoch := range slices.Chunk(rows, 8) {
		ids := map[string]bool{}
		for _, row := range epoch {
			ids[row.ID] = true
		}
		if orders[fmt.Sprint(answers(epoch))] = true; len(ids) != len(epoch) {
			t.Errorf("an epoch has %v", answers(epoch))
		}
	}
	if len(orders) != 4 || len(plan.Warnings) != 2 || plan.Sources[0].Epochs != 3.75 {
		t.Errorf("%v, %+v", orders, plan)
	}
}

// These rows are promised for every later release. scripts/interop/check.py derives the order from the docs.
func TestTheOrderIsPinned(t *testing.T) {
	for recipe, want := range map[string]string{
		"seed: 1\nsize: 24\n" + all: "one4.0 talk1.0 two0.0 one9.0 talk3.0 one7.0 talk3.1 one8.0 two2.0 talk2.0 one10.0 one5.0 " +
			"talk2.1 one6.0 talk1.1 two1.0 one5.0 talk3.1 one9.0 talk2.1 one10.0 two1.0 talk1.0 one6.0",
		"seed: 2\ntokens: 200\n" + all: "one5.0 talk1.1 two0.0 one9.0 talk3.0 one6.0 two1.0 one4.0 talk3.1 one10.0",
	} {
		for _, partBytes := range []int64{0, 60} {
			_, rows := newKitchen(t, partBytes).mix(recipe, mixture.Options{})
			var got []string
			for _, row := range rows {
				steps := strings.Split(row.ID, "/")
				got = append(got, row.Source+steps[3]+"."+steps[5])
			}
			if strings.Join(got, " ") != want {
				t.Errorf("got %s", strings.Join(got, " "))
			}
		}
	}
}

func TestSharesOfTokens(t *testing.T) {
	plan, rows := newKitchen(t, 0).mix("tokens: 4000\nsources:\n- {name: a, corpus: corpus, select: babi, weight: 3}\n"+
		"- {name: b, corpus: corpus, select: dialog_babi, weight: 1}", mixture.Options{})
	const longest = 24
	tokens := map[string]int{}
	for _, row := range rows {
		tokens[row.Source] += len(strings.Fields(row.Prompt + row.Completion))
		if off := tokens["b"] - (tokens["a"]+tokens["b"])/4; off > 2*longest || off < -2*longest {
			t.Fatalf("a prefix has %v", tokens)
		}
	}
	if a, b := tokens["a"], tokens["b"]; a > 3000 || a <= 3000-longest || b > 1000 || b <= 1000-longest || plan.Tokens != int64(a+b) {
		t.Errorf("counted %v; planned %+v", tokens, plan)
	}
}

func TestTheFolder(t *testing.T) {
	k, scratch := newKitchen(t, 60), t.TempDir()
	t.Setenv("TMPDIR", scratch)
	for format, schema := range map[string]string{"seq": "example", "chat": "chat"} {
		recipe := "size: 103\nformat: " + format + "\n" + strings.Replace(all, "corpus: corpus", "corpus: "+filepath.Join(k.folder, "corpus"), 1)
		var folders []ct.Files
		var read [][]*mixed.Seq
		for _, o := range []mixture.Options{{Workers: 1, Shards: 2}, {Workers: 8, Shards: 2}, {JSONL: true}} {
			_, out, err := k.try(recipe, o)
			ct.Must(t, err)
			folders, read = append(folders, ct.Load(t, os.DirFS(out))), append(read, readRows(t, out))
			summary, err := pipeline.Validate(t.Context(), []string{out}, pipeline.ValidateOptions{CrossCheck: true})
			if err != nil || summary.Findings != nil || summary.Examples != 103 {
				t.Errorf("%v, %+v", err, summary)
			}
		}
		if !maps.Equal(folders[0], folders[1]) || strings.Contains(folders[0]["manifest.json"], k.folder) {
			t.Errorf("the workers or the folder show:\n%s", folders[0]["manifest.json"])
		}
		ct.Equal(t, read[0], string(schematest.Marshal(t, read[2])))
		for line := range strings.Lines(folders[2]["data/train-00000.jsonl"]) {
			ct.Must(t, schematest.Compile(t, schema).Validate(schematest.Parse(t, []byte(line))))
		}
		var m corpus.Manifest
		text := []byte(folders[0]["manifest.json"])
		ct.Must(t, errors.Join(json.Unmarshal(text, &m), schematest.Compile(t, "manifest").Validate(schematest.Parse(t, text))))
		ct.Must(t, schematest.Compile(t, "recipe").Validate(schematest.Parse(t, m.Recipe)))
		ct.Equal(t, []any{m.Files[1].Rows, m.Files[2].Rows, m.Inputs[0].Name}, `[52, 51, "corpus/manifest.json"]`)
	}
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestFaultyRecipes(t *testing.T) {
	k := newKitchen(t, 0)
	const source = "sources:\n- corpus: corpus\n  "
	for recipe, want := range map[string]string{
		"":                                         ":1: the recipe is empty",
		"- a":                                      ":1: expected object",
		"seed: 1\nsise: 2\n" + all:                 ":2: sise: there is no such key; there are against, cap,",
		source + "wieght: 1":                       ":3: sources[0].wieght: there is no such key; there are corpus,",
		"against:\n- {splits: a}\n" + all:          ":2: against[0].splits: there is no such key; there are corpus, select, split",
		"7: 1\n" + all:                             ":1: [7]: there is no such key",
		source + "weight: -1":                      ":3: sources[0].weight: must be >= 0",
		source + "weight: .nan":                    ":3: .nan is not a finite number",
		source + "weight: 0":                       ":3: sources[0].weight: all weights are 0",
		source + "weight: 1\n" + qa1:               ":4: sources[1]: give a weight to every source, or to none",
		source + "select: [cbt]":                   `:3: sources[0].select: "cbt" matches nothing; there are:`,
		source + "select: */en-qa1":                ":3: this is not valid YAML",
		source + "split: dev":                      `:3: sources[0].split: "dev" matches nothing`,
		source + "task: mrc":                       `:3: sources[0].task: there is no task family "mrc"`,
		source + "task: T2S":                       ":3: sources[0].task: the source is empty",
		source + "corpus: other":                   `:3: this is not valid YAML: mapping key "corpus" already defined`,
		"sources:\n- corpus: nowhere":              ":2: sources[0].corpus: ",
		"sources:\n" + qa1 + qa1:                   `:3: sources[1].name: an earlier source is called "one" too`,
		"size: 0\n" + all:                          ":1: size: must be >= 1",
		"size: 1\ntokens: 1\n" + all:               ":2: tokens: give size or tokens",
		"tokens: 3\n" + all:                        ":1: tokens: no source's share is enough",
		"max_tokens: 2\n" + all:                    ":3: sources[0]: the source is empty: of its 11 examples, 11 over max_tokens",
		"size: 9\nmax_epochs: 1\nsources:\n" + qa1: ":2: max_epochs: the share of one is 9 rows, and it has 8",
		"against: tset\n" + all:                    `:1: against[0]: "tset" is no split`,
		"cap: 5\n" + source + "weight: 1":          ":1: cap: the shares come from the weights",
		all + "---\nseed: 1":                       ":5: a second YAML document",
	} {
		_, out, err := k.try(recipe, mixture.Options{})
		if !errors.Is(err, pipeline.ErrUsage) || !strings.Contains(err.Error(), "recipe.yaml"+want) {
			t.Errorf("%s\n got %v\nwant %s", recipe, err, want)
		}
		if _, err := os.Stat(out); err == nil {
			t.Errorf("%s\nleft an output", recipe)
		}
	}
	_, err := mixture.Mix(t.Context(), &mixture.Recipe{Size: -1, Sources: []mixture.Source{{Corpus: "c"}}}, "", mixture.Options{DryRun: true})
	if !errors.Is(err, pipeline.ErrUsage) || !strings.Contains(err.Error(), "size") {
		t.Errorf("a program's recipe: %v", err)
	}
}

func TestRealData(t *testing.T) {
	data := os.Getenv("BABIZOO_DATA")
	if data == "" {
		t.Skip("BABIZOO_DATA is not set")
	}
	k := kitchen{t, t.TempDir()}
	_, err := pipeline.Convert(t.Context(), []string{filepath.Join(data, "babi.tar.gz"), filepath.Join(data, "dialog_babi.tar.gz")}, filepath.Join(k.folder, "corpus"),
		pipeline.Options{Adapters: builtin.Adapters(), Selection: corpus.Selection{Patterns: []string{"babi/*-qa4", "dialog_babi/task[15]"}}})
	ct.Must(t, err)
	c, err := corpus.Open(t.Context(), filepath.Join(k.folder, "corpus"))
	ct.Must(t, err)
	l, err := linearize.New(linearize.Options{})
	ct.Must(t, err)
	questions := map[string]bool{}
	for _, r := range ct.Collect(t, c.Records(t.Context(), corpus.Selection{Patterns: []string{"babi"}, Splits: []string{"test"}})) {
		for _, e := range ct.Collect(t, l.Examples(r)) {
			questions[e.Prompt] = true
		}
	}
	plan, rows := k.mix(`size: 10000
sources:
- {name: a, corpus: corpus, select: babi/en-10k-qa4, weight: 0.7}
- {name: b, corpus: corpus, select: dialog_babi/task1, task: DCRG, weight: 0.2}
- {name: c, corpus: corpus, select: dialog_babi/task5, weight: 0.1}`, mixture.Options{})
	counts, greetings := map[string]int{}, 0
	for _, row := range rows {
		if counts[row.Source]++; questions[row.Prompt] {
			t.Fatalf("%s is a test question", row.ID)
		} else if row.Source == "b" && strings.HasPrefix(row.Completion, "hello") {
			greetings++
		}
	}
	ct.Equal(t, counts, `{"a": 7000, "b": 2000, "c": 1000}`)
	if plan.Sources[0].Contaminated < 741 || greetings < 200 {
		t.Errorf("%d greetings; %+v", greetings, plan)
	}
}
