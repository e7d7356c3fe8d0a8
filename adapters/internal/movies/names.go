// Package movies is what WikiMovies, Movie Dialog and DBLL share: answers that list names, the movie
// knowledge base, and the knowledge that can be attached to a question.
package movies

import (
	"strings"

	"github.com/babizoo/babizoo/adapters"
)

// The roles of the resources that this package reads.
const (
	roleEntities  = "entities"
	roleKnowledge = "knowledge"
)

const separator = ", "

// Entities is how a list of entities is read.
func Entities() adapters.Match {
	return adapters.Match{Resource: "entities", Shape: adapters.List, Layout: adapters.Lines}
}

// NeedEntities asks for the list that LoadNames reads.
func NeedEntities() adapters.Need { return adapters.Need{Role: roleEntities, Match: Entities()} }

// Names is a set of entity names. The zero value is an empty set.
type Names struct {
	set       map[string]struct{}
	maxPieces int // the most that one name has between separators
}

// LoadNames reads the entity list, if there is one.
func LoadNames(resources adapters.Resources) (*Names, error) {
	names := new(Names)
	return names, eachLine(resources[roleEntities], func(line adapters.Line) { names.add(line.Text) })
}

func eachLine(resources []adapters.Resource, visit func(adapters.Line)) error {
	return eachBlock(resources, func(b adapters.Block) {
		for _, line := range b.Lines {
			visit(line)
		}
	})
}

func eachBlock(resources []adapters.Resource, visit func(adapters.Block)) error {
	for _, resource := range resources {
		for b, err := range resource.Blocks {
			if err != nil {
				return err
			}
			visit(b)
		}
	}
	return nil
}

// Empty reports whether the set has no names.
func (n *Names) Empty() bool { return len(n.set) == 0 }

func (n *Names) add(name string) {
	if n.set == nil {
		n.set = make(map[string]struct{}, 1<<16)
	}
	n.set[name] = struct{}{}
	n.maxPieces = max(n.maxPieces, 1+strings.Count(name, separator))
}

func (n *Names) has(name string) bool { _, ok := n.set[name]; return ok }

// split divides a list into the fewest names of the set; between equals, earlier names are longer.
// If no names fit, it divides the list at every separator and says so.
func (n *Names) split(list string) (parts []string, fits bool) {
	pieces := strings.Split(list, separator)
	if len(pieces) == 1 {
		return pieces, true
	}
	// best[i] is about the pieces from i on: how few names cover them, and where the first one ends.
	best := make([]struct{ offset, names, end int }, len(pieces)+1)
	for i, piece := range pieces {
		best[i+1].offset = best[i].offset + len(piece) + len(separator)
	}
	name := func(from, to int) string { return list[best[from].offset : best[to].offset-len(separator)] }
	for i := len(pieces) - 1; i >= 0; i-- {
		for end := min(i+n.maxPieces, len(pieces)); end > i; end-- {
			covered := end == len(pieces) || best[end].end > 0
			if covered && (best[i].end == 0 || best[end].names+1 < best[i].names) && n.has(name(i, end)) {
				best[i].names, best[i].end = best[end].names+1, end
			}
		}
	}
	if best[0].end == 0 {
		return nonEmpty(pieces), false
	}
	for i := 0; i < len(pieces); i = best[i].end {
		parts = append(parts, name(i, best[i].end))
	}
	return parts, true
}

func nonEmpty(pieces []string) []string {
	kept := pieces[:0]
	for _, piece := range pieces {
		if piece = strings.Trim(piece, " "); piece != "" {
			kept = append(kept, piece)
		}
	}
	return kept
}

// Split returns the names in a list on the given line, and warns if it has to guess them.
func (n *Names) Split(list string, line int, sink adapters.Sink) []string {
	parts, fits := n.split(list)
	switch {
	case fits:
	case n.Empty():
		sink.Warn(line, "no-entities", "there is no entity list, so the answer is split at every \", \", which breaks titles "+
			"that hold a comma; add the dataset's entities.txt to the inputs, or pass --entities FILE")
	default:
		sink.Warn(line, "unknown-entity", "no names of the entity list make up this list, so it is split at every \", \"")
	}
	return parts
}
