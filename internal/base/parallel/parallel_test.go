package parallel_test

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/babizoo/babizoo/internal/base/parallel"
)

func TestMapKeepsTheOrder(t *testing.T) {
	got, err := parallel.Map(t.Context(), 0, []int{3, 1, 2}, func(_ context.Context, n int) (int, error) {
		return n * n, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if want := []int{9, 1, 4}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheWorkersAreLimited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const workers = 3
		var started atomic.Int64
		release := make(chan struct{})
		done := make(chan error)
		go func() {
			done <- parallel.Each(t.Context(), workers, make([]int, 10), func(context.Context, int) error {
				started.Add(1)
				<-release
				return nil
			})
		}()

		synctest.Wait()
		if got := started.Load(); got != workers {
			t.Errorf("%d steps run at once, want %d", got, workers)
		}
		close(release)
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
}

// Item 1 fails first in time, which cancels item 2. Item 0 fails only after that.
func TestTheErrorIsThatOfTheFirstItem(t *testing.T) {
	errFirst := errors.New("item 0 failed")
	lastStarted := make(chan struct{})
	lastCancelled := make(chan struct{})

	err := parallel.Each(t.Context(), 3, []int{0, 1, 2}, func(ctx context.Context, item int) error {
		switch item {
		case 0:
			<-lastCancelled
			if ctx.Err() != nil {
				t.Error("item 0 was cancelled by the failure of a later item")
			}
			return errFirst
		case 1:
			<-lastStarted
			return errors.New("item 1 failed")
		default:
			close(lastStarted)
			<-ctx.Done()
			close(lastCancelled)
			return ctx.Err()
		}
	})
	if !errors.Is(err, errFirst) {
		t.Errorf("got the error %v, want %v", err, errFirst)
	}
}

func TestACancelledContextStartsNoStep(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := parallel.Each(ctx, 2, []int{0, 1}, func(_ context.Context, item int) error {
		t.Errorf("the step of item %d was started", item)
		return nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got the error %v, want %v", err, context.Canceled)
	}
}
