package stats

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/human"
)

// Overlapping returns a line for each split of whose examples more than the given percentage are in its
// subset's train split. It is an error if no split has a train split to be compared with.
func (s *Stats) Overlapping(percent float64) (lines []string, err error) {
	if !(percent >= 0 && percent <= 100) {
		return nil, fault.Usagef("--max-overlap must be a percentage from 0 to 100")
	}
	err = fault.Usagef("--max-overlap has nothing to check: no selected split is held out from a train split of its subset")
	for _, split := range s.Splits {
		if h := split.HeldOut; h != nil {
			if err = nil; 100*float64(split.Overlap.Examples) > percent*float64(h.Examples)*(1+slack) {
				lines = append(lines, fmt.Sprintf("%s: %s of %s (%s) are in its train split, more than %v%%", split.name(),
					human.Number(split.Overlap.Examples), human.Count(h.Examples, "example"), human.Percent(split.Overlap.Examples, h.Examples), percent))
			}
		}
	}
	return lines, err
}

// slack lets a figure that is exactly at a limit pass, however the limit was rounded to binary.
const slack = 1e-12

// Compare returns a line for each split that came or went since old, and for each figure of a split that
// moved by more than the tolerance: a count by that percentage of its old value, a percentage by that many points.
func (s *Stats) Compare(old *Stats, tolerance float64) (lines []string, err error) {
	switch {
	case !(tolerance >= 0):
		return nil, fault.Usagef("--tolerance must be a percentage from 0")
	case old.Tokenizer != s.Tokenizer:
		return nil, fault.Usagef("the old figures are of the tokenizer %q, and these of %q; pass the same --tokenizer", old.Tokenizer, s.Tokenizer)
	}
	before := map[string]*Split{}
	for i := range old.Splits {
		before[old.Splits[i].name()] = &old.Splits[i]
	}
	for _, split := range s.Splits {
		name := split.name()
		if before[name] == nil {
			lines = append(lines, fmt.Sprintf("%s: new, with %s", name, human.Count(split.allExamples(), "example")))
			continue
		}
		roles := map[string]int64{}
		maps.Copy(roles, split.Roles)
		maps.Copy(roles, before[name].Roles)
		was := before[name].withRoles(roles)
		for i, is := range split.withRoles(roles) {
			if change := is.movedFrom(was[i], tolerance); change != "" {
				lines = append(lines, fmt.Sprintf("%s: %s: %s -> %s (%s)", name, is.name, cmp.Or(was[i].text(), "none"), cmp.Or(is.text(), "none"), change))
			}
		}
		delete(before, name)
	}
	for _, split := range old.Splits {
		if before[split.name()] != nil {
			lines = append(lines, fmt.Sprintf("%s: gone, with %s", split.name(), human.Count(split.allExamples(), "example")))
		}
	}
	return lines, nil
}

// withRoles returns the figures, and the turns of each of the roles.
func (s *Split) withRoles(roles map[string]int64) []figure {
	all := s.figures()
	for _, role := range slices.Sorted(maps.Keys(roles)) {
		all = append(all, figure{name: "roles." + role, value: float64(s.Roles[role]), present: true})
	}
	return all
}

// movedFrom words the change, or returns "" if it is within the tolerance.
func (f figure) movedFrom(old figure, tolerance float64) string {
	change, unit := f.value-old.value, " points"
	switch {
	case f.present != old.present:
		return "its train split came or went"
	case change == 0:
		return ""
	case !f.percent && old.value == 0:
		return "from nothing"
	case !f.percent:
		change, unit = 100*change/old.value, "%"
	}
	if math.Abs(change) <= tolerance*(1+1e3*slack) {
		return ""
	}
	return fmt.Sprintf("%+.4g%s", change, unit)
}
