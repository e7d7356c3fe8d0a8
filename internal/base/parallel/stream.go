package parallel

import (
	"context"
	"iter"
	"sync"
)

// Stream calls step for each item of a sequence, on several goroutines, and hands the results to use in the order of
// the items. Workers are as for Map. Only a few items for each are under way at a time, so the sequence may be endless.
//
// It stops at the error that doing all in order would meet first, whether that is the sequence's, step's or use's.
func Stream[T, R any](
	ctx context.Context, workers int, items iter.Seq2[T, error], step func(T) (R, error), use func(R) error,
) error {
	workers = Workers(workers)
	type outcome struct {
		result R
		err    error
	}
	// Each item gets a channel for its outcome, and these wait in order.
	pending := make(chan chan outcome, 2*workers)
	running := make(chan struct{}, workers)

	var group sync.WaitGroup
	defer group.Wait()
	feeding, stop := context.WithCancel(ctx)
	defer stop()

	group.Go(func() {
		defer close(pending)
		for item, err := range items {
			done := make(chan outcome, 1)
			select {
			case pending <- done:
			case <-feeding.Done():
				return
			}
			if err != nil {
				done <- outcome{err: err}
				return
			}
			running <- struct{}{}
			group.Go(func() {
				result, err := step(item)
				<-running
				done <- outcome{result: result, err: err}
			})
		}
	})

	for done := range pending {
		next := <-done
		if err := ctx.Err(); err != nil {
			return err
		}
		if next.err != nil {
			return next.err
		}
		if err := use(next.result); err != nil {
			return err
		}
	}
	return ctx.Err()
}
