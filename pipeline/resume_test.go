package pipeline_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

// interruptedBuild is a build that was cancelled in its last part, and so has finished all the others.
type interruptedBuild struct {
	source  string
	out     string
	options pipeline.Options
}

// interruptBuild starts a build of the files, and cancels it when all of its input has been read.
func interruptBuild(t *testing.T, files ct.Files, o pipeline.Options) *interruptedBuild {
	t.Helper()
	b := &interruptedBuild{source: files.Write(t), out: filepath.Join(t.TempDir(), "out"), options: o}

	ctx, cancel := context.WithCancel(unsynced(t))
	defer cancel()
	o.Workers = 1
	o.Progress = func(p pipeline.Progress) {
		if p.Total > 0 && p.Done >= p.Total {
			cancel()
		}
	}
	if err := build(ctx, b.source, b.out, o); !errors.Is(err, context.Canceled) {
		t.Fatalf("got the error %v, want context.Canceled", err)
	}
	return b
}

// resume runs the build again, checks that it gives what a fresh build gives, and returns its summary.
func (b *interruptedBuild) resume(t *testing.T) pipeline.Summary {
	t.Helper()
	got, err := pipeline.Build(unsynced(t), []string{b.source}, b.out, b.options)
	ct.Must(t, err)

	want := ct.Build(t, b.options, b.source)
	assertSameFiles(t, "output", readFolder(t, b.out), readFolder(t, want.Folder))
	assertEqual(t, "findings", got.Findings, want.Findings)
	return got
}

func (b *interruptedBuild) rewriteInput(t *testing.T, name, content string) {
	t.Helper()
	ct.Must(t, os.WriteFile(filepath.Join(b.source, name), []byte(content), 0o666))
}

// truncateStaged damages the file in the work area that is to be published under the given name.
func (b *interruptedBuild) truncateStaged(t *testing.T, name string) {
	t.Helper()
	folder := filepath.Join(b.out, workArea)
	for staged := range readFolder(t, folder) {
		if strings.Contains(staged, name) {
			ct.Must(t, os.Truncate(filepath.Join(folder, staged), 10))
			return
		}
	}
	t.Fatalf("the work area has no %s", name)
}

func TestFinishedPartsAreReusedOnlyIfNothingChanged(t *testing.T) {
	t.Parallel()
	// Each file is one part. The questions come last, so they are the part that is interrupted.
	files := ct.Files{
		"entities.txt":    "A, B\n",
		"qa1_train.txt":   story,
		"qa2_train.txt":   story,
		"full_qa_dev.txt": "1 who?\tA, B\n1 bad\n",
	}

	tests := []struct {
		name       string
		change     func(*testing.T, *interruptedBuild)
		wantReused int
	}{
		{
			name:       "nothing changed",
			change:     func(*testing.T, *interruptedBuild) {},
			wantReused: 3,
		},
		{
			name: "an input changed, but not its size",
			change: func(t *testing.T, b *interruptedBuild) {
				b.rewriteInput(t, "qa1_train.txt", strings.ReplaceAll(story, "den", "pen"))
			},
			wantReused: 2,
		},
		{
			name:       "an option changed",
			change:     func(_ *testing.T, b *interruptedBuild) { b.options.Format = "jsonl" },
			wantReused: 0,
		},
		{
			name: "a staged shard is damaged",
			change: func(t *testing.T, b *interruptedBuild) {
				b.truncateStaged(t, "sequences/babi/qa2/train-00000.parquet")
			},
			wantReused: 2,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			b := interruptBuild(t, files, withBuiltin(pipeline.Options{SkipErrors: true}))
			test.change(t, b)

			assertEqual(t, "reused parts", b.resume(t).Reused, test.wantReused)
		})
	}
}

func TestAPartIsRedoneWhenItsResourceChanges(t *testing.T) {
	t.Parallel()
	// The list of entities decides whether "A, B" is one answer or two.
	files := ct.Files{
		"entities.txt":             "A, B\n",
		"full_qa_dev.txt":          "1 who?\tA, B\n",
		"wiki-entities_qa_dev.txt": question,
	}
	b := interruptBuild(t, files, options())
	b.rewriteInput(t, "entities.txt", "A\nB\n")

	assertEqual(t, "reused parts", b.resume(t).Reused, 0)
}

func TestAnInputThatChangesWhileItIsReadIsAnError(t *testing.T) {
	t.Parallel()
	source := ct.Files{"qa1_train.txt": story}.Write(t)
	o := options()
	o.Progress = func(p pipeline.Progress) {
		isPlanned := p.Total > 0
		if !isPlanned || p.Done > 0 {
			return
		}
		if err := os.WriteFile(filepath.Join(source, "qa1_train.txt"), []byte(story+story), 0o666); err != nil {
			t.Error(err)
		}
	}

	assertErrorContains(t, build(unsynced(t), source, t.TempDir(), o), "changed while")
}
