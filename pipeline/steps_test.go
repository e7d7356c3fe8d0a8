package pipeline_test

import (
	"context"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/babizoo/babizoo/internal/app/demo"
	"github.com/babizoo/babizoo/internal/base/parallel"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

func TestTheStepsGiveWhatBuildGives(t *testing.T) {
	archive, err := demo.Archive()
	ct.Must(t, err)
	packed, err := io.ReadAll(archive)
	ct.Must(t, err)
	sample := ct.Load(t, demo.Files()).Write(t)
	built := ct.Build(t, with(flags{}), sample).Folder
	for name, c := range map[string]struct {
		source  string
		options flags
	}{
		"a folder":   {sample, flags{Knowledge: "kb", PartBytes: 50}},
		"an archive": {ct.Files{"all.tar": string(packed)}.Write(t), flags{Format: "jsonl"}},
		"a corpus":   {built, flags{}},
		"Parquet":    {filepath.Join(built, "records/cbt"), flags{}},
	} {
		o, out := with(c.options), t.TempDir()
		want := ct.Build(t, o, c.source)
		count, err := pipeline.Plan(t.Context(), []string{c.source}, out, o)
		ct.Must(t, err)
		if name == "an archive" { // all of it is in the spool
			ct.Must(t, os.RemoveAll(c.source))
		}
		var parts []int
		for part := range count {
			parts = slices.Insert(parts, 0, part, part)
		}
		steps := pipeline.StepOptions{Adapters: o.Adapters}
		ct.Must(t, parallel.Each(t.Context(), 4, parts, func(ctx context.Context, part int) error { return pipeline.Work(ctx, out, part, steps) }))
		got, err := pipeline.Commit(t.Context(), out, steps)
		ct.Must(t, err)
		if !maps.Equal(tree(t, out), tree(t, want.Folder)) || !slices.Equal(got.Findings, want.Findings) || !slices.Equal(got.Ignored, want.Ignored) {
			t.Errorf("%s: the steps give another corpus, or another summary", name)
		}
	}
}
