package spill

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// valueAt returns the value of a position. Some are empty, and some fill a block alone.
func valueAt(position int64) string {
	if position%500 == 499 {
		return strings.Repeat("long", bucketBlockBytes)
	}
	return strings.Repeat(fmt.Sprint(position), int(position%4))
}

// filledScatter adds the values in a random order, from several goroutines.
func filledScatter(t *testing.T, count int, limits scatterLimits, seed uint64) *Scatter {
	t.Helper()
	s := NewScatter(t.TempDir(), 0)
	s.limits = limits
	s = s.forRange(0, int64(count))
	t.Cleanup(s.Close)

	const goroutines = 3
	positions := rand.New(rand.NewPCG(seed, 1)).Perm(count)
	var group sync.WaitGroup
	for first := range goroutines {
		group.Go(func() {
			for i := first; i < count; i += goroutines {
				position := int64(positions[i])
				if err := s.Add(position, []byte(valueAt(position))); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	return s
}

// readBatches checks the values and the size of each batch, and returns the position after each.
func readBatches(t *testing.T, s *Scatter) []int64 {
	t.Helper()
	var ends []int64
	var position int64
	for batch, err := range s.Batches(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}
		if batch.First != position {
			t.Fatalf("a batch starts at %d, want %d", batch.First, position)
		}
		if batch.count > 1 && batch.bytes > 2*s.limits.batchBytes {
			t.Errorf("the batch at %d has %d bytes, want at most %d", position, batch.bytes, 2*s.limits.batchBytes)
		}
		err := batch.Load(func(values [][]byte) error {
			for _, value := range values {
				if string(value) != valueAt(position) {
					return fmt.Errorf("the position %d has %.20q, want %.20q", position, value, valueAt(position))
				}
				position++
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		ends = append(ends, position)
	}
	return ends
}

func TestScatter(t *testing.T) {
	tests := []struct {
		name   string
		count  int
		limits scatterLimits
	}{
		{"one value", 1, scatterLimits{buckets: defaultBuckets, batchBytes: defaultBatchBytes}},
		{"one batch", 3001, scatterLimits{buckets: defaultBuckets, batchBytes: defaultBatchBytes}},
		{"several buckets in a batch", 3001, scatterLimits{buckets: 64, batchBytes: 300_000}},
		{"buckets that are scattered again and again", 3001, scatterLimits{buckets: 3, batchBytes: 200}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			ends := readBatches(t, filledScatter(t, test.count, test.limits, 1))
			if got := ends[len(ends)-1]; got != int64(test.count) {
				t.Errorf("got %d values, want %d", got, test.count)
			}
			inOtherOrder := readBatches(t, filledScatter(t, test.count, test.limits, 2))
			if diff := cmp.Diff(ends, inOtherOrder); diff != "" {
				t.Errorf("the batches' ends depend on the order of adding:\n%s", diff)
			}
		})
	}
}

func TestAMissingPositionIsAnError(t *testing.T) {
	s := NewScatter(t.TempDir(), 2)
	defer s.Close()
	if err := s.Add(0, nil); err != nil {
		t.Fatal(err)
	}

	var got error
	for batch, err := range s.Batches(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}
		got = batch.Load(func([][]byte) error { return nil })
	}
	if got == nil || !strings.Contains(got.Error(), "position 1") {
		t.Errorf("got %v, want an error that names the position 1", got)
	}
}

func TestScatteringAgainHeedsTheContext(t *testing.T) {
	s := filledScatter(t, 1000, scatterLimits{buckets: 2, batchBytes: 100}, 1)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()

	var got error
	for _, err := range s.Batches(ctx) {
		got = err
	}
	if !errors.Is(got, context.Canceled) {
		t.Errorf("got %v, want %v", got, context.Canceled)
	}
}
