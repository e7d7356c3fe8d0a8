package sharing

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

type pair struct {
	List    []string
	Pointer *string
	Set     map[string]bool
}

func TestOverlaps(t *testing.T) {
	list := []string{"a", "b"}
	set := map[string]bool{}
	for _, c := range []struct {
		name          string
		first, second pair
		want          []string
	}{
		{name: "nothing"},
		{name: "equal copies", first: pair{List: list}, second: pair{List: slices.Clone(list)}},
		{name: "empty lists", first: pair{List: []string{}}, second: pair{List: []string{}}},
		{name: "neighbours in one array", first: pair{List: list[:1:1]}, second: pair{List: list[1:]}},
		{name: "one list twice", first: pair{List: list}, second: pair{List: list}, want: []string{"pair.List"}},
		{name: "one map twice", first: pair{Set: set}, second: pair{Set: set}, want: []string{"pair.Set"}},
		{
			name:  "spare capacity that reaches a neighbour",
			first: pair{List: list[:1]}, second: pair{List: list[1:]},
			want: []string{"pair.List"},
		},
		{
			name:  "a pointer into a list",
			first: pair{List: list}, second: pair{Pointer: &list[1]},
			want: []string{"pair.List", "pair.Pointer"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			var m memory
			m.add(c.first)
			m.add(c.second)
			if diff := cmp.Diff(c.want, m.overlaps()); diff != "" {
				t.Errorf("the shared fields differ (-want +got):\n%s", diff)
			}
		})
	}
}
