package publish_test

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/publish"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/storetest"
)

// testContext returns a context under which nothing waits for the disk.
func testContext(t *testing.T) context.Context { return storetest.WithoutSync(t.Context()) }

func claim(ctx context.Context, folder string) (*publish.Folder, error) {
	return publish.Claim(ctx, publish.Target{Name: folder, Kind: layout.KindCorpus})
}

// mustClaim claims a folder until the end of the test.
func mustClaim(t *testing.T, folder string) *publish.Folder {
	t.Helper()
	ctx := testContext(t)
	f, err := claim(ctx, folder)
	ct.Must(t, err)
	t.Cleanup(func() { f.Release(ctx) })
	return f
}

func stage(ctx context.Context, f *publish.Folder, entry corpus.File, content string) (corpus.File, error) {
	return f.Stage(ctx, entry, func(out io.Writer) (int64, error) {
		_, err := io.WriteString(out, content)
		return 1, err
	})
}

// replace does what a job does: it claims the folder, stages the files, and publishes them.
func replace(ctx context.Context, folder string, files ct.Files) error {
	f, err := claim(ctx, folder)
	if err != nil {
		return err
	}
	defer f.Release(ctx)
	return publishFiles(ctx, f, files)
}

func publishFiles(ctx context.Context, f *publish.Folder, files ct.Files) error {
	m := publish.NewManifest(layout.KindCorpus, nil)
	for name, content := range files {
		entry, err := stage(ctx, f, corpus.File{Path: name, Kind: corpus.KindText}, content)
		if err != nil {
			return err
		}
		m.Files = append(m.Files, entry)
	}
	return f.Finish(ctx, m, nil)
}

// published returns what a folder holds once the files are published in it: they, and their manifest.
func published(t *testing.T, files ct.Files) ct.Files {
	t.Helper()
	folder := t.TempDir()
	ct.Must(t, replace(testContext(t), folder, files))
	return ct.Load(t, os.DirFS(folder))
}

func checkFolder(t *testing.T, folder string, want ct.Files) {
	t.Helper()
	if diff := cmp.Diff(want, ct.Load(t, os.DirFS(folder))); diff != "" {
		t.Errorf("the folder (-want +got):\n%s", diff)
	}
}

func checkMissing(t *testing.T, name string) {
	t.Helper()
	if _, err := os.Stat(name); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%s gives %v, want it to be missing", name, err)
	}
}

func checkUsageError(t *testing.T, err error, want string) {
	t.Helper()
	if !errors.Is(err, fault.ErrUsage) {
		t.Fatalf("got %v, want a usage error", err)
	}
	if !strings.Contains(err.Error(), want) {
		t.Errorf("got %q, want %q in it", err, want)
	}
}

func TestClaimRefusesAFolderAndLeavesItAlone(t *testing.T) {
	const mixtureManifest = `{"tool": "babizoo", "format_version": 1, "kind": "mixture"}`
	tests := []struct {
		name  string
		files ct.Files
		out   string // within the files' folder
		want  string
	}{
		{name: "the user's files", files: ct.Files{"notes.txt": "mine"}, want: "is not an output of babizoo"},
		{name: "a file", files: ct.Files{"out": "mine"}, out: "out", want: "is a file, not a folder"},
		{name: "another tool's manifest", files: ct.Files{"manifest.json": "{}"}, want: "cannot be replaced"},
		{name: "another kind", files: ct.Files{"manifest.json": mixtureManifest}, want: `of the kind "mixture"`},
		{name: "a damaged journal", files: ct.Files{".babizoo/journal.json": "{"}, want: "is damaged"},
		{
			name:  "a journal that names a file outside the folder",
			files: ct.Files{".babizoo/journal.json": `{"manifest": {"files": [{"path": "../x"}]}}`},
			want:  "is damaged",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			folder := test.files.Write(t)
			_, err := claim(testContext(t), filepath.Join(folder, test.out))
			checkUsageError(t, err, test.want)
			checkFolder(t, folder, test.files)
		})
	}
}

