package spill

import (
	"errors"
	"io"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func readAll(t *testing.T, next func() (Pair, error)) []Pair {
	t.Helper()
	var items []Pair
	for {
		item, err := next()
		if errors.Is(err, io.EOF) {
			return items
		}
		if err != nil {
			t.Fatal(err)
		}
		items = append(items, item)
	}
}

func TestLists(t *testing.T) {
	lists, err := NewLists("")
	if err != nil {
		t.Fatal(err)
	}
	defer lists.Close()

	want := [][]Pair{{{1, 2}, {3, 1 << 63}}, nil, {{5, 6}}}
	for number, items := range want {
		for _, item := range items {
			if err := lists.Append(number, item); err != nil {
				t.Fatal(err)
			}
		}
	}
	if err := lists.Flush(); err != nil {
		t.Fatal(err)
	}

	for number, items := range want {
		if diff := cmp.Diff(items, readAll(t, lists.Read(number))); diff != "" {
			t.Errorf("list %d (-want +got):\n%s", number, diff)
		}
	}
}
