package dialogbabi

import (
	"errors"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/unified"
)

const noResult = apiCall + " no result"

// readFact reads "restaurant R_attribute value". The KB file has a tab before the value, and a
// dialog a space.
func readFact(text string) (fact unified.Triple, ok bool) {
	name, rest, _ := strings.Cut(text, " ")
	rest = strings.TrimLeft(rest, " ")
	end := strings.IndexAny(rest, " \t")
	if end < 0 || !strings.HasPrefix(rest, "R_") {
		return fact, false
	}
	return unified.Triple{Source: name, Relation: rest[:end], Target: strings.TrimLeft(rest[end:], " \t")}, true
}

func readKB(b adapters.Block, sink adapters.Sink) error {
	for _, line := range b.Lines {
		fact, ok := readFact(line.Text)
		if !ok {
			return unified.Errorf(line.Number, "fact", "the line is not a restaurant, an attribute such as R_cuisine, and a value")
		}
		sink.Triple(fact)
	}
	return nil
}

// addResults makes one KB turn of a run of result lines.
func addResults(r *unified.Record, lines []adapters.Line) error {
	size := len(lines)
	for _, line := range lines {
		size += len(line.Text)
	}
	var text strings.Builder
	text.Grow(size)
	results := append(make([]byte, 0, size), `{"results":[`...)
	var faults []error
	restaurant, keys := "", make([]string, 0, 8)
	for i, line := range lines {
		if i > 0 {
			text.WriteByte('\n')
		}
		text.WriteString(line.Text)
		if line.Text == noResult {
			continue
		}
		fact, ok := readFact(line.Text)
		if !ok {
			faults = append(faults, unified.Errorf(line.Number, "missing-tab", "the line has no reply after a tab, and is not a result such as "+
				"\"name R_cuisine thai\". Were its tabs turned into spaces, or is it cut off? A corpus with other "+
				"lines can be read with --dataset fbdialog"))
			continue
		}
		key := strings.TrimPrefix(fact.Relation, "R_")
		if key == "name" {
			key = fact.Relation
		}
		// An attribute that comes again starts a second listing of the restaurant.
		if fact.Source != restaurant || slices.Contains(keys, key) {
			if restaurant != "" {
				results = append(results, "},"...)
			}
			restaurant, keys = fact.Source, keys[:0]
			results = appendMember(append(results, '{'), "name", restaurant)
		}
		keys, results = append(keys, key), appendMember(results, key, fact.Target)
	}
	if restaurant != "" {
		results = append(results, '}')
	}
	results = append(results, "]}"...)
	adapterkit.Add(r, unified.KB, lines[0], text.String()).QueryingResult = results
	return errors.Join(faults...)
}
