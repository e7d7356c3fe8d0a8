// Package pipeline turns source files into a corpus, and a corpus into training examples.
//
// Every job has three steps. The plan finds the inputs and cuts them into parts. Work streams each part
// through concurrent stages, and leaves its shards and a receipt. The commit merges the receipts in the
// parts' order and publishes the folder. The same inputs and options give the same bytes, at any number
// of workers. Plan, Work and Commit are those steps of Build, for other machines to share. Reduce lets
// them share most of the commit's work too.
//
// A source, a corpus or an output may be an s3:// URL, and a gs:// one in a program that imports
// package gcs.
//
// An error that is a *unified.Finding blames the data, and one that matches ErrUsage the arguments.
// After any other, or a crash, the output folder holds its earlier content or no manifest, and the same
// call finishes the job without redoing finished parts.
package pipeline

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/base/table"
	"github.com/babizoo/babizoo/internal/data/input"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/pipeline/internal/census"
	"github.com/babizoo/babizoo/pipeline/internal/commit"
	"github.com/babizoo/babizoo/pipeline/internal/plan"
	"github.com/babizoo/babizoo/pipeline/internal/worker"
	"github.com/babizoo/babizoo/unified"
)

// ErrUsage matches, through errors.Is, each error of this module that blames the caller's arguments.
var ErrUsage = fault.ErrUsage

// Build reads the sources, which are files, folders, archives, corpora or "-" for Options.Stdin, and
// writes their records, resources, sequences and statistics to the folder out.
func Build(ctx context.Context, sources []string, out string, o Options) (Summary, error) {
	return writeCorpus(ctx, sources, out, o, buildJob)
}

// Convert is Build without the sequences and the statistics.
func Convert(ctx context.Context, sources []string, out string, o Options) (Summary, error) {
	return writeCorpus(ctx, sources, out, o, convertJob)
}

// jobMaker returns the job that writes a corpus with the given options.
type jobMaker func(plan.Output) (job, error)

func convertJob(o plan.Output) (job, error) {
	j := job{name: "convert"}
	j.worker.ChecksStored = true
	j.worker.Stages = []worker.Stage{worker.Records{Format: o.RecordFormat}}
	if o.SkipErrors {
		j.worker.Policy = worker.Skip
	}
	return j, nil
}

func buildJob(o plan.Output) (job, error) {
	linearizer, err := linearize.New(linearize.Options{})
	if err != nil {
		return job{}, err
	}
	j := job{name: "build", takesCensus: true}
	j.worker.ChecksStored = true
	j.worker.Stages = []worker.Stage{
		worker.Records{Format: o.RecordFormat},
		worker.Examples{Linearizer: linearizer, Format: table.Parquet, Census: true},
	}
	if o.SkipErrors {
		j.worker.Policy = worker.Skip
		j.worker.LengthCheck = linearizer
	}
	return j, nil
}

// writeCorpus does all three steps in this process.
func writeCorpus(ctx context.Context, sources []string, out string, o Options, newJob jobMaker) (_ Summary, err error) {
	if err := o.check(sources); err != nil {
		return Summary{}, err
	}
	o = o.withDefaults()
	j, err := newJob(o.output())
	if err != nil {
		return Summary{}, err
	}

	folder, err := publish.Claim(ctx, o.target(sources, out))
	if err != nil {
		return Summary{}, err
	}
	defer func() { release(ctx, folder, err) }()
	spool, removeSpool, err := privateSpool(folder)
	if err != nil {
		return Summary{}, err
	}
	defer removeSpool()

	meter := newMeter(o.Progress)
	meter.Start(0)
	p, err := makePlan(ctx, sources, out, spool, o)
	if err != nil {
		return Summary{}, err
	}

	run := j.start(p, folder, o.Adapters, meter)
	receipts, err := run.doAll(ctx, o.Workers)
	if err != nil {
		return Summary{}, err
	}
	return run.commitCorpus(ctx, receipts, o.Workers)
}

func makePlan(ctx context.Context, sources []string, out, spool string, o Options) (*plan.Plan, error) {
	finder := &input.Finder{
		Store:        store.Any(),
		Spool:        spool,
		Output:       filepath.ToSlash(out),
		Stdin:        o.Stdin,
		MaxExpansion: o.MaxExpansion,
	}
	p, err := plan.Make(ctx, finder, sources, o.planOptions())
	if err != nil {
		return nil, err
	}
	p.Output = o.output()
	p.ShareBytes = o.PartBytes
	return p, nil
}

// commitCorpus is the last step of Build and Convert.
func (r *run) commitCorpus(ctx context.Context, receipts []*worker.Receipt, workers int) (Summary, error) {
	published := worker.PublishedCheck{Adapters: r.adapters, Severity: unified.Warning}
	summary := newSummary(worker.Sum(r.plan, receipts, worker.SumOptions{Published: published}))

	manifest := commit.NewManifest(layout.KindCorpus, r.plan, r.adapters)
	output := commit.Output{Folder: r.folder, Manifest: manifest, Receipts: receipts}
	output.AddShards()
	if len(manifest.Files) == 0 {
		return summary, explainNoShards(summary)
	}
	output.AddDatasetFacts(r.plan, r.adapters, summary.Stats.Splits)
	if err := output.AddRejects(ctx); err != nil {
		return summary, err
	}
	if r.takesCensus {
		figures, err := output.AddStatistics(ctx, workers, r.reduced)
		if err != nil {
			return summary, err
		}
		summary.Stats = figures
	} else {
		census.Annotate(summary.Stats, manifest.Files)
	}

	if err := output.PublishCorpus(ctx, summary.Stats); err != nil {
		return summary, err
	}
	summary.Files = int64(len(manifest.Files))
	summary.addWarnings(r.folder.Warnings())
	return summary, nil
}

// explainNoShards returns the error for a job that has read its input and has no row to write.
func explainNoShards(summary Summary) error {
	for _, f := range summary.Findings {
		if f.Severity == unified.Error {
			return errors.Join(&f.Finding, errors.New("every record was rejected, so nothing is written"))
		}
	}
	return unified.Errorf(0, "no-input", "the records have no tasks, so there are no examples to write")
}
