package parallel

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestStreamKeepsTheOrderAndStopsAtTheFirstError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		endless := func(yield func(int, error) bool) {
			for n := 0; yield(n, nil); n++ {
				continue
			}
		}
		step := func(n int) (int, error) {
			time.Sleep(time.Duration(100-n) * time.Second) // so later items end first
			if n >= 5 {
				return 0, fmt.Errorf("item %d", n)
			}
			return n, nil
		}
		var got []int
		err := Stream(t.Context(), 4, endless, step, func(n int) error {
			got = append(got, n)
			return nil
		})
		if fmt.Sprint(err) != "item 5" || !slices.Equal(got, []int{0, 1, 2, 3, 4}) {
			t.Errorf("got %v and %v", got, err)
		}
	})
}

func TestStreamReturnsTheErrorOfTheSequence(t *testing.T) {
	broken := errors.New("broken")
	items := func(yield func(int, error) bool) { yield(0, broken) }
	err := Stream(t.Context(), 1, items, func(n int) (int, error) { return n, nil }, func(int) error { return nil })
	if !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}