func TestClaimRefusesAFolderThatHoldsAnInput(t *testing.T) {
	out := filepath.ToSlash(t.TempDir()) + "/out"
	for _, input := range []string{out, out + "/a/b.txt"} {
		_, err := publish.Claim(testContext(t), publish.Target{Name: out, Inputs: []string{input}})
		checkUsageError(t, err, "is, or holds, the input")
	}

	f, err := publish.Claim(testContext(t), publish.Target{Name: out, Inputs: []string{out + "-sources"}})
	ct.Must(t, err)
	f.Release(testContext(t))
}

func TestAFolderHasOneWriter(t *testing.T) {
	folder := t.TempDir()
	mustClaim(t, folder)
	_, err := claim(testContext(t), folder)
	checkUsageError(t, err, "another babizoo is writing")
}

func TestStageDescribesTheFile(t *testing.T) {
	got, err := stage(testContext(t), mustClaim(t, t.TempDir()), corpus.File{Path: "a", Split: "train"}, "abc")
	ct.Must(t, err)

	const checksum = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
	want := corpus.File{Path: "a", Split: "train", Rows: 1, Bytes: 3, SHA256: checksum}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the entry (-want +got):\n%s", diff)
	}
}

func TestHolds(t *testing.T) {
	// An empty content stands for no file.
	tests := []struct {
		name              string
		staged, published string
		want              bool
	}{
		{name: "staged", staged: "right", published: "wrong", want: true},
		{name: "published", published: "right", want: true},
		{name: "published, with other bytes staged", staged: "wrong", published: "right", want: true},
		{name: "other bytes in both places", staged: "wrong", published: "wrong", want: false},
		{name: "in neither place", want: false},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			ctx := testContext(t)
			folder := t.TempDir()
			if test.published != "" {
				ct.Must(t, replace(ctx, folder, ct.Files{"a": test.published}))
			}
			f := mustClaim(t, folder).ForPart("key")
			entry, err := stage(ctx, f, corpus.File{Path: "a"}, "right")
			ct.Must(t, err)
			ct.Must(t, os.Remove(f.Location("a")))
			if test.staged != "" {
				ct.Must(t, os.WriteFile(f.Location("a"), []byte(test.staged), 0o666))
			}

			got, err := f.Holds(ctx, entry)
			ct.Must(t, err)
			if got != test.want {
				t.Fatalf("got %t, want %t", got, test.want)
			}
			if !got {
				return
			}

			m := publish.NewManifest(layout.KindCorpus, nil)
			m.Files = []corpus.File{entry}
			ct.Must(t, f.Finish(ctx, m, nil))
			if content := ct.Load(t, os.DirFS(folder))["a"]; content != "right" {
				t.Errorf("%q was published, want the bytes of the entry", content)
			}
		})
	}
}

func TestIsOutput(t *testing.T) {
	const manifest = layout.Manifest
	tests := []struct {
		name  string
		files ct.Files
		want  bool
	}{
		{"our manifest", ct.Files{manifest: `{"tool":"babizoo"}`}, true},
		{"ours, cut off after the tool", ct.Files{manifest: `{"format_version": 1, "tool": "babizoo", "ki`}, true},
		{"a damaged manifest beside records", ct.Files{manifest: "{", "records/a": ""}, true},
		{"a damaged manifest beside a mixture", ct.Files{manifest: "{", "data/train-00000.jsonl": ""}, true},
		{"only a work area", ct.Files{".babizoo/lock": ""}, true},
		{"no manifest", ct.Files{"records/a": ""}, false},
		{"another tool's manifest", ct.Files{manifest: `{"made_by": {"tool": "babizoo"}}`, "records/a": ""}, false},
		{"a damaged manifest beside other data", ct.Files{manifest: "{", "data/a.txt": "", "resources/a": ""}, false},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			folder := filepath.ToSlash(test.files.Write(t))
			entries, err := store.Local().List(t.Context(), folder)
			ct.Must(t, err)

			got, err := publish.IsOutput(t.Context(), store.Local(), folder, entries)
			ct.Must(t, err)
			if got != test.want {
				t.Errorf("got %t, want %t", got, test.want)
			}
		})
	}
}
