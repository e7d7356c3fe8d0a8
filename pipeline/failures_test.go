package pipeline_test

import (
	"context"
	"errors"
	"maps"
	"testing"

	"github.com/babizoo/babizoo/corpus"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/storetest"
	"github.com/babizoo/babizoo/pipeline"
)

// The tests in this file make each file operation of a job fail in turn. The job must give the right result, or an
// error that blames neither the data nor the arguments. Its output folder must hold the old output or the new one, or
// say that it is incomplete. And running the job again must give the bytes of an undisturbed run.

func TestBuildWhenAFileOperationFails(t *testing.T) {
	t.Parallel()
	r := newRebuild(t)

	eachFailure(t, func(ctx context.Context) {
		out := r.old.Write(t)
		summary, err := pipeline.Build(ctx, []string{r.source}, out, r.options)
		r.checkOutcome(t, out, summary, err)

		ct.Must(t, build(unsynced(t), r.source, out, r.options))
		assertSameFiles(t, "output of the second run", readFolder(t, out), r.want)
	})
}

// A step that fails is run again, as a cluster's scheduler would do, and then the next step follows.
func TestPlanWorkAndCommitWhenAFileOperationFails(t *testing.T) {
	t.Parallel()
	r := newRebuild(t)
	steps := pipeline.StepOptions{Adapters: r.options.Adapters}

	eachFailure(t, func(ctx context.Context) {
		out := r.old.Write(t)
		runOrRetry := func(name string, step func(context.Context) error) {
			err := step(ctx)
			assertSameFiles(t, "output after "+name, readPublished(t, out), r.old)
			if err != nil {
				assertMachineError(t, err)
				ct.Must(t, step(unsynced(t)))
			}
		}

		var parts int
		runOrRetry("Plan", func(ctx context.Context) (err error) {
			parts, err = pipeline.Plan(ctx, []string{r.source}, out, r.options)
			return err
		})
		for part := range parts {
			runOrRetry("Work", func(ctx context.Context) error { return pipeline.Work(ctx, out, part, steps) })
		}

		summary, err := pipeline.Commit(ctx, out, steps)
		r.checkOutcome(t, out, summary, err)
		if err == nil {
			return
		}
		_, err = pipeline.Commit(unsynced(t), out, steps)
		if err != nil {
			t.Errorf("the second Commit: %v", err)
		}
		assertSameFiles(t, "output of the second Commit", readFolder(t, out), r.want)
	})
}

func TestLinearizeWhenAFileOperationFails(t *testing.T) {
	t.Parallel()
	oldCorpus := ct.Build(t, options(), ct.Files{"qa1_train.txt": story, "qa2_train.txt": story}.Write(t)).Folder
	newCorpus := ct.Build(t, options(), ct.Files{"qa1_train.txt": story + story}.Write(t)).Folder

	// The sequences are written part by part as in a build, and the other formats split by split.
	for _, format := range []string{"seq", "parlai"} {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			o := pipeline.LinearizeOptions{Format: format, Workers: 1}
			oldOut, _ := mustLinearize(t, oldCorpus, o)
			newOut, wantSummary := mustLinearize(t, newCorpus, o)
			r := replacement{old: readFolder(t, oldOut), want: readFolder(t, newOut), wantSummary: wantSummary}

			eachFailure(t, func(ctx context.Context) {
				out := r.old.Write(t)
				summary, err := pipeline.Linearize(ctx, newCorpus, out, o)
				r.checkOutcome(t, out, summary, err)

				_, err = pipeline.Linearize(unsynced(t), newCorpus, out, o)
				ct.Must(t, err)
				assertSameFiles(t, "output of the second run", readFolder(t, out), r.want)
			})
		})
	}
}

func TestStatsWhenAFileOperationFails(t *testing.T) {
	t.Parallel()
	source := ct.Files{"qa1_train.txt": story, "qa1_test.txt": story}.Write(t)

	for _, format := range []string{"parquet", "jsonl"} {
		t.Run(format, func(t *testing.T) {
			folder := ct.Build(t, withBuiltin(pipeline.Options{Format: format}), source).Folder
			checkReadOnlyJob(t, folder, func(ctx context.Context) (any, error) {
				return pipeline.Stats(ctx, folder, pipeline.StatsOptions{Leaks: true, Workers: 1})
			})
		})
	}
}

