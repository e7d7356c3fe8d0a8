package selection_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/selection"
)

func sortedKeys() []selection.Key {
	return []selection.Key{
		{Dataset: "babi", Subset: "qa02", Split: "train"},
		{Dataset: "babi", Subset: "qa2", Split: "test"},
		{Dataset: "babi", Subset: "qa2", Split: "train"},
		{Dataset: "babi", Subset: "qa10", Split: "train"},
		{Dataset: "cbt", Subset: "ne", Split: "valid"},
	}
}

func TestCompare(t *testing.T) {
	got := sortedKeys()
	slices.Reverse(got)
	slices.SortFunc(got, selection.Compare)
	if diff := cmp.Diff(sortedKeys(), got); diff != "" {
		t.Errorf("the order (-want +got):\n%s", diff)
	}
}

func TestTakes(t *testing.T) {
	key := selection.Key{Dataset: "babi", Subset: "qa2", Split: "test"}
	tests := []struct {
		name   string
		filter selection.Filter
		want   bool
	}{
		{"an empty filter", selection.Filter{}, true},
		{"the dataset", selection.Filter{Patterns: []string{"babi"}}, true},
		{"a glob on the subset", selection.Filter{Patterns: []string{"*/qa?"}}, true},
		{"the subset without a slash", selection.Filter{Patterns: []string{"qa2"}}, false},
		{"the second pattern", selection.Filter{Patterns: []string{"cbt", "b*"}}, true},
		{"the split", selection.Filter{Splits: []string{"train", "test"}}, true},
		{"another split", selection.Filter{Patterns: []string{"babi"}, Splits: []string{"train"}}, false},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := test.filter.Takes(key); got != test.want {
				t.Errorf("got %t, want %t", got, test.want)
			}
		})
	}
}

func TestCheckAcceptsWhatMatches(t *testing.T) {
	filter := selection.Filter{Patterns: []string{"babi/qa10", "cbt"}, Splits: []string{"train", "valid"}}
	if err := filter.Check(sortedKeys()); err != nil {
		t.Error(err)
	}
}

func TestCheckNamesTheOption(t *testing.T) {
	tests := []struct {
		name   string
		filter selection.Filter
		want   selection.Error
	}{
		{
			name:   "a malformed pattern",
			filter: selection.Filter{Patterns: []string{"["}},
			want:   selection.Error{Option: "select", Problem: `"[": syntax error in pattern`},
		},
		{
			name:   "an unknown dataset",
			filter: selection.Filter{Patterns: []string{"babi", "woz"}},
			want: selection.Error{
				Option:  "select",
				Problem: "\"woz\" matches nothing; there are:\n  babi/qa02, babi/qa2, babi/qa10\n  cbt/ne",
			},
		},
		{
			name:   "a split of another dataset",
			filter: selection.Filter{Patterns: []string{"babi"}, Splits: []string{"valid"}},
			want:   selection.Error{Option: "split", Problem: `"valid" matches nothing; there are: test, train`},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			err := test.filter.Check(sortedKeys())
			got, _ := errors.AsType[*selection.Error](err)
			if diff := cmp.Diff(&test.want, got); diff != "" {
				t.Errorf("the error (-want +got):\n%s", diff)
			}
			if !errors.Is(err, fault.ErrUsage) {
				t.Errorf("got %v, want a usage error", err)
			}
		})
	}
}

func TestErrorNamesTheFlag(t *testing.T) {
	err := &selection.Error{Option: "split", Problem: `"dev" matches nothing`}
	const want = `--split "dev" matches nothing`
	if got := err.Error(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
