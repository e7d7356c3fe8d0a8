package dialogbabi

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/tsv"
	"github.com/babizoo/babizoo/unified"
)

const (
	// noResult is the only line after a call that found nothing.
	noResult = apiCall + " no result"
	// attributePrefix starts the name of each attribute of a restaurant, as in R_cuisine.
	attributePrefix = "R_"
	// nameKey is the key of a restaurant's name in the JSON of the results.
	nameKey = "name"
)

// parseFact reads "restaurant R_attribute value". The knowledge base has a tab before the value, and a dialog a space.
func parseFact(text string) (fact unified.Triple, ok bool) {
	restaurant, rest, _ := strings.Cut(text, " ")
	rest = strings.TrimLeft(rest, " ")
	end := strings.IndexAny(rest, " \t")
	if end < 0 || !strings.HasPrefix(rest, attributePrefix) {
		return unified.Triple{}, false
	}
	return unified.Triple{Source: restaurant, Relation: rest[:end], Target: strings.TrimLeft(rest[end:], " \t")}, true
}

func parseKB(block adapters.Block, sink adapters.Sink) error {
	for _, line := range block.Lines {
		fact, ok := parseFact(line.Text)
		if !ok {
			return unified.Errorf(line.Number, "fact",
				"the line is not a restaurant, an attribute such as R_cuisine, and a value")
		}
		sink.Triple(fact)
	}
	return nil
}

// addResults makes one turn of the lines that follow a call. It has them both as text and as JSON.
func addResults(dialog *adapterkit.Builder, lines []adapters.Line) error {
	text := strings.Join(tsv.Texts(lines), "\n")

	results := newResultsEncoder(len(text))
	err := adapterkit.EachLine(lines, func(line adapters.Line) error {
		if line.Text == noResult {
			return nil
		}
		fact, ok := parseFact(line.Text)
		if !ok {
			return unified.Errorf(line.Number, "missing-tab",
				`the line has no reply after a tab, and is not a result such as "name R_cuisine thai". `+
					"Were its tabs turned into spaces, or is it cut off? "+
					"A corpus with other lines can be read with --dataset fbdialog")
		}
		results.add(fact)
		return nil
	})
	if err != nil {
		return err
	}

	turn := dialog.Add(unified.KB, text, lines[0].ID)
	turn.QueryingResult = results.finish()
	return nil
}

// resultsEncoder groups facts by restaurant, as in {"results":[{"name":"lotus_inn","rating":"4"}]}. It writes the
// JSON itself, because the keys must keep the file's order.
type resultsEncoder struct {
	encoded    []byte
	restaurant string // the one whose object is open, or "" before the first
	keys       keySet // those of the open object
}

// newResultsEncoder returns an encoder with room for about the given number of bytes.
func newResultsEncoder(size int) resultsEncoder {
	return resultsEncoder{
		encoded: append(make([]byte, 0, size), `{"results":[`...),
		keys:    keySet{few: make([]string, 0, usualKeys)},
	}
}

func (e *resultsEncoder) add(fact unified.Triple) {
	key := strings.TrimPrefix(fact.Relation, attributePrefix)
	if key == nameKey { // that key is taken, so R_name keeps its prefix
		key = fact.Relation
	}

	// An attribute that comes again starts a second listing of the same restaurant.
	if fact.Source != e.restaurant || e.keys.has(key) {
		e.startRestaurant(fact.Source)
	}
	e.keys.add(key)
	e.encoded = appendMember(e.encoded, key, fact.Target)
}

func (e *resultsEncoder) startRestaurant(name string) {
	if e.restaurant != "" {
		e.encoded = append(e.encoded, "},"...)
	}
	e.restaurant = name
	e.keys = keySet{few: e.keys.few[:0]}
	e.encoded = append(e.encoded, '{')
	e.encoded = appendMember(e.encoded, nameKey, name)
}

func (e *resultsEncoder) finish() []byte {
	if e.restaurant != "" {
		e.encoded = append(e.encoded, '}')
	}
	return append(e.encoded, "]}"...)
}

// usualKeys is more than the attributes that an official restaurant has.
const usualKeys = 8

// keySet is a set that is a list while it is small, which is faster, and goes on in a map.
type keySet struct {
	few  []string
	more map[string]bool
}

func (s *keySet) has(key string) bool { return slices.Contains(s.few, key) || s.more[key] }

func (s *keySet) add(key string) {
	if len(s.few) < usualKeys {
		s.few = append(s.few, key)
		return
	}
	if s.more == nil {
		s.more = map[string]bool{}
	}
	s.more[key] = true
}

// appendMember adds a member to a JSON object that has not been closed yet.
func appendMember(object []byte, key, value string) []byte {
	if object[len(object)-1] != '{' {
		object = append(object, ',')
	}
	// AppendQuote fails only on invalid UTF-8, which no line holds.
	object, _ = jsontext.AppendQuote(object, key)
	object = append(object, ':')
	object, _ = jsontext.AppendQuote(object, value)
	return object
}
