// Package commit is a job's last step. It makes the manifest, the statistics, the list of rejects and the card from
// the parts' receipts, and has package publish put the output in place.
package commit

import (
	"context"
	"io"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/pipeline/internal/census"
	"github.com/babizoo/babizoo/pipeline/internal/worker"
	"github.com/babizoo/babizoo/stats"
)

// Output is an output whose parts are all done.
type Output struct {
	Folder *publish.Folder
	// Manifest lists the files that have been staged so far.
	Manifest *corpus.Manifest
	// Receipts are in the order of the parts.
	Receipts []*worker.Receipt
}

// AddShards lists the parts' shards. One without rows is left out, since it would break Hugging Face's loader.
func (o Output) AddShards() {
	for _, receipt := range o.Receipts {
		for _, shard := range []corpus.File{receipt.Shard, receipt.Sequences} {
			if shard.Rows > 0 {
				shard.Locales = receipt.Locales
				o.Manifest.Files = append(o.Manifest.Files, shard)
			}
		}
	}
}

// AddRejects joins the parts' rejects into one file, if there are any.
func (o Output) AddRejects(ctx context.Context) error {
	var shares []corpus.File
	var rows int64
	for _, receipt := range o.Receipts {
		if receipt.Rejects.Rows > 0 {
			shares = append(shares, receipt.Rejects)
			rows += receipt.Rejects.Rows
		}
	}
	if rows == 0 {
		return nil
	}

	entry := corpus.File{Path: layout.Rejects, Kind: corpus.KindRejects}
	return o.add(ctx, entry, func(out io.Writer) (int64, error) {
		for _, share := range shares {
			if err := store.CopyTo(ctx, store.Any(), out, o.Folder.Location(share.Path)); err != nil {
				return 0, err
			}
		}
		return rows, nil
	})
}

// AddStatistics merges the parts' count files, writes the figures, and returns them. It takes the results that the
// step reduce has left. It must follow AddDatasetFacts.
func (o Output) AddStatistics(ctx context.Context, workers int, reduced []*census.Result) (*stats.Stats, error) {
	var countFiles []census.File
	for _, receipt := range o.Receipts {
		for _, file := range receipt.Census {
			countFiles = append(countFiles, census.File{
				Store:            store.Any(),
				Name:             o.Folder.Location(file.Path),
				Index:            file.Index,
				SharedCandidates: census.SharedCandidates(o.Manifest, receipt.Shard),
			})
		}
	}
	options := census.Options{Workers: workers, TempDir: o.Folder.TempDir()}
	figures, err := census.Merge(ctx, countFiles, options, reduced...)
	if err != nil {
		return nil, err
	}
	census.Annotate(figures, o.Manifest.Files)

	if err := o.addFigures(ctx, layout.StatsJSON, figures, "json"); err != nil {
		return nil, err
	}
	if err := o.addFigures(ctx, layout.StatsMarkdown, figures, "markdown"); err != nil {
		return nil, err
	}
	return figures, nil
}

func (o Output) addFigures(ctx context.Context, name string, figures *stats.Stats, format string) error {
	return o.add(ctx, corpus.File{Path: name, Kind: corpus.KindStats}, func(out io.Writer) (int64, error) {
		return 0, figures.Write(out, format)
	})
}

// add stages a file and lists it. fill returns the number of its rows.
func (o Output) add(ctx context.Context, entry corpus.File, fill func(io.Writer) (int64, error)) error {
	file, err := o.Folder.Stage(ctx, entry, fill)
	if err != nil {
		return err
	}
	o.Manifest.Files = append(o.Manifest.Files, file)
	return nil
}
