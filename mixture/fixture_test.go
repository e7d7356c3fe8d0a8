package mixture_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/data/mixed"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/storetest"
	"github.com/babizoo/babizoo/mixture"
	"github.com/babizoo/babizoo/pipeline"
)

// Entries for a recipe's list of sources, on the corpora of newProject.
const (
	qa1    = "- {name: one, corpus: corpus, select: babi/en-qa1}\n"
	qa2    = "- {name: two, corpus: corpus, select: babi/en-qa2}\n"
	qa3    = "- {name: three, corpus: corpus, select: babi/en-qa3}\n"
	dialog = "- {name: talk, corpus: corpus, select: dialog_babi}\n"

	threeSources = "sources:\n" + qa1 + qa2 + dialog
)

// stories returns a bAbI story for each number. Its answer is "room" and the number.
func stories(numbers ...int) string {
	var text strings.Builder
	for _, n := range numbers {
		fmt.Fprintf(&text, "1 Ilse went to room%d.\n2 Where is Ilse?\troom%d\t1\n", n, n)
	}
	return text.String()
}

// dialogs returns a dialog for each food. All have the same two replies.
func dialogs(foods ...string) string {
	var text strings.Builder
	for _, food := range foods {
		fmt.Fprintf(&text, "1 hi\thello there\n2 %s food please\ti'm on it\n\n", food)
	}
	return text.String()
}

// project is a folder with corpora, in which a test writes its recipes.
type project struct {
	folder string
}

// newProject returns a project with the corpora "corpus" and "other". A small partBytes gives them many shards.
func newProject(t *testing.T, partBytes int64) project {
	t.Helper()
	// Without its first line, this is the test story 50.
	const longStory = "1 Bo sat by the old stone well.\n2 Ilse went to room50.\n3 Where is Ilse?\troom50\t2\n"

	p := project{folder: t.TempDir()}
	o := pipeline.Options{PartBytes: partBytes}
	p.convert(t, "corpus", o, ct.Files{
		"en/qa1_train.txt": stories(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9),
		"en/qa1_test.txt":  stories(0, 50),
		"en/qa1_valid.txt": stories(1),
		"en/qa2_train.txt": stories(8, 20, 21),
		"en/qa2_test.txt":  stories(2),
		"en/qa2_valid.txt": stories(3),
		"en/qa3_train.txt": longStory + stories(30),

		"dialog-babi-task1-API-calls-trn.txt": dialogs("thai", "greek", "irish", "irish"),
		"dialog-babi-task1-API-calls-tst.txt": dialogs("thai", "swiss"),
	})
	p.convert(t, "other", o, ct.Files{"en/qa9_train.txt": stories(4), "en/qa9_test.txt": stories(5)})
	return p
}

// newSmallProject returns a project whose "corpus" has one train shard and one test shard.
func newSmallProject(t *testing.T) project {
	t.Helper()
	p := project{folder: t.TempDir()}
	files := ct.Files{"en/qa1_train.txt": stories(0, 1, 2), "en/qa1_test.txt": stories(0)}
	p.convert(t, "corpus", pipeline.Options{}, files)
	return p
}

func (p project) path(name string) string { return filepath.Join(p.folder, name) }

func (p project) convert(t *testing.T, name string, o pipeline.Options, files ct.Files) {
	t.Helper()
	o.Adapters = builtin.Adapters()
	_, err := pipeline.Convert(storetest.WithoutSync(t.Context()), []string{files.Write(t)}, p.path(name), o)
	ct.Must(t, err)
}

// load writes the text to recipe.yaml, and loads it.
func (p project) load(t *testing.T, text string) (*mixture.Recipe, error) {
	t.Helper()
	ct.Must(t, os.WriteFile(p.path("recipe.yaml"), []byte(text), 0o666))
	return mixture.Load(t.Context(), p.path("recipe.yaml"))
}

func (p project) mustLoad(t *testing.T, text string) *mixture.Recipe {
	t.Helper()
	recipe, err := p.load(t, text)
	ct.Must(t, err)
	return recipe
}

// mix loads a recipe, and writes its mixture.
func (p project) mix(t *testing.T, text string, o mixture.Options) result {
	t.Helper()
	return mustMix(t, p.mustLoad(t, text), o)
}

// result is a mixture that was written, and read back.
type result struct {
	plan   *mixture.Plan
	folder string
	rows   []*corpus.MixedExample
}

func mustMix(t *testing.T, recipe *mixture.Recipe, o mixture.Options) result {
	t.Helper()
	out := filepath.Join(t.TempDir(), "out")
	plan, err := mixture.Mix(storetest.WithoutSync(t.Context()), recipe, out, o)
	ct.Must(t, err)

	c, err := corpus.Open(t.Context(), out)
	ct.Must(t, err)
	r := result{plan: plan, folder: out}
	for _, shard := range mixed.Shards(c) {
		r.rows = append(r.rows, ct.Collect(t, mixed.Rows(t.Context(), c, shard))...)
	}
	return r
}

func (r result) files(t *testing.T) ct.Files {
	t.Helper()
	return ct.Load(t, os.DirFS(r.folder))
}

// answers returns the rows' completions. Of a story's, it keeps only the number.
func answers(rows []*corpus.MixedExample) []string {
	var all []string
	for _, row := range rows {
		all = append(all, strings.TrimPrefix(row.Completion, "room"))
	}
	return all
}
