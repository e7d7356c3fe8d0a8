package pipeline_test

import (
	"context"
	"errors"
	"testing"

	"github.com/babizoo/babizoo/adapters/builtin"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/storetest"
	"github.com/babizoo/babizoo/mixture"
	"github.com/babizoo/babizoo/pipeline"
)

// The tests in this file make each file operation of a job fail in turn. The job must give the right result, or an
// error that blames neither the data nor the arguments. Its output folder must hold the old output or the new one, or
// say that it is incomplete. And running the job again must give the bytes of an undisturbed run.

func TestBuildWhenAFileOperationFails(t *testing.T) {
	t.Parallel()
	r := newRebuild(t)

	r.checkJob(t, func(ctx context.Context, out string) (pipeline.Summary, error) {
		return pipeline.Build(ctx, []string{r.source}, out, r.options)
	})
}

// A step that fails is run again, as a cluster's scheduler would do, and then the later steps follow.
func TestAStepWhenAFileOperationFails(t *testing.T) {
	t.Parallel()
	r := newRebuild(t)
	o := pipeline.StepOptions{Adapters: r.options.Adapters, Workers: 1}
	plan := func(ctx context.Context, out string) error {
		parts, err := pipeline.Plan(ctx, []string{r.source}, out, r.options)
		if err == nil {
			assertEqual(t, "parts", parts, 1)
		}
		return err
	}
	work := func(ctx context.Context, out string) error {
		return pipeline.Work(ctx, out, 0, o)
	}
	reduce := func(ctx context.Context, out string) error {
		return pipeline.Reduce(ctx, out, 0, o)
	}
	commit := func(ctx context.Context, out string) error {
		_, err := pipeline.Commit(ctx, out, o)
		return err
	}

	t.Run("Plan", func(t *testing.T) {
		r.checkEarlyStep(t, r.old.WriteAs, plan, work, commit)
	})

	t.Run("Work", func(t *testing.T) {
		// A copy of a planned folder would not do, since the plan has the times of the files that it unpacked.
		writeAndPlan := func(t testing.TB, out string) {
			r.old.WriteAs(t, out)
			ct.Must(t, plan(unsynced(t), out))
		}
		r.checkEarlyStep(t, writeAndPlan, work, commit)
	})

	t.Run("Reduce", func(t *testing.T) {
		writePlanAndWork := func(t testing.TB, out string) {
			r.old.WriteAs(t, out)
			ct.Must(t, plan(unsynced(t), out))
			ct.Must(t, work(unsynced(t), out))
		}
		r.checkEarlyStep(t, writePlanAndWork, reduce, commit)
	})

	t.Run("Commit", func(t *testing.T) {
		worked := r.old.Write(t)
		ct.Must(t, plan(unsynced(t), worked))
		ct.Must(t, work(unsynced(t), worked))

		eachFailureIn(t, readFolder(t, worked).WriteAs, func(ctx context.Context, out *outputFolder) {
			summary, err := pipeline.Commit(ctx, out.path, o)
			r.checkOutcome(t, out, summary, err)
			if err != nil && out.isInNewState(t) {
				r.checkRecovery(t, out, commit)
			}
		})
	})
}

