// Package parallel runs independent steps concurrently, with the results and the error that running them in order
// would give.
package parallel

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Map calls step for each item, on at most the given number of goroutines, and returns the results in the order of
// the items. With 0 workers it uses one for each CPU, as far as memory allows.
//
// When a step fails, the steps of later items are cancelled, and those of earlier items run to their end. So the error
// is that of the first item that fails, however the goroutines are scheduled.
func Map[T, R any](ctx context.Context, workers int, items []T, step func(context.Context, T) (R, error)) ([]R, error) {
	var group errgroup.Group
	group.SetLimit(Workers(workers))

	steps := tracker{running: map[int]context.CancelFunc{}}
	results := make([]R, len(items))
	for i, item := range items {
		stepCtx, ok := steps.start(ctx, i)
		if !ok {
			break
		}
		group.Go(func() error {
			result, err := step(stepCtx, item)
			results[i] = result
			steps.finish(i, err)
			return nil
		})
	}
	_ = group.Wait() // the tracker has the error, because the group would keep the one that came first in time

	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return results, steps.err
}

// Each is Map for steps without a result.
func Each[T any](ctx context.Context, workers int, items []T, step func(context.Context, T) error) error {
	_, err := Map(ctx, workers, items, func(ctx context.Context, item T) (struct{}, error) {
		return struct{}{}, step(ctx, item)
	})
	return err
}

// tracker knows which steps are running, and which is the first to have failed. A step is named by its item's index.
type tracker struct {
	mutex   sync.Mutex
	running map[int]context.CancelFunc
	err     error
	errStep int // the step that err came from
}

// start returns the context for a step. It returns false if no more steps are to be started.
func (t *tracker) start(ctx context.Context, step int) (context.Context, bool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.err != nil || ctx.Err() != nil {
		return nil, false
	}
	stepCtx, cancel := context.WithCancel(ctx)
	t.running[step] = cancel
	return stepCtx, true
}

// finish records how a step ended. If it failed, and no earlier step has, finish cancels the later ones.
func (t *tracker) finish(step int, err error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	release := t.running[step]
	release()
	delete(t.running, step)

	earlierFailed := t.err != nil && t.errStep < step
	if err == nil || earlierFailed {
		return
	}
	t.err = err
	t.errStep = step
	for other, cancel := range t.running {
		if other > step {
			cancel()
		}
	}
}
