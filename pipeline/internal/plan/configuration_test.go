package plan

import (
	"regexp"
	"sync"
	"testing"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/builtin"
)

// holder is an adapter whose whole configuration is one value.
type holder struct {
	adapters.Adapter
	value any
}

func TestConfigurationTellsValuesApart(t *testing.T) {
	tests := []struct {
		name     string
		a, b     any
		wantSame bool
	}{
		{name: "equal strings", a: "x", b: "x", wantSame: true},
		{name: "other strings", a: "x", b: "y"},
		{name: "other types", a: int32(1), b: int64(1)},
		{name: "nil and zero", a: (*int)(nil), b: new(0)},
		{name: "pointers to equal values", a: new("x"), b: new("x"), wantSame: true},
		{name: "pointers to other values", a: new("x"), b: new("y")},
		{name: "lists cut elsewhere", a: [][]string{{"a", "b"}, {"c"}}, b: [][]string{{"a"}, {"b", "c"}}},
		{name: "strings cut elsewhere", a: []string{"a;", "b"}, b: []string{"a", ";b"}},
		{
			name:     "equal maps",
			a:        map[string]int{"a": 1, "b": 2, "c": 3, "d": 4},
			b:        map[string]int{"d": 4, "c": 3, "b": 2, "a": 1},
			wantSame: true,
		},
		{name: "maps with swapped values", a: map[string]int{"a": 1, "b": 2}, b: map[string]int{"a": 2, "b": 1}},
		{name: "equal patterns", a: regexp.MustCompile(`a+`), b: regexp.MustCompile(`a+`), wantSame: true},
		{name: "other patterns", a: regexp.MustCompile(`a+`), b: regexp.MustCompile(`b+`)},
		{name: "no function", a: (func())(nil), b: (func())(nil), wantSame: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			a := configurationOf(holder{value: test.a})
			b := configurationOf(holder{value: test.b})
			if !a.Known || !b.Known {
				t.Fatalf("got %+v and %+v, want both to be known", a, b)
			}
			if same := a == b; same != test.wantSame {
				t.Errorf("the configurations are the same: %t, want %t", same, test.wantSame)
			}
		})
	}
}

func TestConfigurationOfAnOpaqueValueIsNeverTheSame(t *testing.T) {
	type node struct{ next *node }
	cycle := &node{}
	cycle.next = cycle

	type cache struct {
		entries map[string]string
		Lock    sync.Mutex
	}

	tests := map[string]any{
		"function": func() {},
		"channel":  make(chan int),
		"lock":     &cache{entries: map[string]string{}},
		"cycle":    cycle,
	}
	for name, value := range tests {
		t.Run(name, func(t *testing.T) {
			first := configurationOf(holder{value: value})
			if first.Known {
				t.Error("the configuration is known")
			}
			if second := configurationOf(holder{value: value}); first.Hash == second.Hash {
				t.Errorf("two plans have the hash %q", first.Hash)
			}
		})
	}
}

// A built-in adapter that gained a function or a lock would stop resuming, and nothing else would show it.
func TestConfigurationOfEveryBuiltInAdapterIsKnown(t *testing.T) {
	for _, adapter := range builtin.Adapters() {
		if !configurationOf(adapter).Known {
			t.Errorf("the configuration of %s is not known", adapter.Describe().Name)
		}
	}
}
