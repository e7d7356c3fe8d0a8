package report

import (
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func sortedRules() []string {
	return slices.Sorted(slices.Values(Rules()))
}

func TestRulesAreThoseOfTheManual(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(moduleRoot, "docs", "rules.md"))
	if err != nil {
		t.Fatal(err)
	}
	tables, _, _ := strings.Cut(string(manual), "\n## Findings\n")

	// A rule's row is: | `id` | meaning | example |
	var documented []string
	for line := range strings.Lines(tables) {
		row, isRule := strings.CutPrefix(line, "| `")
		if !isRule {
			continue
		}
		rule, cells, _ := strings.Cut(row, "` | ")
		documented = append(documented, rule)

		meaning, example, _ := strings.Cut(cells, " | ")
		if meaning == "" || strings.Trim(example, " |\r\n") == "" {
			t.Errorf("the row of %s needs a meaning and an example", rule)
		}
	}

	slices.Sort(documented)
	if diff := cmp.Diff(sortedRules(), documented); diff != "" {
		t.Errorf("rules (-Rules +docs/rules.md):\n%s", diff)
	}
}

// The rules of the code are the constants that can end up in a finding's Rule.
func TestRulesAreThoseOfTheCode(t *testing.T) {
	module := loadModule(t)
	ruleField := module.member(t, "unified", "Finding", "Rule").(*types.Var)

	// A call through an interface cannot be followed to its implementation, so Sink.Warn is a second starting point.
	warn := module.member(t, "adapters", "Sink", "Warn").(*types.Func)
	ruleParameter := warn.Signature().Params().At(1)

	reported := module.constantsReaching(t, ruleField, ruleParameter)
	delete(reported, "") // what a function returns when it has no finding to report
	for _, rule := range slices.Sorted(maps.Keys(reported)) {
		if !slices.Contains(Rules(), rule) {
			t.Errorf("%s: the rule %q is not in Rules", reported[rule], rule)
		}
	}
	for _, rule := range Rules() {
		if _, found := reported[rule]; !found {
			t.Errorf("Rules lists %q, but no code reports it", rule)
		}
	}
}
