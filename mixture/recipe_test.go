package mixture_test

import (
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/mixture"
	"github.com/babizoo/babizoo/pipeline"
)

func TestFaultyRecipes(t *testing.T) {
	// source ends where a second key of the source starts, on line 3.
	const source = "sources:\n- corpus: corpus\n  "
	tests := []struct {
		name   string
		recipe string
		want   string // what follows the file's name in the message
	}{
		{"empty", "", ":1: the recipe is empty"},
		{"a list", "- a", ":1: expected object"},
		{"two documents", threeSources + "---\nseed: 1", ":5: a second YAML document"},
		{"an unquoted glob", source + "select: */en-qa1", ":3: this is not valid YAML"},
		{
			"a repeated key", source + "corpus: other",
			`:3: this is not valid YAML: mapping key "corpus" already defined`,
		},
		{
			"an unknown key", "seed: 1\nsise: 2\n" + threeSources,
			":2: sise: there is no such key; there are against, cap,",
		},
		{
			"an unknown key of a source", source + "wieght: 1",
			":3: sources[0].wieght: there is no such key; there are corpus,",
		},
		{
			"an unknown key of a holdout", "against:\n- {splits: a}\n" + threeSources,
			":2: against[0].splits: there is no such key; there are corpus, select, split",
		},
		{"a number as a key", "7: 1\n" + threeSources, ":1: [7]: there is no such key"},

		{"a negative weight", source + "weight: -1", ":3: sources[0].weight: must be >= 0"},
		{"a weight of NaN", source + "weight: .nan", ":3: .nan is not a finite number"},
		{"only weights of 0", source + "weight: 0", ":3: sources[0].weight: all weights are 0"},
		{
			"a missing weight", source + "weight: 1\n" + qa1,
			":4: sources[1]: give a weight to every source, or to none",
		},
		{"a cap with weights", "cap: 5\n" + source + "weight: 1", ":1: cap: the shares come from the weights"},

		{"an unknown corpus", "sources:\n- corpus: nowhere", ":2: sources[0].corpus: "},
		{"an unknown dataset", source + "select: [cbt]", `:3: sources[0].select: "cbt" matches nothing; there are:`},
		{"a malformed glob", source + `select: "["`, `:3: sources[0].select: "[": syntax error in pattern`},
		{"an unknown split", source + "split: dev", `:3: sources[0].split: "dev" matches nothing`},
		{"an unknown task", source + "task: mrc", `:3: sources[0].task: there is no task family "mrc"`},
		{"a task without examples", source + "task: T2S", ":3: sources[0].task: the source is empty"},
		{"a repeated name", "sources:\n" + qa1 + qa1, `:3: sources[1].name: an earlier source is called "one" too`},

		{
			"prompt_completion with seq", "prompt_completion: true\n" + threeSources,
			":1: prompt_completion: it is for format: chat",
		},
		{"unsupported alone", "unsupported: drop\n" + threeSources, ":1: unsupported: it goes with max_tokens"},
		{"half a validation row", "validation: 2.5\n" + threeSources, ":1: validation: give a whole number of rows"},
		{"too many validation rows", "validation: 90\n" + threeSources, ":1: validation: the share of one is"},
		{"no train rows left", "validation: 3\nsources:\n" + qa2, ":1: validation: it leaves two nothing to train on"},
		{"a missing list", "exclude: none.txt\n" + threeSources, ":1: exclude: there is no file"},
		{"a list that is none", "exclude: recipe.yaml\n" + threeSources, ":1: exclude: "},
		{"a missing template", source + "template: none.tmpl", ":3: sources[0].template: the template "},
		{"a broken template", source + "template: '{{.Question'", ":3: sources[0].template: template: "},

		{"an unknown holdout", "against: tset\n" + threeSources, `:1: against[0]: "tset" is no split`},
		{
			"an unknown split of a single holdout", "against:\n  corpus: other\n  split: dev\n" + threeSources,
			`:3: against[0].split: "dev" matches nothing`,
		},
		{
			"a holdout of only train", "against: {select: babi/en-qa3}\n" + threeSources,
			":1: against[0]: there is only a train split",
		},

		{"a size of 0", "size: 0\n" + threeSources, ":1: size: must be >= 1"},
		{"size and tokens", "size: 1\ntokens: 1\n" + threeSources, ":2: tokens: give size or tokens"},
		{"too few tokens", "tokens: 3\n" + threeSources, ":1: tokens: no source's share is enough"},
		{
			"no example fits", "max_tokens: 2\n" + threeSources,
			":3: sources[0]: the source is empty: of its 11 examples, 11 over max_tokens",
		},
		{
			"too many epochs", "size: 9\nmax_epochs: 1\nsources:\n" + qa1,
			":2: max_epochs: the share of one is 9 rows, and it has 8",
		},
		{
			"a size without bounds", "size: 1e12\nsources:\n" + qa1,
			":1: size: the share of one is 1,000,000,000,000 rows, and it has 8: that is 1.25e+11 epochs, " +
				"and the limit is 10,000",
		},
	}
	p := newProject(t, 0)
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			recipe, err := p.load(t, test.recipe)
			if err == nil {
				_, err = mixture.Mix(t.Context(), recipe, p.path("out"), mixture.Options{})
			}

			checkUsageError(t, err, "recipe.yaml"+test.want)
			if _, err := os.Stat(p.path("out")); err == nil {
				t.Error("the output folder was left behind")
			}
		})
	}
}

