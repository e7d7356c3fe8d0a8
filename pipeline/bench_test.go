package pipeline_test

import (
	"os"
	"path/filepath"
	"testing"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

// BenchmarkJobs is for profiles of whole jobs, on the folder that $BABIZOO_BENCH names.
func BenchmarkJobs(b *testing.B) {
	sources, out := []string{os.Getenv("BABIZOO_BENCH")}, b.TempDir()
	if sources[0] == "" {
		b.Skip("BABIZOO_BENCH is not set")
	}
	b.Run("convert", func(b *testing.B) {
		for b.Loop() {
			_, err := pipeline.Convert(b.Context(), sources, out, with(flags{}))
			ct.Must(b, err)
		}
	})
	b.Run("build", func(b *testing.B) {
		for b.Loop() {
			_, err := pipeline.Build(b.Context(), sources, out, with(flags{}))
			ct.Must(b, err)
		}
	})
	b.Run("validate", func(b *testing.B) {
		_, err := pipeline.Convert(b.Context(), sources, out, with(flags{Format: "jsonl"}))
		ct.Must(b, err)
		for b.Loop() {
			_, err := pipeline.Validate(b.Context(), []string{filepath.Join(out, "records")}, pipeline.ValidateOptions{Options: with(flags{})})
			ct.Must(b, err)
		}
	})
}
