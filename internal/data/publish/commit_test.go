package publish_test

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/publish"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/storetest"
)

func TestFinishReplacesOnlyTheOldOutput(t *testing.T) {
	before := published(t, ct.Files{"kept/a": "old", "gone/deep/b": "old"})
	before["kept/notes.txt"] = "mine"
	folder := before.Write(t)
	files := ct.Files{"kept/a": "new", "added/c": "new"}

	ct.Must(t, replace(testContext(t), folder, files))

	want := maps.Clone(files)
	want["kept/notes.txt"] = "mine"
	want[layout.Manifest] = published(t, files)[layout.Manifest]
	checkFolder(t, folder, want)
	checkMissing(t, filepath.Join(folder, "gone"))
	checkMissing(t, filepath.Join(folder, layout.WorkArea))
}

func TestFinishRefusesToReplaceAUsersFile(t *testing.T) {
	before := published(t, ct.Files{"a": "old"})
	before["b"] = "mine"
	folder := before.Write(t)

	err := replace(testContext(t), folder, ct.Files{"a": "new", "b": "new"})

	checkUsageError(t, err, "is in the way")
	checkFolder(t, folder, before)
}

func TestFinishSortsTheFiles(t *testing.T) {
	tests := []struct {
		kind string
		want []string
	}{
		{kind: layout.KindCorpus, want: []string{"README.md", "data/train-100000", "data/train-99999"}},
		{kind: layout.KindMixture, want: []string{"README.md", "data/train-99999", "data/train-100000"}},
	}
	for _, test := range tests {
		t.Run(test.kind, func(t *testing.T) {
			m := publish.NewManifest(test.kind, nil)
			m.Files = []corpus.File{{Path: test.want[2], Split: "train"}, {Path: test.want[1], Split: "train"}}
			folder, err := finish(t, m, &publish.Card{})
			ct.Must(t, err)

			c, err := corpus.Open(t.Context(), folder)
			ct.Must(t, err)
			var got []string
			for _, file := range c.Manifest.Files {
				got = append(got, file.Path)
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("the paths (-want +got):\n%s", diff)
			}
		})
	}
}

func TestALostStagedFileLeavesTheOldOutput(t *testing.T) {
	ctx := testContext(t)
	before := published(t, ct.Files{"a": "old"})
	folder := before.Write(t)
	f, err := claim(ctx, folder)
	ct.Must(t, err)
	staged, err := stage(ctx, f, corpus.File{Path: "a"}, "new")
	ct.Must(t, err)
	ct.Must(t, os.Remove(f.Location("a")))

	m := publish.NewManifest(layout.KindCorpus, nil)
	m.Files = []corpus.File{staged}
	err = f.Finish(ctx, m, nil)
	f.Release(ctx)
	if err == nil || !strings.Contains(err.Error(), "a is gone from the work area") {
		t.Fatalf("got %v, want that the file is gone", err)
	}
	checkFolder(t, folder, before)
}

// failingMoves is a store on which no file can be moved.
type failingMoves struct{ store.Store }

func (failingMoves) Move(context.Context, string, string) error { return syscall.EIO }

// interruptedCommit returns a folder whose commit has failed after the old manifest was deleted.
func interruptedCommit(t *testing.T, oldFiles, newFiles ct.Files) string {
	t.Helper()
	folder := published(t, oldFiles).Write(t)
	err := replace(store.Override(t.Context(), failingMoves{store.Local()}), folder, newFiles)
	if !errors.Is(err, syscall.EIO) {
		t.Fatalf("got %v, want the failure of a move", err)
	}
	return folder
}

func TestACommitWhoseFilesAreLostIsAbandoned(t *testing.T) {
	folder := interruptedCommit(t, ct.Files{"a": "old"}, ct.Files{"a": "new"})
	ct.Must(t, os.RemoveAll(filepath.Join(folder, layout.WorkArea, "new")))
	ct.Must(t, os.WriteFile(filepath.Join(folder, "notes.txt"), []byte("mine"), 0o666))

	ct.Must(t, replace(testContext(t), folder, ct.Files{"b": "newer"}))

	want := published(t, ct.Files{"b": "newer"})
	want["notes.txt"] = "mine"
	checkFolder(t, folder, want)
}

func TestAFileThatIsEditedBeforeACommitIsResumedIsKept(t *testing.T) {
	folder := interruptedCommit(t, ct.Files{"a": "old"}, ct.Files{"a": "new"})
	ct.Must(t, os.WriteFile(filepath.Join(folder, "a"), []byte("odd"), 0o666))

	f, err := claim(testContext(t), folder)
	ct.Must(t, err)
	f.Release(testContext(t))

	want := published(t, ct.Files{"a": "new"})
	want["a.edited"] = "odd"
	checkFolder(t, folder, want)
}

// After any failure, the next Claim finds the old output or completes the new one.
func TestAnInterruptedCommitIsResumed(t *testing.T) {
	files := ct.Files{"a": "new", "added/c": "new"}
	oldOutput := published(t, ct.Files{"a": "old", "gone/b": "old"})
	oldOutput["gone/b"] = "edited"
	newOutput := published(t, files)
	newOutput["gone/b.edited"] = "edited"

	storetest.EachFailure(t, func(ctx context.Context, failure string) {
		folder := oldOutput.Write(t)
		replaceErr := replace(ctx, folder, files)
		if replaceErr != nil && !errors.Is(replaceErr, syscall.ENOSPC) {
			t.Errorf("%s: got %v, want the disk's error", failure, replaceErr)
		}

		f, err := claim(testContext(t), folder)
		if err != nil {
			t.Fatalf("%s: the next claim failed: %v", failure, err)
		}
		f.Release(testContext(t))

		got := ct.Load(t, os.DirFS(folder))
		if replaceErr != nil && maps.Equal(got, oldOutput) {
			return
		}
		if diff := cmp.Diff(newOutput, got); diff != "" {
			t.Fatalf("%s: the folder after the error %v (-want +got):\n%s", failure, replaceErr, diff)
		}
	})
}