func TestAProgramsRecipeIsChecked(t *testing.T) {
	recipe := &mixture.Recipe{Size: -1, Sources: []mixture.Source{{Corpus: "c"}}}
	_, err := mixture.Mix(t.Context(), recipe, "", mixture.Options{DryRun: true})
	checkUsageError(t, err, "the recipe: size: must be >= 1")
}

func checkUsageError(t *testing.T, err error, want string) {
	t.Helper()
	if !errors.Is(err, pipeline.ErrUsage) {
		t.Fatalf("got %v, want a usage error", err)
	}
	if !strings.Contains(err.Error(), want) {
		t.Errorf("got %q, want %q in it", err, want)
	}
}

// roundTrips returns recipes that, between them, set every field.
func roundTrips() []struct{ name, recipe string } {
	return []struct{ name, recipe string }{
		{"the least", "sources: [{corpus: c}]"},
		{"one short holdout", "against: ../bench\nsources: [{corpus: c}]"},
		{"holdouts of both forms", `
against: [test, ../bench, {corpus: b, select: "*/qa1", split: [train, dev]}]
sources: [{corpus: c}]`},
		{"zeros that are not defaults", `
decontaminate: false
sources: [{corpus: a, weight: 0}, {corpus: b, weight: 1e-7}, {corpus: c, weight: 1e21}]`},
		{"shares by rows", `
seed: 9007199254740991
size: 1e12
temperature: 0.1
cap: 7
max_epochs: 2.5
dedup: true
sources: [{name: n, corpus: /c, select: [babi, cbt], split: test, task: MRC}]`},
		{"shares by tokens", `
tokens: 500
tokenizer: o200k_base
format: chat
max_tokens: 64
sources: [{corpus: c}]`},
		{"what a trainer needs", `
format: chat
prompt_completion: true
instruction: user
tags: false
max_tokens: 64
tokenizer: model
chat_template: own.jinja
unsupported: drop
validation: 0.02
exclude: ids.txt
match: loose
sources: [{corpus: c, system: Be brief., template: "{{.Question}}"}]`},
		{"names that look like other types", `
against: [2031-04-05, "null", "7"]
sources: [{name: "true", corpus: "~"}]`},
		{"characters that JSON does not escape", `
sources: [{name: "<a&b> é \U0001F642 \t \x7f \N \x9f \L \uFEFF \uFFFF", corpus: 'c\d'}]`},
	}
}

func TestARecipeSurvivesJSON(t *testing.T) {
	// A Recipe's only unexported field is where it was loaded from. That of a Holdout is content.
	options := cmp.Options{cmpopts.IgnoreUnexported(mixture.Recipe{}), cmp.AllowUnexported(mixture.Holdout{})}
	p := project{folder: t.TempDir()}
	for _, test := range roundTrips() {
		t.Run(test.name, func(t *testing.T) {
			want := p.mustLoad(t, test.recipe)
			compact, err := json.Marshal(want)
			ct.Must(t, err)
			indented, err := json.MarshalIndent(want, "", "\t")
			ct.Must(t, err)

			for _, text := range [][]byte{compact, indented} {
				if diff := cmp.Diff(want, p.mustLoad(t, string(text)), options); diff != "" {
					t.Errorf("Load of %s (-want +got):\n%s", text, diff)
				}
				var decoded mixture.Recipe
				ct.Must(t, json.Unmarshal(text, &decoded))
				if diff := cmp.Diff(want, &decoded, options); diff != "" {
					t.Errorf("json.Unmarshal of %s (-want +got):\n%s", text, diff)
				}
			}
		})
	}
}

// A new field fails this test until one of the roundTrips sets it.
func TestTheRoundTripsSetEveryField(t *testing.T) {
	isSet := map[string]bool{}
	noteFields := func(value any) {
		for field, content := range reflect.ValueOf(value).Fields() {
			name := reflect.TypeOf(value).Name() + "." + field.Name
			isSet[name] = isSet[name] || !content.IsZero()
		}
	}

	p := project{folder: t.TempDir()}
	for _, test := range roundTrips() {
		recipe := p.mustLoad(t, test.recipe)
		noteFields(*recipe)
		for _, source := range recipe.Sources {
			noteFields(source)
		}
		for _, holdout := range recipe.Against {
			noteFields(holdout)
		}
	}

	for name, set := range isSet {
		if !set {
			t.Errorf("no recipe sets %s", name)
		}
	}
}

func TestACopiedRecipeGivesTheSameMixture(t *testing.T) {
	p := newProject(t, 0)
	recipe := p.mustLoad(t, "against: [validation, other]\nsources:\n"+qa1)
	want := mustMix(t, recipe, mixture.Options{})

	// Mix has not put the caller's holdouts in the long form.
	ct.Equal(t, recipe.Against, `["validation", "other"]`)
	text, err := json.Marshal(recipe)
	ct.Must(t, err)
	got := p.mix(t, string(text), mixture.Options{})

	if diff := cmp.Diff(want.files(t), got.files(t)); diff != "" {
		t.Errorf("the files (-want +got):\n%s", diff)
	}
}

func TestAFieldReplacesTheShortForm(t *testing.T) {
	recipe := project{folder: t.TempDir()}.mustLoad(t, "against: ../bench\nsources: [{corpus: c}]")
	recipe.Against[0].Corpus = "../exams"
	ct.Equal(t, recipe.Against, `[{"corpus": "../exams"}]`)
}
