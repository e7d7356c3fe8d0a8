package pipeline_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

func TestARebuild(t *testing.T) {
	t.Parallel()
	first := ct.Files{"qa1_train.txt": story, "qa2_train.txt": story}.Write(t)
	before := readFolder(t, mustBuild(t, options(), first))
	before["notes.txt"] = "mine"

	t.Run("that fails changes nothing", func(t *testing.T) {
		out := before.Write(t)
		source := ct.Files{"qa1_train.txt": story + "3 Q?\tx\t9\n"}.Write(t)

		assertFinding(t, build(unsynced(t), source, out, options()))
		assertSameFiles(t, "output", readFolder(t, out), before)
	})

	t.Run("replaces only what a build wrote", func(t *testing.T) {
		out := before.Write(t)
		source := ct.Files{"qa1_train.txt": story + story}.Write(t)
		want := readFolder(t, mustBuild(t, options(), source))
		want["notes.txt"] = "mine"

		ct.Must(t, build(unsynced(t), source, out, options()))

		assertSameFiles(t, "output", readFolder(t, out), want)
		if _, err := os.Stat(filepath.Join(out, "records/babi/qa2")); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("the folder of the subset that is gone: got the error %v, want it not to exist", err)
		}
	})
}

func TestOutputsThatAreRefused(t *testing.T) {
	t.Parallel()
	source := ct.Files{"sub/qa1_train.txt": story}.Write(t)
	built := mustBuild(t, options(), source)
	sequences, _ := mustLinearize(t, built, pipeline.LinearizeOptions{})
	escapingManifest := strings.Replace(readFolder(t, built)["manifest.json"], `"README.md"`, `"../victim"`, 1)

	// Convert writes no statistics, so a file in their place is the user's.
	converted := t.TempDir()
	_, err := pipeline.Convert(unsynced(t), []string{source}, converted, options())
	ct.Must(t, err)
	withOwnStats := readFolder(t, converted)
	withOwnStats["stats/stats.md"] = ""

	tests := []struct {
		name string
		out  string
		want string
	}{
		{"a folder of other files", ct.Files{"thesis.tex": "x"}.Write(t), "is not empty"},
		{"another tool's manifest", ct.Files{"manifest.json": "{}"}.Write(t), "not a manifest of"},
		{"a manifest that leads outside", ct.Files{"manifest.json": escapingManifest}.Write(t), "outside the folder"},
		{"the parent of the input", filepath.Dir(source), "or holds, the input"},
		{"an output of another kind", sequences, `the kind "sequences"`},
		{"a user's file with the name of a new one", withOwnStats.Write(t), "stats.md is in the way"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			before := readFolder(t, test.out)

			err := build(unsynced(t), source, test.out, options())

			assertUsageError(t, err)
			assertErrorContains(t, err, test.want)
			assertSameFiles(t, "folder", readPublished(t, test.out), before)
		})
	}
}

func TestAnOutputInsideTheSourceIsNotRead(t *testing.T) {
	t.Parallel()
	source := ct.Files{"qa1_train.txt": story}.Write(t)

	// The runs are in order: each finds the outputs of those before it.
	runs := []struct {
		name        string
		out         string
		wantIgnored int
	}{
		{name: "the first run", out: "a"},
		{name: "a run into the same folder", out: "a"},
		{name: "a run into another folder", out: "b", wantIgnored: 1},
	}
	for _, run := range runs {
		o := withBuiltin(pipeline.Options{Format: "jsonl"})
		summary, err := pipeline.Convert(unsynced(t), []string{source}, filepath.Join(source, run.out), o)
		ct.Must(t, err)

		assertEqual(t, "records of "+run.name, summary.Stats.Splits[0].Records, 1)
		assertEqual(t, "ignored files of "+run.name, len(summary.Ignored), run.wantIgnored)
	}
}

func TestASecondBuildIsKeptOut(t *testing.T) {
	t.Parallel()
	source := ct.Files{"qa1_train.txt": story}.Write(t)
	want := readFolder(t, mustBuild(t, options(), source))
	out := t.TempDir()

	// Progress is called while the first build holds the folder.
	var secondErr error
	first := options()
	first.Progress = func(pipeline.Progress) {
		secondErr = build(unsynced(t), source, out, options())
	}
	ct.Must(t, build(unsynced(t), source, out, first))

	assertErrorContains(t, secondErr, "another babizoo")
	assertSameFiles(t, "output of the first build", readFolder(t, out), want)
}

func TestARefusedCommitKeepsItsParts(t *testing.T) {
	t.Parallel()
	source := ct.Files{"qa1_train.txt": story}.Write(t)
	out := t.TempDir()
	_, err := pipeline.Convert(unsynced(t), []string{source}, out, options())
	ct.Must(t, err)
	obstacle := filepath.Join(out, "stats")
	ct.Must(t, os.WriteFile(obstacle, []byte("mine"), 0o666))

	assertErrorContains(t, build(unsynced(t), source, out, options()), "stats is in the way")

	ct.Must(t, os.Remove(obstacle))
	summary, err := pipeline.Build(unsynced(t), []string{source}, out, options())
	ct.Must(t, err)
	assertEqual(t, "reused parts", summary.Reused, 1)
}
