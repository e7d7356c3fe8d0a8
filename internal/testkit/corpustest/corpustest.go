// Package corpustest lets tests run files of a few lines through the whole pipeline, and check the results.
package corpustest

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/testkit/storetest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

// Result is a corpus that was built.
type Result struct {
	pipeline.Summary
	Folder  string
	Corpus  *corpus.Corpus
	Records []*unified.Record
}

// Build builds the sources into a new folder and reads its records back. It stops the test on an error.
func Build(t testing.TB, o pipeline.Options, sources ...string) Result {
	t.Helper()
	out := filepath.Join(t.TempDir(), "out")
	summary, err := pipeline.Build(buildContext(t, sources), sources, out, o)
	Must(t, err)

	built, err := corpus.Open(t.Context(), out)
	Must(t, err)
	return Result{
		Summary: summary,
		Folder:  out,
		Corpus:  built,
		Records: Collect(t, built.Records(t.Context(), corpus.Selection{})),
	}
}

// Rules returns the rules of the findings, with spaces between them. It leaves out published-count, since no
// test file is as large as the published dataset.
func (r Result) Rules() string {
	var rules []string
	for _, finding := range r.Findings {
		if finding.Rule != "published-count" {
			rules = append(rules, finding.Rule)
		}
	}
	return strings.Join(rules, " ")
}

// Fails checks that building the source gives an error with all the wanted texts in it, and leaves no output
// folder. It returns the error.
func Fails(t testing.TB, o pipeline.Options, source string, wanted ...string) error {
	t.Helper()
	sources := []string{source}
	out := filepath.Join(t.TempDir(), "out")
	_, err := pipeline.Build(buildContext(t, sources), sources, out, o)

	for _, want := range wanted {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v; want %q in it", err, want)
		}
	}
	if _, statErr := os.Stat(out); statErr == nil {
		t.Errorf("the failed build (%v) left its output folder", err)
	}
	return err
}

// buildContext returns a context that skips syncs, unless a source is in a bucket, which that context cannot reach.
func buildContext(t testing.TB, sources []string) context.Context {
	if slices.ContainsFunc(sources, store.IsURL) {
		return t.Context()
	}
	return storetest.WithoutSync(t.Context())
}
