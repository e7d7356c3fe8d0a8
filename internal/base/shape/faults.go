package shape

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/agext/levenshtein"
)

// maxFaults bounds what is kept about one row.
const maxFaults = 100

// Fault is a broken rule at a place in a row.
type Fault struct {
	Path    string // such as dialog[2].roles; empty for the row itself
	Message string
	Kind    FaultKind
}

// FaultKind tells the faults of reading JSON apart.
type FaultKind int

// The kinds of fault. The last two lose nothing: the key is kept in extra.
const (
	BrokenRule FaultKind = iota
	Syntax               // nothing after it could be read
	Limit                // likewise
	UnknownKey
	MisspeltKey
)

// Fatal reports whether the fault ended the reading of its row.
func (f Fault) Fatal() bool { return f.Kind == Syntax || f.Kind == Limit }

// faults is nil for a valid row.
type faults []Fault

func faultf(format string, args ...any) faults {
	return faults{{Message: fmt.Sprintf(format, args...)}}
}

// add appends the faults of a field or an [index], with that step before their paths. Paths are built
// on the way up, so a valid row pays nothing for them.
func (all faults) add(step string, inner faults) faults {
	for _, f := range inner {
		if f.Path != "" && f.Path[0] != '[' {
			f.Path = "." + f.Path
		}
		// Unknown keys must not crowd out an error.
		if f.Path = step + f.Path; len(all) < maxFaults || f.Kind == BrokenRule && len(all) < 2*maxFaults || f.Fatal() {
			all = append(all, f)
		}
	}
	return all
}

func index(i int) string { return "[" + strconv.Itoa(i) + "]" }

// nearest returns the struct's field that a key is most likely a misspelling of, or "".
func (n *Node) nearest(key string) (name string) {
	fold := strings.NewReplacer("_", "", "-", "", " ", "").Replace
	least := min(len(key)/3, 2) + 1
	for i := 0; i < len(n.Fields) && len(key) < 64; i++ {
		if distance := levenshtein.Distance(fold(strings.ToLower(key)), fold(n.Fields[i].Name), nil); distance < least {
			name, least = n.Fields[i].Name, distance
		}
	}
	return name
}
