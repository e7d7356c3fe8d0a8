package pipeline_test

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/corpus"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/storetest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

func published(t *testing.T, folder string) ct.Files {
	files := tree(t, folder)
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasPrefix(name, ".babizoo/") })
	return files
}

func TestEachStoreOperationFailsInTurn(t *testing.T) {
	o := with(flags{SkipErrors: true, Workers: 1})
	old := tree(t, ct.Build(t, o, ct.Files{"qa1_train.txt": story, "qa2_train.txt": story}.Write(t)).Folder)
	source := ct.Files{"qa1_train.txt.gz": gzipOf(t, story+story+"1 A.\n3 B.\n")}.Write(t)
	want := tree(t, ct.Build(t, o, source).Folder)
	storetest.EachFailure(t, func(ctx context.Context, failure string) {
		out := old.Write(t)
		err := build(ctx, source, out, o)
		got := published(t, out)
		_, whole := got["manifest.json"]
		_, blamesData := errors.AsType[*unified.Finding](err)
		switch _, openErr := corpus.Open(t.Context(), out); {
		case blamesData || errors.Is(err, pipeline.ErrUsage):
			t.Fatalf("%s: the machine is at fault, but the error is %v", failure, err)
		case err == nil && !maps.Equal(got, want), whole && !maps.Equal(got, old) && !maps.Equal(got, want):
			t.Fatalf("%s (%v): the folder is neither corpus", failure, err)
		case !whole && !strings.Contains(openErr.Error(), "incomplete"):
			t.Fatalf("%s: the folder does not say that it is incomplete: %v", failure, openErr)
		}
		if ct.Must(t, build(t.Context(), source, out, o)); !maps.Equal(tree(t, out), want) {
			t.Fatalf("%s: a second run does not finish the job", failure)
		}
	})
}

// interrupt builds until the given share of the input is read.
func interrupt(t *testing.T, source, out string, o pipeline.Options, percent int64) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o.Workers, o.Progress = 1, func(p pipeline.Progress) {
		if p.Total > 0 && p.Done*100 >= percent*p.Total {
			cancel()
		}
	}
	if err := build(ctx, source, out, o); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
}

func TestFinishedPartsAreReusedOnlyIfNothingChanged(t *testing.T) {
	files := ct.Files{"entities.txt": "A, B\n", "full_qa_dev.txt": "1 who?\tA, B\n1 bad\n", "qa1_train.txt": story, "qa2_train.txt": story}
	for name, c := range map[string]struct {
		change func(source, out string, o *pipeline.Options) error
		reused int // of the entities and the two bAbI files; the last part is never finished
	}{
		"nothing": {func(string, string, *pipeline.Options) error { return nil }, 3},
		"an input, at the same size": {func(source, _ string, _ *pipeline.Options) error {
			return os.WriteFile(filepath.Join(source, "qa1_train.txt"), []byte(strings.ReplaceAll(story, "den", "pen")), 0o666)
		}, 2},
		"an option": {func(_, _ string, o *pipeline.Options) error { o.Format = "jsonl"; return nil }, 0},
		"a staged shard": {func(_, out string, _ *pipeline.Options) error {
			return os.Truncate(filepath.Join(out, ".babizoo/new/sequences/babi/qa2/train-00000.parquet"), 10)
		}, 2},
	} {
		source, out, o := files.Write(t), filepath.Join(t.TempDir(), "out"), with(flags{SkipErrors: true})
		interrupt(t, source, out, o, 100)
		ct.Must(t, c.change(source, out, &o))
		got, err := pipeline.Build(t.Context(), []string{source}, out, o)
		ct.Must(t, err)
		want := ct.Build(t, o, source)
		if got.Reused != c.reused || !maps.Equal(tree(t, out), tree(t, want.Folder)) || len(got.Findings) != len(want.Findings) {
			t.Errorf("with %s changed, %d parts were reused, or the outcome differs", name, got.Reused)
		}
	}
}

func TestAPartIsRedoneWhenAResourceOfItChanges(t *testing.T) {
	source := ct.Files{"entities.txt": "A, B\n", "full_qa_dev.txt": "1 who?\tA, B\n", "wiki-entities_qa_dev.txt": question}.Write(t)
	out := t.TempDir()
	interrupt(t, source, out, options(), 100)
	ct.Must(t, os.WriteFile(filepath.Join(source, "entities.txt"), []byte("A\nB\n"), 0o666))
	if ct.Must(t, build(t.Context(), source, out, options())); !maps.Equal(tree(t, out), tree(t, ct.Build(t, options(), source).Folder)) {
		t.Error("answers were split by the old list")
	}
}

func TestAnInputThatChangesWhileItIsReadIsAnError(t *testing.T) {
	source := ct.Files{"qa1_train.txt": story}.Write(t)
	err := build(t.Context(), source, t.TempDir(), with(flags{Progress: func(p pipeline.Progress) {
		if p.Total > 0 && p.Done == 0 {
			_ = os.WriteFile(filepath.Join(source, "qa1_train.txt"), []byte(story+story), 0o666)
		}
	}}))
	if err == nil || !strings.Contains(err.Error(), "changed while") {
		t.Errorf("got %v", err)
	}
}

func TestASecondBuildIsKeptOut(t *testing.T) {
	source, out := ct.Files{"qa1_train.txt": story}.Write(t), t.TempDir()
	var second error
	ct.Must(t, build(t.Context(), source, out, with(flags{Progress: func(pipeline.Progress) { second = build(t.Context(), source, out, options()) }})))
	if second == nil || !strings.Contains(second.Error(), "another babizoo") || !maps.Equal(tree(t, out), tree(t, ct.Build(t, options(), source).Folder)) {
		t.Errorf("the second build: %v", second)
	}
}
