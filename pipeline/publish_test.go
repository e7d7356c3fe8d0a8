package pipeline_test

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

func build(ctx context.Context, source, out string, o pipeline.Options) error {
	_, err := pipeline.Build(ctx, []string{source}, out, o)
	return err
}

func TestARebuildReplacesOnlyWhatItWrote(t *testing.T) {
	out := ct.Build(t, options(), ct.Files{"qa1_train.txt": story, "qa2_train.txt": story}.Write(t)).Folder
	ct.Must(t, os.WriteFile(filepath.Join(out, "notes.txt"), []byte("mine"), 0o666))
	before := tree(t, out)
	if build(t.Context(), ct.Files{"qa1_train.txt": story + "3 Q?\tx\t9\n"}.Write(t), out, options()) == nil || !maps.Equal(tree(t, out), before) {
		t.Error("a failed build changed the earlier corpus")
	}

	second := ct.Files{"qa1_train.txt": story + story}.Write(t)
	ct.Must(t, build(t.Context(), second, out, options()))
	want := tree(t, ct.Build(t, options(), second).Folder)
	want["notes.txt"] = "mine"
	if _, err := os.Stat(filepath.Join(out, "records/babi/qa2")); err == nil || !maps.Equal(tree(t, out), want) {
		t.Error("the folder is not the new corpus and the user's file")
	}
}

func TestOutputsThatAreRefused(t *testing.T) {
	source := ct.Files{"sub/qa1_train.txt": story}.Write(t)
	earlier, sequences := ct.Build(t, options(), source).Folder, t.TempDir()
	_, err := pipeline.Linearize(t.Context(), earlier, sequences, pipeline.LinearizeOptions{})
	ct.Must(t, err)
	converted := t.TempDir()
	_, err = pipeline.Convert(t.Context(), []string{source}, converted, options())
	ct.Must(t, errors.Join(err, os.Mkdir(filepath.Join(converted, "stats"), 0o777), os.WriteFile(filepath.Join(converted, "stats/stats.md"), nil, 0o666)))
	escaping := strings.Replace(tree(t, earlier)["manifest.json"], `"README.md"`, `"../victim"`, 1)
	for want, out := range map[string]string{
		"is not empty":           ct.Files{"thesis.tex": "x"}.Write(t),
		"not a manifest of":      ct.Files{"manifest.json": "{}"}.Write(t),
		"outside the folder":     ct.Files{"manifest.json": escaping}.Write(t),
		"or holds, the input":    filepath.Dir(source),
		`the kind "sequences"`:   sequences,
		"stats.md is in the way": converted,
	} {
		before := tree(t, out)
		if err := build(t.Context(), source, out, options()); !errors.Is(err, pipeline.ErrUsage) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if !maps.Equal(tree(t, out), before) {
			t.Errorf("%s: the folder was changed", want)
		}
	}
}

func TestAnOutputInsideTheSourceIsNotRead(t *testing.T) {
	source := ct.Files{"qa1_train.txt": story}.Write(t)
	for i, name := range []string{"a", "a", "b"} {
		summary, err := pipeline.Convert(t.Context(), []string{source}, filepath.Join(source, name), with(flags{Format: "jsonl"}))
		if err != nil || len(summary.Ignored) != i/2 || summary.Stats.Splits[0].Records != 1 {
			t.Errorf("run %d: %v, %+v", i, err, summary)
		}
	}
}
