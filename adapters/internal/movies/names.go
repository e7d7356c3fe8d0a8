package movies

import (
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
)

// separator stands between the names of a list. It also stands inside some names, such as "Salt, Wind and Rope".
const separator = ", "

// expectedNames is about the size of the releases' entity lists.
const expectedNames = 1 << 16

// NeedEntities asks for the list that LoadNames reads.
func NeedEntities() adapters.Need {
	return adapters.Need{Role: roleEntities, Match: EntitiesMatch()}
}

// Names is a set of entity names. The zero value is an empty set.
type Names struct {
	set       map[string]struct{}
	maxPieces int // the most pieces that any name has, if it is cut at each separator
}

// LoadNames reads the entity list. Without one, it returns an empty set.
func LoadNames(resources adapters.Resources) (*Names, error) {
	names := new(Names)
	err := eachLine(resources[roleEntities], func(line adapters.Line) { names.add(line.Text) })
	if err != nil {
		return nil, err
	}
	return names, nil
}

// AddKB adds the titles and objects of a knowledge base, for a dataset that ships no entity list.
func (n *Names) AddKB(kb []adapters.Resource) error {
	return eachLine(kb, func(line adapters.Line) {
		fact, ok := parseFact(line.Text)
		if !ok || fact.Relation == plotRelation {
			return
		}
		n.add(fact.Source)
		for object := range strings.SplitSeq(fact.Target, separator) {
			n.add(object)
		}
	})
}

// Empty reports whether the set has no names.
func (n *Names) Empty() bool {
	return len(n.set) == 0
}

func (n *Names) add(name string) {
	if n.set == nil {
		n.set = make(map[string]struct{}, expectedNames)
	}
	n.set[name] = struct{}{}
	n.maxPieces = max(n.maxPieces, 1+strings.Count(name, separator))
}

func (n *Names) has(name string) bool {
	_, ok := n.set[name]
	return ok
}

// Split returns the names in a list. If it has to guess them, it gives a warning for the line.
func (n *Names) Split(list string, lineNumber int, sink adapters.Sink) []string {
	names, known := n.split(list)
	if known {
		return names
	}

	if n.Empty() {
		sink.Warn(lineNumber, "no-entities", `there is no entity list, so the answer is split at every ", ", `+
			"which breaks titles that hold a comma; "+
			"add the dataset's entities.txt to the inputs, or pass --entities FILE")
	} else {
		sink.Warn(lineNumber, "unknown-entity",
			`no names of the entity list make up this list, so it is split at every ", "`)
	}
	return names
}

// split divides a list into the fewest names of the set. If there are several ways to, it takes the one whose earlier
// names are longer. If there is none, it divides the list at every separator, and known is false.
func (n *Names) split(list string) (names []string, known bool) {
	pieces := strings.Split(list, separator)
	if len(pieces) == 1 {
		return pieces, true
	}

	// tails[i] describes the list from piece i on. The last one is the empty tail after all pieces.
	tails := make([]tail, len(pieces)+1)
	for i, piece := range pieces {
		tails[i+1].offset = tails[i].offset + len(piece) + len(separator)
	}
	joined := func(from, to int) string {
		return list[tails[from].offset : tails[to].offset-len(separator)]
	}

	// Work from the end, so that the best division of each shorter tail is known. Try longer names first.
	tails[len(pieces)].divisible = true
	for i := len(pieces) - 1; i >= 0; i-- {
		best := &tails[i]
		for next := min(i+n.maxPieces, len(pieces)); next > i; next-- {
			count := 1 + tails[next].names
			isBetter := !best.divisible || count < best.names
			if tails[next].divisible && isBetter && n.has(joined(i, next)) {
				best.divisible = true
				best.names = count
				best.next = next
			}
		}
	}
	if !tails[0].divisible {
		return dropEmpty(pieces), false
	}

	for i := 0; i < len(pieces); i = tails[i].next {
		names = append(names, joined(i, tails[i].next))
	}
	return names, true
}

// tail is the end of a list from one of its pieces on, with the best way to divide it into names.
type tail struct {
	offset    int  // where it starts in the list, in bytes
	divisible bool // names of the set make it up
	names     int  // the fewest names that do
	next      int  // the piece after the first of those names
}

// dropEmpty trims the pieces of spaces and removes the empty ones, in place.
func dropEmpty(pieces []string) []string {
	for i, piece := range pieces {
		pieces[i] = strings.Trim(piece, " ")
	}
	return slices.DeleteFunc(pieces, func(piece string) bool { return piece == "" })
}
