package pipeline

import (
	"context"
	"fmt"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/publish"
)

// StepOptions are the choices for Work and Commit. All that shapes the corpus is in the plan.
type StepOptions struct {
	// Adapters must hold those that the plan chose.
	Adapters []adapters.Adapter
	// Workers is how many CPUs Commit uses; 0 means all.
	Workers int
}

// Plan is the first of Build's three steps, for an engine that runs the second on many machines. It leaves
// the plan in the folder out, in place of any earlier one, and returns its number of parts.
func Plan(ctx context.Context, sources []string, out string, o Options) (parts int, err error) {
	j, err := newBuild(o)
	if err != nil {
		return 0, err
	}
	j.shared = true
	if err := j.claim(ctx, sources, out); err != nil {
		return 0, err
	}
	defer func() {
		if err != nil {
			j.release(ctx, err)
		} else {
			j.folder.Leave(ctx)
		}
	}()
	p, err := j.plan(ctx, sources)
	if err != nil {
		return 0, err
	}
	return len(p.parts), j.savePlan(ctx, p)
}

// Work does one of the plan's parts, which count from 0. It needs the folder out, and the sources under the
// names that Plan knew them by. A part may be done again, or twice at once.
func Work(ctx context.Context, out string, part int, o StepOptions) error {
	j, p, err := loadPlan(ctx, out, o)
	if err != nil {
		return err
	}
	if part < 0 || part >= len(p.parts) {
		return fault.Usagef("there is no part %d; the plan has the parts 0 to %d", part, len(p.parts)-1)
	}
	_, err = j.work(ctx, p.parts[part])
	return err
}

// Commit checks the files of every part, merges their figures, and publishes the corpus that Build would
// have written. If parts are missing, its error names them and matches ErrUsage, and nothing is changed.
func Commit(ctx context.Context, out string, o StepOptions) (_ Summary, err error) {
	j, p, err := loadPlan(ctx, out, o)
	if err != nil {
		return Summary{}, err
	}
	if j.folder, err = publish.Claim(ctx, j.store, j.out, j.kind, nil); err != nil {
		return Summary{}, err
	}
	defer func() {
		if err != nil {
			j.folder.Leave(ctx)
		} else {
			j.release(ctx, nil)
		}
	}()
	receipts, err := parallel.Map(ctx, store.Requests, p.parts, j.recall)
	if err != nil {
		return Summary{}, err
	}
	var missing []int
	for i, r := range receipts {
		if r == nil {
			missing = append(missing, i)
		}
	}
	if missing != nil {
		return Summary{}, fault.Usagef("%s of %s not done, or damaged: %s; run \"work --part N\" for each, and commit again",
			human.Number(len(missing)), human.Count(len(receipts), "part"), ranges(missing))
	}
	summary, err := j.commit(ctx, p, receipts)
	summary.Reused = 0
	return summary, err
}

// ranges writes ascending numbers as Slurm's --array takes them: 0-3,7.
func ranges(numbers []int) string {
	var texts []string
	for start, end := 0, 0; start < len(numbers); start = end {
		for end++; end < len(numbers) && numbers[end] == numbers[end-1]+1; {
			end++
		}
		if texts = append(texts, fmt.Sprint(numbers[start])); end > start+1 {
			texts[len(texts)-1] += fmt.Sprint("-", numbers[end-1])
		}
	}
	return strings.Join(texts, ",")
}
