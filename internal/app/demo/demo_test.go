package demo_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/internal/app/demo"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

// textAdapter is a program's own adapter, which claims every .txt file.
type textAdapter struct{}

func (textAdapter) Describe() adapters.Descriptor {
	return adapters.Descriptor{Name: "texts"}
}

func (textAdapter) Recognize(path string, _ []byte) (adapters.Match, bool) {
	return adapters.Match{Layout: adapters.Lines}, strings.HasSuffix(path, ".txt")
}

func (textAdapter) NewParser(context.Context, adapters.Match, adapters.Resources) (adapters.Parser, error) {
	return nil, errors.New("the sample has no files for this adapter")
}

// buildSample builds the sample as the command does, and returns the files of the corpus.
func buildSample(t *testing.T, given []adapters.Adapter) ct.Files {
	t.Helper()
	archive, err := demo.Archive()
	ct.Must(t, err)
	built := ct.Build(t, pipeline.Options{Adapters: demo.Relabel(given), Stdin: archive}, "-")
	return ct.Load(t, os.DirFS(built.Folder))
}

func TestAProgramsAdaptersDoNotChangeTheDemo(t *testing.T) {
	want := buildSample(t, builtin.Adapters())
	got := buildSample(t, append(builtin.Adapters(), textAdapter{}))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the corpus with a further adapter (-want +got):\n%s", diff)
	}
}

func TestTheSampleHasAnExampleOfEveryFamily(t *testing.T) {
	archive, err := demo.Archive()
	ct.Must(t, err)
	built := ct.Build(t, pipeline.Options{Adapters: demo.Relabel(builtin.Adapters()), Stdin: archive}, "-")
	for _, task := range unified.Tasks() {
		if built.Stats.Tasks[string(task)] == 0 {
			t.Errorf("there is no example of %s", task)
		}
	}
}
