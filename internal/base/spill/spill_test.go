package spill

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestSorter(t *testing.T) {
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	valueOf := func(key Key) string { return strings.Repeat(fmt.Sprint(key), int(key[2]%4)) }
	for name, s := range map[string]*Sorter{"in memory": {}, "in runs": {runBytes: 9000}, "in runs of runs": {runBytes: 900, fanIn: 3}} {
		random := rand.New(rand.NewPCG(1, 2))
		var want []Key
		for range 2000 {
			key := Key{random.Uint64N(3), random.Uint64N(3), random.Uint64()}
			if want = append(want, key); s.Add(key, []byte(valueOf(key))) != nil {
				t.Fatal(name)
			}
		}
		slices.SortFunc(want, func(a, b Key) int { return slices.Compare(a[:], b[:]) })
		for range 2 {
			var got []Key
			err := s.Each(t.Context(), func(key Key, value []byte) error {
				if got = append(got, key); string(value) != valueOf(key) {
					t.Fatalf("%s: %v has the value %q", name, key, value)
				}
				return nil
			})
			if err != nil || !slices.Equal(got, want) {
				t.Errorf("%s: %d keys, not in order; %v", name, len(got), err)
			}
		}
		s.Close()
	}
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
