package shape_test

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/internal/base/shape"
)

func TestCheck(t *testing.T) {
	tests := []struct {
		name   string
		change func(*order)
		want   []shape.Fault
	}{
		{name: "valid", change: func(*order) {}},
		{
			name:   "an empty string",
			change: func(o *order) { o.Customer = "" },
			want:   []shape.Fault{broken("customer", "must not be empty")},
		},
		{
			name:   "not UTF-8",
			change: func(o *order) { o.Items[0].Dish = "cr\xeape" },
			want:   []shape.Fault{broken("items[0].dish", "is not UTF-8")},
		},
		{
			name:   "a nil list",
			change: func(o *order) { o.Items = nil },
			want:   []shape.Fault{broken("items", "is missing")},
		},
		{
			name:   "an empty list",
			change: func(o *order) { o.Items = []item{} },
			want:   []shape.Fault{broken("items", "must not be empty")},
		},
		{
			name:   "an empty item",
			change: func(o *order) { o.Notes = []string{"quick", ""} },
			want:   []shape.Fault{broken("notes[1]", "must not be empty")},
		},
		{
			name:   "outside an enum",
			change: func(o *order) { o.Size = "huge" },
			want:   []shape.Fault{broken("size", `is "huge", but must be one of small, large`)},
		},
		{
			name:   "outside a set",
			change: func(o *order) { o.Sauces = []string{"sweet"} },
			want:   []shape.Fault{broken("sauces[0]", `is "sweet", but must be one of hot, mild`)},
		},
		{
			name:   "twice in a set",
			change: func(o *order) { o.Sauces = []string{"hot", "mild", "hot"} },
			want:   []shape.Fault{broken("sauces", `holds "hot" twice`)},
		},
		{name: "at the minimum", change: func(o *order) { o.Items[0].Count = new(0) }},
		{
			name:   "below the minimum",
			change: func(o *order) { o.Items[0].Count = new(-1) },
			want:   []shape.Fault{broken("items[0].count", "is -1, but must be at least 0")},
		},
		{
			name:   "two faults of one field",
			change: func(o *order) { o.Tip = new(math.Inf(1)) },
			want: []shape.Fault{
				broken("table", "is missing, but tip needs it"),
				broken("tip", "is +Inf, but must be a finite number"),
			},
		},
		{name: "JSON after white space", change: func(o *order) { o.Coupon = []byte(" [1]") }},
		{
			name:   "invalid JSON",
			change: func(o *order) { o.Coupon = []byte("{") },
			want:   []shape.Fault{broken("coupon", "is not valid JSON")},
		},
		{
			name:   "null JSON",
			change: func(o *order) { o.Extra = []byte("null") },
			want:   []shape.Fault{broken("extra", "must not be null")},
		},
		{
			name:   "JSON of another kind",
			change: func(o *order) { o.Coupon = []byte("7") },
			want:   []shape.Fault{broken("coupon", "must be an object or a list")},
		},
	}
	node := shape.Of[order]()
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			row := validOrder()
			test.change(row)
			if diff := cmp.Diff(test.want, shape.Check(node, row)); diff != "" {
				t.Errorf("faults (-want +got):\n%s", diff)
			}
		})
	}
}

func TestCheckLimitsItsFaults(t *testing.T) {
	row := validOrder()
	row.Notes = slices.Repeat([]string{""}, 1000)
	if got := len(shape.Check(shape.Of[order](), row)); got != 200 {
		t.Errorf("got %d faults, want 200", got)
	}
}

func TestCheckOfAValidRowDoesNotAllocate(t *testing.T) {
	node := shape.Of[order]()
	row := validOrder()
	if got := testing.AllocsPerRun(10, func() { shape.Check(node, row) }); got != 0 {
		t.Errorf("got %v allocations, want none", got)
	}
}
