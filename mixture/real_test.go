package mixture_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/corpus"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/mixture"
	"github.com/babizoo/babizoo/pipeline"
)

func TestRealData(t *testing.T) {
	const recipe = `
size: 10000
sources:
- {name: a, corpus: corpus, select: babi/en-10k-qa4, weight: 0.7}
- {name: b, corpus: corpus, select: dialog_babi/task1, task: DCRG, weight: 0.2}
- {name: c, corpus: corpus, select: dialog_babi/task5, weight: 0.1}`
	p := newRealProject(t)
	isTestQuestion := testQuestions(t, p.path("corpus"))

	r := p.mix(t, recipe, mixture.Options{})

	counts := map[string]int{}
	greetings := 0
	for _, row := range r.rows {
		if isTestQuestion[row.Prompt] {
			t.Fatalf("%s is a test question", row.ID)
		}
		counts[row.Source]++
		if row.Source == "b" && strings.HasPrefix(row.Completion, "hello") {
			greetings++
		}
	}
	ct.Equal(t, counts, `{"a": 7000, "b": 2000, "c": 1000}`)
	if got := r.plan.Sources[0].Contaminated; got < 741 {
		t.Errorf("got %d contaminated examples, want 741 at least", got)
	}
	// The test dialogs start with the same greetings, which must not count as contamination.
	if greetings < 200 {
		t.Errorf("got %d greetings, want 200 at least", greetings)
	}
}

// newRealProject returns a project whose "corpus" has some of the published tasks, or skips the test.
func newRealProject(t *testing.T) project {
	t.Helper()
	data := os.Getenv("BABIZOO_DATA")
	if data == "" {
		t.Skip("BABIZOO_DATA is not set")
	}

	p := project{folder: t.TempDir()}
	archives := []string{filepath.Join(data, "babi.tar.gz"), filepath.Join(data, "dialog_babi.tar.gz")}
	_, err := pipeline.Convert(t.Context(), archives, p.path("corpus"), pipeline.Options{
		Adapters:  builtin.Adapters(),
		Selection: corpus.Selection{Patterns: []string{"babi/*-qa4", "dialog_babi/task[15]"}},
	})
	ct.Must(t, err)
	return p
}

// testQuestions returns the prompts of a corpus's bAbI test splits.
func testQuestions(t *testing.T, folder string) map[string]bool {
	t.Helper()
	c, err := corpus.Open(t.Context(), folder)
	ct.Must(t, err)
	l, err := linearize.New(linearize.Options{})
	ct.Must(t, err)

	prompts := map[string]bool{}
	tests := corpus.Selection{Patterns: []string{"babi"}, Splits: []string{"test"}}
	for _, record := range ct.Collect(t, c.Records(t.Context(), tests)) {
		for _, example := range ct.Collect(t, l.Examples(record)) {
			prompts[example.Prompt] = true
		}
	}
	return prompts
}