func TestLinearizeWhenAFileOperationFails(t *testing.T) {
	t.Parallel()
	const candidates = "1 hi\n1 so long\n" // The format memnet needs them.
	oldSource := ct.Files{"task2_API_refine_dev.txt": chat, "babi_candidates.txt": candidates}.Write(t)
	newSource := ct.Files{"task1_API_calls_dev.txt": chat, "babi_candidates.txt": candidates}.Write(t)
	oldCorpus := mustBuild(t, withBuiltin(pipeline.Options{Format: "jsonl"}), oldSource)
	parquet := mustBuild(t, options(), newSource)
	jsonl := mustBuild(t, withBuiltin(pipeline.Options{Format: "jsonl"}), newSource)

	for _, format := range pipeline.Formats() {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			// All formats read shards through the same code, and a small one is much quicker to open as JSONL.
			newCorpus := jsonl
			if format == "seq" {
				newCorpus = parquet
			}
			o := pipeline.LinearizeOptions{Format: format, Adapters: builtin.Adapters(), Workers: 1}
			oldOut, _ := mustLinearize(t, oldCorpus, o)
			newOut, wantSummary := mustLinearize(t, newCorpus, o)
			r := replacement{old: readFolder(t, oldOut), want: readFolder(t, newOut), wantSummary: wantSummary}

			r.checkJob(t, func(ctx context.Context, out string) (pipeline.Summary, error) {
				return pipeline.Linearize(ctx, newCorpus, out, o)
			})
		})
	}
}

func TestStatsWhenAFileOperationFails(t *testing.T) {
	t.Parallel()
	source := ct.Files{"qa1_train.txt": story, "qa1_test.txt": story}.Write(t)

	for _, format := range []string{"parquet", "jsonl"} {
		t.Run(format, func(t *testing.T) {
			folder := mustBuild(t, withBuiltin(pipeline.Options{Format: format}), source)
			checkReadOnlyJob(t, folder, func(ctx context.Context) (any, error) {
				return pipeline.Stats(ctx, folder, pipeline.StatsOptions{Leaks: true, Workers: 1})
			})
		})
	}
}

func TestValidateWhenAFileOperationFails(t *testing.T) {
	t.Parallel()
	dialogs := ct.Files{"task1_API_calls_trn.txt": chat, "babi_candidates.txt": "1 hi\n"}
	corpusFolder := mustBuild(t, options(), dialogs.Write(t))
	built := readFolder(t, corpusFolder)
	built["records/stray.parquet"] = ""
	badStories := ct.Files{"qa1_train.txt": story + "1 A.\n3 B.\n"}

	// Most inputs have findings, which a check that was silently skipped would lose.
	tests := []struct {
		name  string
		files ct.Files
	}{
		{"a source with a resource", dialogs},
		{"a zip", ct.Files{"a.zip": zipOf(t, badStories)}},
		{"a tar", ct.Files{"a.tar": tarOf(t, badStories)}},
		{"a tar.zst", ct.Files{"a.tar.zst": zstdOf(t, tarOf(t, badStories))}},
		{"UTF-16", ct.Files{"qa1_train.txt": "\xff\xfe1\x00 \x00A\x00\n\x00"}},
		{"JSON", ct.Files{"train.json": "[" + dialogZooLine("a") + ", {}]"}},
		{"JSONL", ct.Files{"train.jsonl": dialogZooLine("a") + "{}\n"}},
		{"a loose shard", ct.Files{"x.parquet": built["records/dialog_babi/task1/train-00000.parquet"]}},
		{"a corpus", built},
		{"a mixture", readFolder(t, mustMix(t, corpusFolder))},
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

// mustMix writes a small mixture of a corpus into a new folder, and returns that folder.
func mustMix(t *testing.T, location string) string {
	t.Helper()
	out := t.TempDir()
	recipe := &mixture.Recipe{Seed: 1, Size: 3, Sources: []mixture.Source{{Name: "all", Corpus: location}}}
	_, err := mixture.Mix(unsynced(t), recipe, out, mixture.Options{})
	ct.Must(t, err)
	return out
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

// assertMachineError checks that an error tells of the failed operation, and blames neither the data nor the arguments.
func assertMachineError(t *testing.T, err error) {
	t.Helper()
	if !errors.Is(err, storetest.ErrInjected) {
		t.Errorf("the disk failed, but the error has another cause: %v", err)
	}
	if isFinding(err) {
		t.Errorf("the disk failed, but the error blames the data: %v", err)
	}
	if errors.Is(err, pipeline.ErrUsage) {
		t.Errorf("the disk failed, but the error blames the arguments: %v", err)
	}
}
