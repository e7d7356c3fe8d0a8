// Package corpustest lets tests run files of a few lines through the whole pipeline.
package corpustest

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/testkit/schematest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

// Files holds contents by path.
type Files map[string]string

// Load reads all files of a file system.
func Load(t testing.TB, files fs.FS) Files {
	t.Helper()
	all := Files{}
	Must(t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, name)
		all[name] = string(content)
		return err
	}))
	return all
}

// Write puts the files in a new folder, and returns it.
func (f Files) Write(t testing.TB) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "data")
	Must(t, os.Mkdir(folder, 0o777))
	for name, content := range f {
		name = filepath.Join(folder, name)
		Must(t, os.MkdirAll(filepath.Dir(name), 0o777))
		Must(t, os.WriteFile(name, []byte(content), 0o666))
	}
	return folder
}

// Must stops the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Collect returns all rows, and stops the test on an error.
func Collect[T any](t testing.TB, rows iter.Seq2[T, error]) (all []T) {
	t.Helper()
	for row, err := range rows {
		Must(t, err)
		all = append(all, row)
	}
	return all
}

// Result is a corpus that was built.
type Result struct {
	pipeline.Summary
	Folder  string
	Corpus  *corpus.Corpus
	Records []*unified.Record
}

// Build builds the sources, which must be good.
func Build(t testing.TB, o pipeline.Options, sources ...string) Result {
	t.Helper()
	r := Result{Folder: filepath.Join(t.TempDir(), "out")}
	var err error
	r.Summary, err = pipeline.Build(t.Context(), sources, r.Folder, o)
	Must(t, err)
	r.Corpus, err = corpus.Open(t.Context(), r.Folder)
	Must(t, err)
	r.Records = Collect(t, r.Corpus.Records(t.Context(), corpus.Selection{}))
	return r
}

// Rules returns the rules of the findings, without that of the published counts, which no test file meets.
func (r Result) Rules() string {
	var rules []string
	for _, finding := range r.Findings {
		if finding.Rule != "published-count" {
			rules = append(rules, finding.Rule)
		}
	}
	return strings.Join(rules, " ")
}

// Fails checks that building the sources gives an error with all the wanted texts in it, and leaves nothing.
func Fails(t testing.TB, o pipeline.Options, source string, wanted ...string) error {
	t.Helper()
	out := filepath.Join(t.TempDir(), "out")
	_, err := pipeline.Build(t.Context(), []string{source}, out, o)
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

// Equal checks a value against its JSON text.
func Equal(t testing.TB, got any, want string) {
	t.Helper()
	text := schematest.Marshal(t, schematest.Plain(t, got))
	if string(text) != string(schematest.Marshal(t, schematest.Parse(t, []byte(want)))) {
		t.Errorf("\n got %s\nwant %s", schematest.Marshal(t, got), want)
	}
}

// Fields returns a source file's lines as their trimmed fields, without blank lines: what must be the
// same in a file that was written back.
func Fields(text string) (lines []string) {
	for line := range strings.Lines(text) {
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		for i, field := range fields {
			fields[i] = strings.Trim(field, " ")
		}
		if line = strings.Join(fields, "\t"); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
