package pipeline

import (
	"context"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/progress"
	"github.com/babizoo/babizoo/pipeline/internal/census"
	"github.com/babizoo/babizoo/stats"
)

// StatsOptions are the choices for Stats.
type StatsOptions struct {
	// Tokenizer is "words", the default, "cl100k_base", "o200k_base", or the path of a tokenizer.json or of a model's
	// folder.
	Tokenizer string
	// By groups the splits by any of "dataset", "subset", "split", "task" and, in a mixture, "source".
	By []string
	// Leaks lists each pair of splits that have data in common.
	Leaks bool
	// Match says when two examples are the same data: "exact", the default, or "loose", which compares content whatever
	// its form, and needs memory for each example.
	Match string
	// Selection limits the figures to some splits.
	Selection corpus.Selection
	// Workers and Progress mean the same as in Options.
	Workers  int
	Progress func(Progress)
}

// Stats reads the corpus or mixture at location and returns its figures. With the zero options, they are those
// that Build writes. A selected split is compared with its subset's train split, whether that is selected or not.
// Fingerprints are kept in temporary files, so memory use does not grow with the corpus.
func Stats(ctx context.Context, location string, o StatsOptions) (*stats.Stats, error) {
	var meter *progress.Meter
	if o.Progress != nil {
		meter = progress.NewMeter(func(done, total int64) {
			o.Progress(Progress{Done: done, Total: total})
		})
	}
	return census.CountStored(ctx, location, census.StoredOptions{
		Options: census.Options{
			Tokenizer: o.Tokenizer,
			By:        o.By,
			Leaks:     o.Leaks,
			Workers:   o.Workers,
		},
		Match:     o.Match,
		Selection: o.Selection,
		Meter:     meter,
	})
}
