package pipeline_test

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"testing"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

// BenchmarkJobs is for profiles of whole jobs, on the folder that $BABIZOO_BENCH names.
func BenchmarkJobs(b *testing.B) {
	folder := os.Getenv("BABIZOO_BENCH")
	if folder == "" {
		b.Skip("BABIZOO_BENCH is not set")
	}
	// TestMain has changed the collector's setting, and the profile should be that of the command.
	const defaultGCPercent = 100
	before := debug.SetGCPercent(defaultGCPercent)
	defer debug.SetGCPercent(before)

	sources := []string{folder}
	out := b.TempDir()

	b.Run("convert", func(b *testing.B) {
		for b.Loop() {
			_, err := pipeline.Convert(b.Context(), sources, out, options())
			ct.Must(b, err)
		}
	})

	b.Run("build", func(b *testing.B) {
		for b.Loop() {
			_, err := pipeline.Build(b.Context(), sources, out, options())
			ct.Must(b, err)
		}
	})

	b.Run("validate", func(b *testing.B) {
		_, err := pipeline.Convert(b.Context(), sources, out, withBuiltin(pipeline.Options{Format: "jsonl"}))
		ct.Must(b, err)
		shards := []string{filepath.Join(out, "records")}

		for b.Loop() {
			_, err := pipeline.Validate(b.Context(), shards, pipeline.ValidateOptions{Options: options()})
			ct.Must(b, err)
		}
	})
}
