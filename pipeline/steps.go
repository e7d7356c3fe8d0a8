package pipeline

import (
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/pipeline/internal/plan"
	"github.com/babizoo/babizoo/pipeline/internal/worker"
)

// StepOptions are the choices for Work, Reduce and Commit. All that shapes the corpus is in the plan.
type StepOptions struct {
	// Adapters must hold those that the plan chose, each with the configuration that it had then.
	Adapters []adapters.Adapter
	// Workers is how many CPUs Commit uses; 0 means all.
	Workers int
}

// Plan is the first of Build's steps, for an engine that runs Work and Reduce on many machines. It leaves
// the plan in the folder out, in place of any earlier one, and returns its number of parts.
func Plan(ctx context.Context, sources []string, out string, o Options) (parts int, err error) {
	if err := o.check(sources); err != nil {
		return 0, err
	}
	o = o.withDefaults()
	folder, err := publish.Claim(ctx, o.target(sources, out))
	if err != nil {
		return 0, err
	}

	parts, err = savePlan(ctx, sources, out, folder, o)
	if err != nil {
		release(ctx, folder, err)
		return 0, err
	}
	folder.Leave(ctx)
	return parts, nil
}

func savePlan(
	ctx context.Context, sources []string, out string, folder *publish.Folder, o Options,
) (parts int, err error) {
	newMeter(o.Progress).Start(0)
	p, err := makePlan(ctx, sources, out, folder.PlanSpool(), o)
	if err != nil {
		return 0, err
	}
	p.Findings = append(p.Findings, folder.Warnings()...) // for Commit to report
	return len(p.Parts()), p.Save(ctx, folder, o.WorkDir)
}

// Work does one of the plan's parts, which count from 0. It needs the folder out, and the sources under the
// names that Plan knew them by. A part may be done again, or twice at once.
func Work(ctx context.Context, out string, part int, o StepOptions) error {
	run, saved, err := visitPart(ctx, filepath.ToSlash(out), part, o)
	if err != nil {
		return err
	}
	_, err = run.doPart(ctx, saved.Part)
	return err
}

// visitPart loads one part of the plan that is saved in the folder out. The run's plan has no sources.
func visitPart(ctx context.Context, out string, number int, o StepOptions) (*run, *plan.SavedPart, error) {
	part, err := plan.LoadPart(ctx, out, number, o.Adapters)
	if err != nil {
		return nil, nil, err
	}
	j, err := buildJob(part.Plan.Output)
	if err != nil {
		return nil, nil, err
	}
	return j.start(part.Plan, publish.Visit(part.Plan.Target(out)), o.Adapters, nil), part, nil
}

// Commit checks the files of every part, merges their figures, and publishes the corpus that Build would
// have written. It takes what Reduce has done of that, and does the rest. If parts are missing, its error names them
// and matches ErrUsage, and nothing is changed.
func Commit(ctx context.Context, out string, o StepOptions) (Summary, error) {
	out = filepath.ToSlash(out)
	p, j, err := loadBuild(ctx, out, o)
	if err != nil {
		return Summary{}, err
	}
	folder, err := publish.Claim(ctx, p.Target(out))
	if err != nil {
		return Summary{}, err
	}

	summary, err := j.start(p, folder, o.Adapters, nil).commitSaved(ctx, out, o.Workers)
	if err != nil {
		folder.Leave(ctx) // with the plan and the parts, for the next try
		return summary, err
	}
	folder.Release(ctx)
	return summary, nil
}

// loadBuild returns the plan that is saved in the folder out, and its job.
func loadBuild(ctx context.Context, out string, o StepOptions) (*plan.Plan, job, error) {
	p, err := plan.Load(ctx, out, o.Adapters)
	if err != nil {
		return nil, job{}, err
	}
	j, err := buildJob(p.Output)
	return p, j, err
}

// commitSaved commits the parts that other processes have done.
func (r *run) commitSaved(ctx context.Context, out string, workers int) (Summary, error) {
	if err := r.plan.CheckIsCurrent(ctx, out); err != nil {
		return Summary{}, err
	}
	receipts, err := parallel.Map(ctx, store.Requests, r.plan.Parts(), r.receipts.LoadTrusting)
	if err != nil {
		return Summary{}, err
	}
	if err := requireAll(receipts, "commit"); err != nil {
		return Summary{}, err
	}
	r.reduced, err = r.loadReduced(ctx, receipts)
	if err != nil {
		return Summary{}, err
	}
	summary, err := r.commitCorpus(ctx, receipts, workers)
	summary.Reused = 0 // every receipt was loaded, and yet no run was interrupted
	return summary, err
}

// requireAll returns an error that lists the parts which have no receipt.
func requireAll(receipts []*worker.Receipt, step string) error {
	var missing []int
	for part, receipt := range receipts {
		if receipt == nil {
			missing = append(missing, part)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return missingParts(missing, len(receipts), step)
}

func missingParts(missing []int, parts int, step string) error {
	return fault.Usagef(`%s of %s not done, or damaged: %s; run "work --part N" for each, and %s again`,
		human.Number(len(missing)), human.Count(parts, "part"), formatRanges(missing), step)
}

// formatRanges writes ascending numbers as Slurm's --array takes them: 0-3,7.
func formatRanges(numbers []int) string {
	var ranges []string
	for first := 0; first < len(numbers); {
		last := first
		for last+1 < len(numbers) && numbers[last+1] == numbers[last]+1 {
			last++
		}
		if first == last {
			ranges = append(ranges, strconv.Itoa(numbers[first]))
		} else {
			ranges = append(ranges, fmt.Sprintf("%d-%d", numbers[first], numbers[last]))
		}
		first = last + 1
	}
	return strings.Join(ranges, ",")
}
