package spill

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// valueOf returns the value that the tests store under a key. Its length varies, and may be 0.
func valueOf(key Key) string { return strings.Repeat(fmt.Sprint(key), int(key[2]%4)) }

// addRandomEntries returns the keys that it added, sorted. Many of them differ only in their last word.
func addRandomEntries(t *testing.T, s *Sorter) []Key {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	keys := make([]Key, 2000)
	for i := range keys {
		keys[i] = Key{random.Uint64N(3), random.Uint64N(3), random.Uint64()}
		if err := s.Add(keys[i], []byte(valueOf(keys[i]))); err != nil {
			t.Fatal(err)
		}
	}
	slices.SortFunc(keys, func(a, b Key) int { return slices.Compare(a[:], b[:]) })
	return keys
}

// readKeys returns the keys in the order in which Each gives them, and checks their values.
func readKeys(t *testing.T, s *Sorter) []Key {
	t.Helper()
	var keys []Key
	err := s.Each(t.Context(), func(key Key, value []byte) error {
		if want := valueOf(key); string(value) != want {
			t.Fatalf("%v has the value %q, want %q", key, value, want)
		}
		keys = append(keys, key)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return keys
}

// forEachSize runs a test on sorters whose limits take them down each path.
func forEachSize(t *testing.T, test func(t *testing.T, s *Sorter)) {
	sorters := map[string]*Sorter{
		"in memory":       {},
		"in runs":         {runBytes: 9000},
		"in runs of runs": {runBytes: 900, fanIn: 3},
	}
	for name, s := range sorters {
		t.Run(name, func(t *testing.T) {
			defer s.Close()
			test(t, s)
		})
	}
}

func TestSorter(t *testing.T) {
	forEachSize(t, func(t *testing.T, s *Sorter) {
		scratch := t.TempDir()
		t.Setenv("TMPDIR", scratch)

		want := addRandomEntries(t, s)
		for pass := range 2 {
			if diff := cmp.Diff(want, readKeys(t, s)); diff != "" {
				t.Errorf("keys in pass %d (-want +got):\n%s", pass, diff)
			}
		}

		s.Close()
		left, err := os.ReadDir(scratch)
		if err != nil {
			t.Fatal(err)
		}
		if len(left) > 0 {
			t.Errorf("Close left %v behind, want nothing", left)
		}
	})
}

func TestEachReturnsTheVisitorsError(t *testing.T) {
	forEachSize(t, func(t *testing.T, s *Sorter) {
		addRandomEntries(t, s)
		want := errors.New("enough")
		err := s.Each(t.Context(), func(Key, []byte) error { return want })
		if !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	})
}

func TestEachHeedsTheContext(t *testing.T) {
	forEachSize(t, func(t *testing.T, s *Sorter) {
		addRandomEntries(t, s)
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		err := s.Each(ctx, func(Key, []byte) error { return nil })
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want %v", err, context.Canceled)
		}
	})
}
