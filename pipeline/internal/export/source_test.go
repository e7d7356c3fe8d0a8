package export_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/layout"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

type records = iter.Seq[*unified.Record]

// scribe is an adapter that writes the format fbdialog with a test's own function.
type scribe struct {
	adapters.Adapter // nil, since writing needs nothing more of it

	write func(out io.Writer, all records) error
}

func (scribe) Describe() adapters.Descriptor {
	return adapters.Descriptor{Name: "scribe", Formats: []string{"fbdialog"}}
}

func (s scribe) WriteSource(out io.Writer, all records) error { return s.write(out, all) }

// buildShop returns the folder of a corpus with one source file of three records, which start with a, b and c.
func buildShop(t *testing.T) string {
	t.Helper()
	source := filepath.Join(t.TempDir(), "shop_train.txt")
	ct.Must(t, os.WriteFile(source, []byte("1 a\thello\n1 b\tsee you\n1 c\tthanks\n"), 0o666))
	return ct.Build(t, pipeline.Options{Adapters: builtin.Adapters()}, source).Folder
}

// exportSource writes the corpus in the format source, and returns the output folder.
func exportSource(t *testing.T, folder string, write func(io.Writer, records) error) (string, error) {
	t.Helper()
	out := filepath.Join(t.TempDir(), "out")
	options := pipeline.LinearizeOptions{Format: "source", Adapters: []adapters.Adapter{scribe{write: write}}}
	_, err := pipeline.Linearize(t.Context(), folder, out, options)
	return out, err
}

// writeAll writes the first utterance of each record.
func writeAll(out io.Writer, all records) error {
	for r := range all {
		if _, err := io.WriteString(out, r.Dialog[0].Utterance); err != nil {
			return err
		}
	}
	return nil
}

// stopAt returns a WriteSource that returns nil once it has written the record that starts with the text.
func stopAt(text string) func(io.Writer, records) error {
	return func(out io.Writer, all records) error {
		for r := range all {
			if _, err := io.WriteString(out, r.Dialog[0].Utterance); err != nil {
				return err
			}
			if r.Dialog[0].Utterance == text {
				break
			}
		}
		return nil
	}
}

func first(all records) *unified.Record {
	for r := range all {
		return r
	}
	return nil
}

var buggyWriters = []struct {
	name  string
	write func(io.Writer, records) error
	want  string
}{
	{
		name:  "returns at once",
		write: func(io.Writer, records) error { return nil },
		want:  "returned without ranging over the records",
	},
	{name: "stops at the first record", write: stopAt("a"), want: "stopped at record 1"},
	{name: "stops in the middle", write: stopAt("b"), want: "stopped at record 2"},
	{name: "stops at the last record", write: stopAt("c"), want: "stopped at record 3"},
	{
		name: "counts the records first",
		write: func(out io.Writer, all records) error {
			if _, err := fmt.Fprintln(out, len(slices.Collect(all))); err != nil {
				return err
			}
			return writeAll(out, all)
		},
		want: "more than once",
	},
	{
		name: "takes one record from each pass",
		write: func(_ io.Writer, all records) error {
			for r := first(all); r != nil; {
				r = first(all)
			}
			return nil
		},
		want: "more than once",
	},
	{
		name: "ranges within its own loop",
		write: func(out io.Writer, all records) error {
			for range all {
				if err := writeAll(out, all); err != nil {
					return err
				}
			}
			return nil
		},
		want: "more than once",
	},
	{
		name:  "forgets to flush",
		write: func(out io.Writer, all records) error { return writeAll(bufio.NewWriter(out), all) },
		want:  "wrote nothing",
	},
	{
		name:  "panics",
		write: func(io.Writer, records) error { panic("out of ink") },
		want:  "panicked: out of ink",
	},
	{
		name: "panics within its loop",
		write: func(out io.Writer, all records) error {
			for r := range all {
				if _, err := io.WriteString(out, r.Dialog[9].Utterance); err != nil {
					return err
				}
			}
			return nil
		},
		want: "panicked: runtime error: index out of range",
	},
	{
		name:  "panics with a finding",
		write: func(io.Writer, records) error { panic(unified.Errorf(1, "parse", "bad record")) },
		want:  "bad record",
	},
}

func TestABugInWriteSourceIsBlamedOnTheAdapter(t *testing.T) {
	folder := buildShop(t)
	for _, test := range buggyWriters {
		t.Run(test.name, func(t *testing.T) {
			out, err := exportSource(t, folder, test.write)
			if err == nil {
				t.Fatal("got no error")
			}
			for _, want := range []string{`bug of the adapter "scribe"`, "shop_train.txt", test.want} {
				if !strings.Contains(err.Error(), want) {
					t.Errorf("got %q, want %q in it", err, want)
				}
			}
			if findings.As(err) != nil {
				t.Errorf("%q blames the data", err)
			}
			if errors.Is(err, pipeline.ErrUsage) {
				t.Errorf("%q blames the arguments", err)
			}
			if published := publishedFiles(t, out); len(published) > 0 {
				t.Errorf("got the files %v, want none", published)
			}
		})
	}
}

func TestWriteSourceMayFail(t *testing.T) {
	want := errors.New("this record has no form in the format")
	_, err := exportSource(t, buildShop(t), func(_ io.Writer, all records) error {
		first(all)
		return want
	})
	if !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

func TestSoundWaysToWriteSource(t *testing.T) {
	tests := []struct {
		name  string
		write func(io.Writer, records) error
		want  string
	}{
		{name: "one loop", write: writeAll, want: "abc"},
		{
			name:  "collecting first",
			write: func(out io.Writer, all records) error { return writeAll(out, slices.Values(slices.Collect(all))) },
			want:  "abc",
		},
		{
			name: "a look at the first record",
			write: func(out io.Writer, all records) error {
				if _, err := io.WriteString(out, first(all).Split+":"); err != nil {
					return err
				}
				return writeAll(out, all)
			},
			want: "train:abc",
		},
	}
	folder := buildShop(t)
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			out, err := exportSource(t, folder, test.write)
			ct.Must(t, err)

			file := sourceFile(t, out)
			if file.Rows != 3 {
				t.Errorf("the manifest counts %d rows, want 3", file.Rows)
			}
			got, err := os.ReadFile(filepath.Join(out, file.Path))
			ct.Must(t, err)
			if string(got) != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

// sourceFile returns the manifest's entry for the first source file in an output folder.
func sourceFile(t *testing.T, folder string) corpus.File {
	t.Helper()
	c, err := corpus.Open(t.Context(), folder)
	ct.Must(t, err)
	i := slices.IndexFunc(c.Manifest.Files, func(f corpus.File) bool { return f.Kind == corpus.KindSource })
	if i < 0 {
		t.Fatalf("got the files %v, want a source file among them", c.Manifest.Files)
	}
	return c.Manifest.Files[i]
}

// publishedFiles returns what is at the top of an output folder, other than its work area. The folder may not exist.
func publishedFiles(t *testing.T, folder string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(folder, "*"))
	ct.Must(t, err)
	return slices.DeleteFunc(paths, func(path string) bool { return filepath.Base(path) == layout.WorkArea })
}