func TestValidateWhenAFileOperationFails(t *testing.T) {
	t.Parallel()
	dialogs := ct.Files{"task1_API_calls_dev.txt": chat, "babi_candidates.txt": "1 hi\n"}
	built := readFolder(t, ct.Build(t, options(), dialogs.Write(t)).Folder)
	built["records/stray.parquet"] = ""

	// Each input has findings, which a check that was silently skipped would lose.
	tests := []struct {
		name  string
		files ct.Files
	}{
		{"a source with a resource", dialogs},
		{"an archive", ct.Files{"a.zip": zipOf(t, ct.Files{"qa1_train.txt": story + "1 A.\n3 B.\n"})}},
		{"a corpus", built},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			folder := test.files.Write(t)
			o := pipeline.ValidateOptions{Options: withBuiltin(pipeline.Options{Workers: 1}), CrossCheck: true}
			checkReadOnlyJob(t, folder, func(ctx context.Context) (any, error) {
				return pipeline.Validate(ctx, []string{folder}, o)
			})
		})
	}
}

// checkReadOnlyJob checks that under every failure a job gives its undisturbed result or an error of the machine,
// and that it leaves the folder that it reads as it was.
func checkReadOnlyJob(t *testing.T, folder string, job func(context.Context) (any, error)) {
	t.Helper()
	before := readFolder(t, folder)
	want, err := job(unsynced(t))
	ct.Must(t, err)

	eachFailure(t, func(ctx context.Context) {
		got, err := job(ctx)
		if err != nil {
			assertMachineError(t, err)
		} else {
			assertEqual(t, "result", got, want)
		}
		assertSameFiles(t, "input", readFolder(t, folder), before)
	})
}

// eachFailure is storetest.EachFailure, but stops at the first failure under which the test fails, and names it.
func eachFailure(t *testing.T, run func(ctx context.Context)) {
	t.Helper()
	storetest.EachFailure(t, func(ctx context.Context, failure string) {
		defer func() { // This also runs if run stops the test.
			if t.Failed() {
				t.Fatalf("this happened with a failure of %s", failure)
			}
		}()
		run(ctx)
	})
}

// replacement describes a job that replaces an earlier output.
type replacement struct {
	old         ct.Files
	want        ct.Files // what an undisturbed job leaves
	wantSummary pipeline.Summary
}

// checkOutcome checks what the job returned, and what it left in the folder out.
func (r replacement) checkOutcome(t *testing.T, out string, summary pipeline.Summary, err error) {
	t.Helper()
	got := readPublished(t, out)
	if err == nil {
		assertSameFiles(t, "output of a job that succeeded", got, r.want)
		assertEqual(t, "summary", summary, r.wantSummary)
		return
	}
	assertMachineError(t, err)

	if _, hasManifest := got["manifest.json"]; !hasManifest {
		_, openErr := corpus.Open(t.Context(), out)
		assertErrorContains(t, openErr, "incomplete")
		return
	}
	if !maps.Equal(got, r.old) {
		assertSameFiles(t, "output that has a manifest and is not the old one", got, r.want)
	}
}

// rebuild is a build that replaces a corpus.
type rebuild struct {
	replacement
	source  string
	options pipeline.Options
}

// newRebuild returns a build that does every kind of file operation: it unpacks its input, rejects a record, replaces
// one subset and removes another.
func newRebuild(t *testing.T) rebuild {
	t.Helper()
	o := withBuiltin(pipeline.Options{SkipErrors: true, Workers: 1})
	old := ct.Build(t, o, ct.Files{"qa1_train.txt": story, "qa2_train.txt": story}.Write(t))
	source := ct.Files{"qa1_train.txt.gz": gzipOf(t, story+story+"1 A.\n3 B.\n")}.Write(t)
	want := ct.Build(t, o, source)

	return rebuild{
		replacement: replacement{
			old:         readFolder(t, old.Folder),
			want:        readFolder(t, want.Folder),
			wantSummary: want.Summary,
		},
		source:  source,
		options: o,
	}
}

// assertMachineError checks that an error blames neither the data nor the arguments.
func assertMachineError(t *testing.T, err error) {
	t.Helper()
	if isFinding(err) {
		t.Errorf("the disk failed, but the error blames the data: %v", err)
	}
	if errors.Is(err, pipeline.ErrUsage) {
		t.Errorf("the disk failed, but the error blames the arguments: %v", err)
	}
}
