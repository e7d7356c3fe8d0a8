package store_test

import (
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/testkit/storetest"
)

// The tests in this file run on a simulated clock.

func checkIsLocked(t *testing.T, name string) {
	t.Helper()
	if _, err := store.Any().Lock(t.Context(), name); !errors.Is(err, store.ErrLocked) {
		t.Fatalf("got the error %v, want %v", err, store.ErrLocked)
	}
}

// leaveLease writes what a killed holder leaves behind.
func leaveLease(t *testing.T, name string) {
	t.Helper()
	must(t, store.WriteFile(t.Context(), store.Any(), name, []byte("another token")))
}

func TestALeaseIsRenewed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		name := storetest.Memory() + "/lock"
		lock, err := store.Any().Lock(t.Context(), name)
		must(t, err)

		time.Sleep(time.Hour)
		checkIsLocked(t, name)
		must(t, lock.Check(t.Context()))
		must(t, lock.Close())
	})
}

func TestAStaleLeaseIsTakenOverByOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder := storetest.Memory()
		leaveLease(t, folder+"/lock.1")
		time.Sleep(59 * time.Second)
		checkIsLocked(t, folder+"/lock")
		time.Sleep(2 * time.Second)

		const takers = 16
		locks := make(chan store.Lock, takers)
		var group sync.WaitGroup
		for range takers {
			group.Go(func() {
				lock, err := store.Any().Lock(t.Context(), folder+"/lock")
				if err == nil {
					locks <- lock
				} else if !errors.Is(err, store.ErrLocked) {
					t.Error(err)
				}
			})
		}
		group.Wait()
		close(locks)

		if len(locks) != 1 {
			t.Errorf("%d takers got the lease, want 1", len(locks))
		}
		for lock := range locks {
			must(t, lock.Close())
		}
		left, err := store.Any().List(t.Context(), folder)
		must(t, err)
		if len(left) > 0 {
			t.Errorf("%v are left", left)
		}
	})
}

func TestAHolderFindsOutThatItsLeaseIsLost(t *testing.T) {
	tests := []struct {
		name     string
		takeOver func(t *testing.T, folder string)
	}{
		{"a taker is at work", func(t *testing.T, folder string) { leaveLease(t, folder+"/lock.2") }},
		{"a later holder has the same number", func(t *testing.T, folder string) { leaveLease(t, folder+"/lock.1") }},
		{"a taker has come and gone", func(t *testing.T, folder string) {
			must(t, store.Any().Delete(t.Context(), folder+"/lock.1"))
		}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				folder := storetest.Memory()
				lock, err := store.Any().Lock(t.Context(), folder+"/lock")
				must(t, err)

				test.takeOver(t, folder)
				time.Sleep(15 * time.Second)
				if err := lock.Check(t.Context()); err == nil || !strings.Contains(err.Error(), "taken over") {
					t.Errorf("got %v, want that the lease is lost", err)
				}
				must(t, lock.Close())
			})
		})
	}
}

func TestALostLeaseIsNotDeleted(t *testing.T) {
	folder := storetest.Memory()
	lock, err := store.Any().Lock(t.Context(), folder+"/lock")
	must(t, err)
	leaveLease(t, folder+"/lock.1")

	must(t, lock.Close())
	checkIsLocked(t, folder+"/lock")
}
