// Package parallel runs independent steps concurrently, with the outcome of running them in order.
package parallel

import (
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Map calls step for each item, on at most the given number of goroutines (0 for one per CPU). When
// a step fails, those after it are cancelled and those before it run on, so the error returned is the
// first in the items' order however the goroutines are scheduled.
func Map[T, R any](ctx context.Context, workers int, items []T, step func(context.Context, T) (R, error)) ([]R, error) {
	if workers <= 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	var (
		group   errgroup.Group
		mutex   sync.Mutex
		running = map[int]context.CancelFunc{}
		failed  = len(items)
		failure error
	)
	group.SetLimit(workers)
	results := make([]R, len(items))
	for i, item := range items {
		stepCtx, cancel := context.WithCancel(ctx)
		mutex.Lock()
		running[i] = cancel
		stop := failure != nil || ctx.Err() != nil
		mutex.Unlock()
		if stop {
			cancel()
			break
		}
		group.Go(func() error {
			defer cancel()
			var err error
			results[i], err = step(stepCtx, item)
			mutex.Lock()
			defer mutex.Unlock()
			delete(running, i)
			if err != nil && i < failed {
				failed, failure = i, err
				for later, cancelLater := range running {
					if later > i {
						cancelLater()
					}
				}
			}
			return nil
		})
	}
	_ = group.Wait() // the steps' errors are in failure
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return results, failure
}

// Each is Map for steps without a result.
func Each[T any](ctx context.Context, workers int, items []T, step func(context.Context, T) error) error {
	_, err := Map(ctx, workers, items, func(ctx context.Context, item T) (struct{}, error) { return struct{}{}, step(ctx, item) })
	return err
}
