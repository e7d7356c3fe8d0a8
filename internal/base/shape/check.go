package shape

import (
	"bytes"
	"encoding/json"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
)

// Check returns the rules that row breaks, or nil. The node must be Of[T]. Besides the rules of the tags, text must
// be UTF-8, numbers must be finite, and a required list must not be nil.
func Check[T any](n *Node, row *T) []Fault {
	return n.check(unsafe.Pointer(row))
}

func (n *Node) check(p unsafe.Pointer) faults {
	switch n.Kind {
	case String:
		return n.checkString(*(*string)(p))
	case Int:
		return n.checkInt(*(*int)(p))
	case Float:
		return checkFloat(*(*float64)(p))
	case JSON:
		return n.checkJSON(*(*json.RawMessage)(p))
	case List:
		return n.checkList(p)
	default:
		return n.checkStruct(p)
	}
}

func (n *Node) checkString(text string) faults {
	switch {
	case n.rules.enum != nil:
		if !slices.Contains(n.rules.enum, text) {
			return brokenf("is %.60q, but must be one of %s", text, strings.Join(n.rules.enum, ", "))
		}
	case text == "" && n.rules.nonempty:
		return brokenf("must not be empty")
	case !isUTF8(text):
		return brokenf("is not UTF-8")
	}
	return nil
}

func (n *Node) checkInt(number int) faults {
	if number < n.rules.min {
		return brokenf("is %d, but must be at least %d", number, n.rules.min)
	}
	return nil
}

func checkFloat(number float64) faults {
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return brokenf("is %v, but must be a finite number", number)
	}
	return nil
}

func (n *Node) checkJSON(text []byte) faults {
	if !jsontext.Value(text).IsValid() {
		return brokenf("is not valid JSON")
	}

	first := bytes.TrimSpace(text)[0]
	if first == 'n' {
		return brokenf("must not be null")
	}
	if n.rules.opens != "" && strings.IndexByte(n.rules.opens, first) < 0 {
		var allowed []string
		for _, opener := range []byte(n.rules.opens) {
			allowed = append(allowed, kindName(jsontext.Kind(opener)))
		}
		return brokenf("must be %s", strings.Join(allowed, " or "))
	}
	return nil
}

func (n *Node) checkList(p unsafe.Pointer) faults {
	length := n.Len(p)
	switch {
	case isNilList(p):
		return brokenf("is missing")
	case length > maxItems:
		return faultf(Limit, "is longer than the limit of %d items", maxItems)
	case length == 0 && n.rules.nonempty:
		return brokenf("must not be empty")
	}

	var all faults
	for i := range length {
		if found := n.Elem.check(n.Item(p, i)); found != nil {
			all = all.addItem(i, found)
		}
	}
	if all == nil && n.rules.unique {
		return checkUnique(*(*[]string)(p))
	}
	return all
}

// checkUnique compares every pair of items. That is cheap for items that have passed an enum, since a repeat must
// then come early in the list.
func checkUnique(items []string) faults {
	for i := 1; i < len(items); i++ {
		if slices.Contains(items[:i], items[i]) {
			return brokenf("holds %q twice", items[i])
		}
	}
	return nil
}

func (n *Node) checkStruct(p unsafe.Pointer) faults {
	var all faults
	// Each round takes the lowest bit that is set, and so the next field that is present.
	for rest := n.Present(p); rest != 0; rest &= rest - 1 {
		field := n.Fields[bits.TrailingZeros64(rest)]
		if needed := field.rules.needs; needed != nil && needed.Absent(p) {
			all = all.addField(needed.Name, brokenf("is missing, but %s needs it", field.Name))
		}
		if found := field.check(field.Value(p)); found != nil {
			all = all.addField(field.Name, found)
		}
	}
	return all
}
