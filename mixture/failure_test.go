package mixture_test

import (
	"context"
	"errors"
	"maps"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/data/findings"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/storetest"
	"github.com/babizoo/babizoo/mixture"
	"github.com/babizoo/babizoo/pipeline"
)

func TestPlanningReportsEveryFailure(t *testing.T) {
	p := newSmallProject(t)
	p.convert(t, "other", pipeline.Options{}, ct.Files{"en/qa9_test.txt": stories(1)})
	p.mustLoad(t, "against: other\nsources:\n"+qa1)

	successes := 0
	storetest.EachFailure(t, func(ctx context.Context, failure string) {
		recipe, err := mixture.Load(ctx, p.path("recipe.yaml"))
		if err == nil {
			_, err = mixture.Mix(ctx, recipe, "", mixture.Options{DryRun: true})
		}
		if err == nil {
			successes++
			return
		}
		checkBlamesTheMachine(t, failure, err)
	})

	if successes != 1 {
		t.Errorf("%d runs succeeded, want only the one without a failure", successes)
	}
}

func TestAFailedMixLeavesAWholeOutputOrNone(t *testing.T) {
	p := newSmallProject(t)
	// Of the old shards, the new mixture replaces one and deletes the other.
	oldFiles := p.mix(t, "size: 3\nsources:\n"+qa1, mixture.Options{JSONL: true, Shards: 2}).files(t)
	recipe := p.mustLoad(t, "size: 4\ndecontaminate: false\nsources:\n"+qa1)
	options := mixture.Options{JSONL: true}
	newFiles := mustMix(t, recipe, options).files(t)

	storetest.EachFailure(t, func(ctx context.Context, failure string) {
		out := oldFiles.Write(t)
		_, err := mixture.Mix(ctx, recipe, out, options)

		left := ct.Load(t, os.DirFS(out))
		published := withoutWorkArea(left)
		if err == nil { // Only a failure to clear the work area afterwards is no error.
			if diff := cmp.Diff(newFiles, published); diff != "" {
				t.Fatalf("%s: the files after a success (-want +got):\n%s", failure, diff)
			}
		} else {
			checkBlamesTheMachine(t, failure, err)
		}
		if !maps.Equal(published, oldFiles) && !maps.Equal(published, newFiles) {
			checkIncomplete(t, failure, out)
		}
		if maps.Equal(left, oldFiles) { // A rerun would be the run without a failure.
			return
		}

		_, err = mixture.Mix(storetest.WithoutSync(t.Context()), recipe, out, options)
		if err != nil {
			t.Fatalf("%s: the rerun failed: %v", failure, err)
		}
		if diff := cmp.Diff(newFiles, ct.Load(t, os.DirFS(out))); diff != "" {
			t.Fatalf("%s: the files after the rerun (-want +got):\n%s", failure, diff)
		}
	})
}

func withoutWorkArea(files ct.Files) ct.Files {
	files = maps.Clone(files)
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasPrefix(name, ".babizoo/") })
	return files
}

func checkBlamesTheMachine(t *testing.T, failure string, err error) {
	t.Helper()
	if !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("%s: got %v, want the disk's error", failure, err)
	}
	if errors.Is(err, pipeline.ErrUsage) {
		t.Errorf("%s: %v blames the recipe", failure, err)
	}
	if findings.As(err) != nil {
		t.Errorf("%s: %v blames the data", failure, err)
	}
}

// checkIncomplete checks that a reader of the folder is told that it is incomplete.
func checkIncomplete(t *testing.T, failure, folder string) {
	t.Helper()
	_, err := corpus.Open(t.Context(), folder)
	if err == nil || !strings.Contains(err.Error(), "is incomplete") {
		t.Errorf("%s: opening a folder that is half replaced gives %v, want that it is incomplete", failure, err)
	}
}
