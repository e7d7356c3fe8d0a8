package shape

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
)

// Check returns the rules that row breaks, or nil. The node must be Of[T]. Beyond the tags'
// rules, text must be UTF-8, numbers finite, and a required list not nil.
func Check[T any](n *Node, row *T) []Fault { return n.check(unsafe.Pointer(row)) }

func (n *Node) check(p unsafe.Pointer) (all faults) {
	switch n.Kind {
	case String:
		return n.checkString(*(*string)(p))
	case Int:
		if v := *(*int)(p); v < n.rules.min {
			return faultf("is %d, but must be at least %d", v, n.rules.min)
		}
	case Float:
		if v := *(*float64)(p); math.IsNaN(v) || math.IsInf(v, 0) {
			return faultf("is %v, but must be a finite number", v)
		}
	case JSON:
		return n.checkJSON(*(*json.RawMessage)(p))
	case List:
		return n.checkList(p)
	case Struct:
		for rest := n.Present(p); rest != 0; rest &= rest - 1 {
			f := n.Fields[bits.TrailingZeros64(rest)]
			if needs := f.rules.needs; needs != nil && needs.Absent(p) {
				all = all.add(needs.Name, faultf("is missing, but %s needs it", f.Name))
			}
			if fault := f.check(f.Value(p)); fault != nil {
				all = all.add(f.Name, fault)
			}
		}
	}
	return all
}

func (n *Node) checkString(s string) faults {
	switch {
	case n.rules.enum != nil:
		if !slices.Contains(n.rules.enum, s) {
			return faultf("is %.60q, but must be one of %s", s, strings.Join(n.rules.enum, ", "))
		}
	case s == "" && n.rules.nonempty:
		return faultf("must not be empty")
	case !utf8.ValidString(s):
		return faultf("is not UTF-8")
	}
	return nil
}

func (n *Node) checkJSON(text []byte) faults {
	if !jsontext.Value(text).IsValid() {
		return faultf("is not valid JSON")
	}
	first := bytes.TrimSpace(text)[0]
	switch {
	case first == 'n':
		return faultf("must not be null")
	case n.rules.opens != "" && strings.IndexByte(n.rules.opens, first) < 0:
		wanted := strings.NewReplacer("{[", "an object or a list", "{", "an object", "[", "a list")
		return faultf("must be %s", wanted.Replace(n.rules.opens))
	}
	return nil
}

func (n *Node) checkList(p unsafe.Pointer) (all faults) {
	length := n.Len(p)
	switch {
	case (*sliceHeader)(p).data == nil:
		return faultf("is missing")
	case length > maxItems:
		return faults{{Kind: Limit, Message: fmt.Sprintf("is longer than the limit of %d items", maxItems)}}
	case length == 0 && n.rules.nonempty:
		return faultf("must not be empty")
	}
	for i := range length {
		if fault := n.Elem.check(n.Item(p, i)); fault != nil {
			all = all.add(index(i), fault)
		}
	}
	if n.rules.unique && all == nil { // and so the items are a few known words
		items := *(*[]string)(p)
		for i := 1; i < length; i++ {
			if slices.Contains(items[:i], items[i]) {
				return append(all, faultf("holds %q twice", items[i])...)
			}
		}
	}
	return all
}
