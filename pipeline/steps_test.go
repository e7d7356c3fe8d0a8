package pipeline_test

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sync/errgroup"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

func TestTheStepsGiveWhatBuildGives(t *testing.T) {
	t.Parallel()
	files := demoFiles(t)
	sample := files.Write(t)
	built := mustBuild(t, options(), sample)

	tests := []struct {
		name    string
		source  string
		options pipeline.Options
		// removeSource deletes the source after Plan, which has unpacked all of an archive into the work area.
		removeSource bool
	}{
		{
			name:    "a folder",
			source:  sample,
			options: pipeline.Options{Knowledge: "kb", PartBytes: 50},
		},
		{
			name:         "an archive",
			source:       ct.Files{"all.tar": tarOf(t, files)}.Write(t),
			options:      pipeline.Options{Format: "jsonl"},
			removeSource: true,
		},
		{name: "a corpus", source: built},
		{name: "loose Parquet files", source: filepath.Join(built, "records/cbt")},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			o := withBuiltin(test.options)
			steps := pipeline.StepOptions{Adapters: o.Adapters}
			wantOut := t.TempDir()
			want, err := pipeline.Build(unsynced(t), []string{test.source}, wantOut, o)
			ct.Must(t, err)

			out := t.TempDir()
			parts, err := pipeline.Plan(unsynced(t), []string{test.source}, out, o)
			ct.Must(t, err)
			if test.removeSource {
				ct.Must(t, os.RemoveAll(test.source))
			}
			workTwiceInReverse(t, out, parts, steps)
			got, err := pipeline.Commit(unsynced(t), out, steps)
			ct.Must(t, err)

			assertSameFiles(t, "output", readFolder(t, out), readFolder(t, wantOut))
			assertEqual(t, "findings", got.Findings, want.Findings)
			assertEqual(t, "ignored files", got.Ignored, want.Ignored)
		})
	}
}

// workTwiceInReverse does the parts as a cluster may: out of order, several at once, and each twice at the same time.
func workTwiceInReverse(t *testing.T, out string, parts int, o pipeline.StepOptions) {
	t.Helper()
	group, ctx := errgroup.WithContext(unsynced(t))
	group.SetLimit(4)
	for part := parts - 1; part >= 0; part-- {
		for range 2 {
			group.Go(func() error { return pipeline.Work(ctx, out, part, o) })
		}
	}
	ct.Must(t, group.Wait())
}

// A worker of an older plan can outlive it, and finish after the same part of the new plan.
func TestALateWorkerOfAnOlderPlanReplacesNothing(t *testing.T) {
	t.Parallel()
	ctx := unsynced(t)
	steps := pipeline.StepOptions{Adapters: options().Adapters}
	older := ct.Files{"qa1_train.txt": story}.Write(t)
	newer := ct.Files{"qa1_train.txt": story + story}.Write(t)
	out := t.TempDir()
	savedPlan := filepath.Join(out, workArea, "plan")
	planOf := func(source string) []byte {
		_, err := pipeline.Plan(ctx, []string{source}, out, options())
		ct.Must(t, err)
		saved, err := os.ReadFile(savedPlan)
		ct.Must(t, err)
		return saved
	}

	olderPlan := planOf(older)
	newerPlan := planOf(newer)
	for _, saved := range [][]byte{newerPlan, olderPlan} {
		ct.Must(t, os.WriteFile(savedPlan, saved, 0o666))
		ct.Must(t, pipeline.Work(ctx, out, 0, steps))
	}
	ct.Must(t, os.WriteFile(savedPlan, newerPlan, 0o666))
	_, err := pipeline.Commit(ctx, out, steps)
	ct.Must(t, err)

	assertSameFiles(t, "output", readFolder(t, out), readFolder(t, mustBuild(t, options(), newer)))
}
