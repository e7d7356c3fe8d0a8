package shape

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/agext/levenshtein"
	"github.com/go-json-experiment/json/jsontext"
)

// extraKey is the name of the JSON field, if a struct has one, that collects unknown keys.
const extraKey = "extra"

// extraObject collects the value of a struct's field "extra" while the struct is being read.
type extraObject struct {
	depth   int    // how deep the struct is nested in the JSON
	members []byte // the JSON object so far, without its braces
	given   bool   // the input had an "extra" object of its own, even if that was empty
}

// exists is false for the zero extraObject, which stands in where no enclosing struct has the field.
func (e *extraObject) exists() bool {
	return e.depth > 0
}

// add appends the text of any number of members.
func (e *extraObject) add(members []byte) {
	if len(e.members) > 0 && len(members) > 0 {
		e.members = append(e.members, ',')
	}
	e.members = append(e.members, members...)
}

// store sets the field in the struct at parent, unless there is nothing to keep.
func (e *extraObject) store(field *Node, parent unsafe.Pointer) faults {
	if !e.given && len(e.members) == 0 {
		return nil
	}
	object := slices.Concat([]byte("{"), e.members, []byte("}"))
	if !jsontext.Value(object).IsValid() { // each member is valid, so a key must be repeated
		return brokenf("holds a key that also stands beside it")
	}
	*(*[]byte)(field.Make(parent)) = object
	return nil
}

// readUnknown reads the value of a key that has no field in the struct n, and keeps it in the nearest "extra". It
// also reads the input's own "extra" object, whose members join the others.
func (d *decoder) readUnknown(n *Node, key string) faults {
	keptKey := d.keyInExtra(key)
	value, found := d.readRaw()
	if found != nil {
		return found
	}
	if !d.extra.exists() {
		return brokenf("is not a known key")
	}

	if key == extraKey && n.byKey[extraKey] != nil {
		if object := unwrap(value); object.Kind() == jsontext.KindBeginObject {
			d.extra.given = true
			d.extra.add(object[1 : len(object)-1])
			return nil
		}
	}

	quotedKey, _ := jsontext.AppendQuote(nil, keptKey) // it came from valid JSON, so it is UTF-8
	d.extra.add(slices.Concat(quotedKey, []byte(":"), value))
	if meant := n.nearestName(key); meant != "" && meant != key {
		return faultf(MisspeltKey, "is not a known key; did you mean %q? It is kept in extra", meant)
	}
	return faultf(UnknownKey, "is not a known key, and is kept in extra")
}

// keyInExtra returns the name under which to keep the key that has just been read.
func (d *decoder) keyInExtra(key string) string {
	if !d.extra.exists() || d.in.StackDepth() <= d.extra.depth {
		return key
	}
	steps := strings.Split(string(d.in.StackPointer()), "/")
	return "/" + strings.Join(steps[d.extra.depth:], "/")
}

// addMissing reports that a required field of the struct n is missing. If a misspelling of its name has been
// reported, that fault is replaced, so that one mistake is one fault.
func (all faults) addMissing(n, field *Node) faults {
	for i, fault := range all {
		if fault.Kind == MisspeltKey && n.nearestName(fault.Path) == field.Name {
			message := fmt.Sprintf("is missing: %q stands in its place; did you mean %q?", fault.Path, field.Name)
			all[i] = Fault{Path: field.Name, Message: message}
			return all
		}
	}
	return all.addField(field.Name, brokenf("is missing"))
}

// A key counts as a misspelling of a name if it takes at most one edit for every bytesPerTypo bytes of the key, and
// at most maxTypos edits, to turn it into that name. Case and separators do not count.
const (
	bytesPerTypo = 3
	maxTypos     = 2
	// longKeyBytes is the length from which a key is not compared, since edit distance takes quadratic time.
	longKeyBytes = 64
)

// nearestName returns the name of the struct's field that key is most likely a misspelling of, or "".
func (n *Node) nearestName(key string) string {
	if len(key) >= longKeyBytes {
		return ""
	}
	separators := strings.NewReplacer("_", "", "-", "", " ", "")
	bareKey := separators.Replace(strings.ToLower(key))

	nearest := ""
	allowed := min(len(key)/bytesPerTypo, maxTypos)
	for _, field := range n.Fields {
		distance := levenshtein.Distance(bareKey, separators.Replace(field.Name), nil)
		if distance <= allowed {
			nearest = field.Name
			allowed = distance - 1 // a later field must be nearer
		}
	}
	return nearest
}
