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
			m.Files = []corpus.File{{Path: test.want[2]}, {Path: test.want[1]}}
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

func TestALostStagedFileEmptiesTheFolder(t *testing.T) {
	ctx := testContext(t)
	folder := published(t, ct.Files{"a": "old"}).Write(t)
	f, err := claim(ctx, folder)
	ct.Must(t, err)
	staged, err := stage(ctx, f, corpus.File{Path: "a"}, "new")
	ct.Must(t, err)

	m := publish.NewManifest(layout.KindCorpus, nil)
	m.Files = []corpus.File{staged, {Path: "lost"}}
	err = f.Finish(ctx, m, nil)
	f.Release(ctx, false)
	if err == nil || !strings.Contains(err.Error(), "lost is gone from the work area") {
		t.Fatalf("got %v, want that the file is gone", err)
	}

	f, err = claim(ctx, folder)
	ct.Must(t, err)
	f.Release(ctx, false)
	checkFolder(t, folder, ct.Files{})
}

// After any failure, the next Claim finds the old output or completes the new one.
func TestAnInterruptedCommitIsResumed(t *testing.T) {
	files := ct.Files{"a": "new", "added/c": "new"}
	oldOutput := published(t, ct.Files{"a": "old", "gone/b": "old"})
	newOutput := published(t, files)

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
		f.Release(testContext(t), false)

		got := ct.Load(t, os.DirFS(folder))
		if replaceErr != nil && maps.Equal(got, oldOutput) {
			return
		}
		if diff := cmp.Diff(newOutput, got); diff != "" {
			t.Fatalf("%s: the folder after the error %v (-want +got):\n%s", failure, replaceErr, diff)
		}
	})
}
