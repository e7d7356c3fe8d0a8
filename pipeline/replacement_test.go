package pipeline_test

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/babizoo/babizoo/corpus"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

// This file has the checks that failures_test.go makes of the jobs that write an output.

// step is a job, or one of the steps of a build, that writes to the folder out.
type step func(ctx context.Context, out string) error

// folderMaker makes the folder out as a job is to find it.
type folderMaker func(t testing.TB, out string)

// replacement describes a job that replaces an earlier output.
type replacement struct {
	old         ct.Files
	want        ct.Files // what an undisturbed job leaves
	wantSummary pipeline.Summary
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
	old := mustBuild(t, o, ct.Files{"qa1_train.txt": story, "qa2_train.txt": story}.Write(t))
	source := ct.Files{"qa1_train.txt.gz": gzipOf(t, story+story+"1 A.\n3 B.\n")}.Write(t)
	want := ct.Build(t, o, source)

	return rebuild{
		replacement: replacement{
			old:         readFolder(t, old),
			want:        readFolder(t, want.Folder),
			wantSummary: want.Summary,
		},
		source:  source,
		options: o,
	}
}

// checkJob runs a whole job under each failure, and then again without one.
func (r replacement) checkJob(t *testing.T, job func(ctx context.Context, out string) (pipeline.Summary, error)) {
	t.Helper()
	rerun := func(ctx context.Context, out string) error {
		_, err := job(ctx, out)
		return err
	}

	eachFailureIn(t, r.old.WriteAs, func(ctx context.Context, out *outputFolder) {
		summary, err := job(ctx, out.path)
		r.checkOutcome(t, out, summary, err)
		if out.isInNewState(t) {
			r.checkRecovery(t, out, rerun)
		}
	})
}

// checkEarlyStep runs a step that must publish nothing under each failure, in a folder that prepare makes.
// It repeats the step only if that has failed, and goes on with the later steps.
func (r replacement) checkEarlyStep(t *testing.T, prepare folderMaker, early step, later ...step) {
	t.Helper()
	eachFailureIn(t, prepare, func(ctx context.Context, out *outputFolder) {
		err := early(ctx, out.path)
		assertSameFiles(t, "output", readPublished(t, out.path), r.old)
		if err == nil {
			r.checkRecovery(t, out, later...)
			return
		}

		assertMachineError(t, err)
		if out.isInNewState(t) {
			r.checkRecovery(t, out, append([]step{early}, later...)...)
		}
	})
}

// checkOutcome checks what a job returned, and what it has published.
func (r replacement) checkOutcome(t *testing.T, out *outputFolder, summary pipeline.Summary, err error) {
	t.Helper()
	got := readPublished(t, out.path)
	if err == nil {
		assertSameFiles(t, "output of a job that succeeded", got, r.want)
		// The expected summary is of a job in an empty folder.
		isReplaced := func(f pipeline.Reported) bool { return f.Rule == "replaced" }
		summary.Findings = slices.DeleteFunc(summary.Findings, isReplaced)
		assertEqual(t, "summary", summary, r.wantSummary)
		return
	}
	assertMachineError(t, err)

	if _, hasManifest := got["manifest.json"]; !hasManifest {
		_, openErr := corpus.Open(t.Context(), out.path)
		assertErrorContains(t, openErr, "incomplete")
		return
	}
	if !maps.Equal(got, r.old) {
		assertSameFiles(t, "output that has a manifest and is not the old one", got, r.want)
	}
}

// checkRecovery checks that the steps, with no further failure, give the new output and leave no work area.
func (r replacement) checkRecovery(t *testing.T, out *outputFolder, steps ...step) {
	t.Helper()
	for _, run := range steps {
		ct.Must(t, run(unsynced(t), out.path))
	}
	assertSameFiles(t, "output after the failure is over", readFolder(t, out.path), r.want)
}

// outputFolder is the folder that a job writes to under one failure after another.
type outputFolder struct {
	path string
	seen []ct.Files // the states that isInNewState has met
}

// eachFailureIn is eachFailure for a job that writes to a folder. Each call of run finds it as prepare makes it.
func eachFailureIn(t *testing.T, prepare folderMaker, run func(ctx context.Context, out *outputFolder)) {
	t.Helper()
	out := &outputFolder{path: filepath.Join(t.TempDir(), "out")}
	prepare(t, out.path)
	startState := out.state(t)

	eachFailure(t, func(ctx context.Context) {
		if !maps.Equal(out.state(t), startState) {
			ct.Must(t, os.RemoveAll(out.path))
			prepare(t, out.path)
		}
		run(ctx, out)
	})
}

// isInNewState reports whether the folder differs from what it was at every earlier call. Most failures leave the
// same files as another, and it is enough to recover from each state once.
func (f *outputFolder) isInNewState(t *testing.T) bool {
	t.Helper()
	state := f.state(t)
	if slices.ContainsFunc(f.seen, func(seen ct.Files) bool { return maps.Equal(seen, state) }) {
		return false
	}
	f.seen = append(f.seen, state)
	return true
}

// state returns the files in the folder, and also its folders, since a job may go by an empty one.
func (f *outputFolder) state(t *testing.T) ct.Files {
	t.Helper()
	state := ct.Files{}
	err := filepath.WalkDir(f.path, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			state[name+"/"] = ""
			return nil
		}
		content, err := os.ReadFile(name)
		state[name] = string(content)
		return err
	})
	ct.Must(t, err)
	return state
}
