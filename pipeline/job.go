package pipeline

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/progress"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/pipeline/internal/census"
	"github.com/babizoo/babizoo/pipeline/internal/plan"
	"github.com/babizoo/babizoo/pipeline/internal/worker"
)

// job is what Build, Convert or Linearize does with each part.
type job struct {
	// name keeps the receipts of different jobs apart.
	name   string
	worker worker.Worker
	// takesCensus says that a stage writes count files, which the commit has to merge.
	takesCensus bool
}

// run is a job with its plan and its output folder.
type run struct {
	job
	plan      *plan.Plan
	folder    *publish.Folder
	adapters  []adapters.Adapter
	inspector worker.Inspector
	receipts  worker.ReceiptBook
	// reduced has the results that the step reduce has left for the commit.
	reduced []*census.Result
}

func (j job) start(p *plan.Plan, folder *publish.Folder, available []adapters.Adapter, meter *progress.Meter) *run {
	j.worker.Meter = meter
	return &run{
		job:       j,
		plan:      p,
		folder:    folder,
		adapters:  available,
		inspector: worker.Warner{Auditors: worker.NewAuditors(available)},
		receipts:  worker.ReceiptBook{Folder: folder, Plan: p, Job: j.name},
	}
}

// doAll does every part, and returns the receipts in the parts' order.
func (r *run) doAll(ctx context.Context, workers int) ([]*worker.Receipt, error) {
	parts := r.plan.Parts()
	r.worker.Meter.Start(plan.Size(parts))
	return parallel.Map(ctx, workers, parts, r.doPart)
}

// doPart does one part, unless an earlier run has.
func (r *run) doPart(ctx context.Context, part plan.Part) (*worker.Receipt, error) {
	receipt, err := r.receipts.Load(ctx, part)
	if err != nil {
		return nil, err
	}
	if receipt != nil {
		r.worker.Meter.Add(part.Size())
		return receipt, nil
	}

	partWorker := r.worker
	partWorker.Folder = r.receipts.FolderOf(part)
	receipt, err = partWorker.Do(ctx, part, r.inspector)
	if err != nil {
		return nil, err
	}
	return receipt, r.receipts.Save(ctx, part, receipt)
}

// release gives the folder up after a job has ended with err. It keeps the job's finished parts if running the same job
// again could succeed, which it could not after a fault of the data or of the arguments.
func release(ctx context.Context, folder *publish.Folder, err error) {
	worthRetrying := err != nil && findings.As(err) == nil && !errors.Is(err, ErrUsage)
	if worthRetrying {
		folder.Leave(ctx)
		return
	}
	folder.Release(ctx)
}

// privateSpool returns the spool for a job that no other process takes part in, and the function that removes it.
// For a work area in a bucket, that is a folder on the local disk.
func privateSpool(folder *publish.Folder) (spool string, remove func(), err error) {
	if !store.IsURL(folder.Spool()) {
		return folder.Spool(), func() {}, nil // it goes when the folder is released
	}
	local, err := os.MkdirTemp("", "babizoo-")
	if err != nil {
		return "", nil, err
	}
	return filepath.ToSlash(local), func() { os.RemoveAll(local) }, nil
}
