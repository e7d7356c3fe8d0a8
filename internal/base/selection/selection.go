// Package selection picks splits by the user's patterns, from source files and from a corpus alike.
package selection

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/internal/base/fault"
)

// Key names a split.
type Key struct{ Dataset, Subset, Split string }

func (k Key) String() string { return k.Dataset + "/" + k.Subset + "/" + k.Split }

var number = regexp.MustCompile(`\d+`)

// Compare orders keys as people would: qa2 comes before qa10.
func Compare(a, b Key) int {
	if a.Dataset != b.Dataset || a.Subset == b.Subset {
		return cmp.Or(cmp.Compare(a.Dataset, b.Dataset), cmp.Compare(a.Split, b.Split))
	}
	pad := func(digits string) string { return fmt.Sprintf("%020s", digits) }
	return cmp.Or(cmp.Compare(number.ReplaceAllStringFunc(a.Subset, pad), number.ReplaceAllStringFunc(b.Subset, pad)),
		cmp.Compare(a.Subset, b.Subset))
}

// Filter has the fields of corpus.Selection.
type Filter struct {
	Patterns []string
	Splits   []string
}

func matches(pattern string, k Key) bool {
	name := k.Dataset
	if strings.Contains(pattern, "/") {
		name += "/" + k.Subset
	}
	ok, _ := path.Match(pattern, name) // Check reports a malformed pattern
	return ok
}

// Takes reports whether the filter lets the split through.
func (f Filter) Takes(k Key) bool {
	return (len(f.Splits) == 0 || slices.Contains(f.Splits, k.Split)) &&
		(len(f.Patterns) == 0 || slices.ContainsFunc(f.Patterns, func(pattern string) bool { return matches(pattern, k) }))
}

// Check returns a usage error, which lists what there is, if a pattern or a split selects nothing.
func (f Filter) Check(keys []Key) error {
	for _, pattern := range f.Patterns {
		if _, err := path.Match(pattern, ""); err != nil {
			return fault.Usagef("--select %q: %v", pattern, err)
		}
		if !slices.ContainsFunc(keys, func(k Key) bool { return matches(pattern, k) }) {
			return fault.Usagef("--select %q matches nothing; there are:%s", pattern, listSubsets(keys))
		}
	}
	var splits []string
	for _, k := range keys {
		if (Filter{Patterns: f.Patterns}).Takes(k) && !slices.Contains(splits, k.Split) {
			splits = append(splits, k.Split)
		}
	}
	slices.Sort(splits)
	for _, split := range f.Splits {
		if !slices.Contains(splits, split) {
			return fault.Usagef("--split %q matches nothing; there are: %s", split, strings.Join(splits, ", "))
		}
	}
	return nil
}

func listSubsets(keys []Key) string {
	var list strings.Builder
	var last Key
	for _, k := range slices.SortedFunc(slices.Values(keys), Compare) {
		if k.Dataset != last.Dataset {
			list.WriteString("\n  " + k.Dataset + "/" + k.Subset)
		} else if k.Subset != last.Subset {
			list.WriteString(", " + k.Dataset + "/" + k.Subset)
		}
		last = k
	}
	return list.String()
}
