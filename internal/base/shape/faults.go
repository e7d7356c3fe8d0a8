package shape

import (
	"fmt"
	"strconv"
)

// Fault is a broken rule at a place in a row.
type Fault struct {
	// Path is the place, such as dialog[2].roles. It is empty for the row itself.
	Path    string
	Message string
	Kind    FaultKind
}

// FaultKind says what sort of problem a Fault is.
type FaultKind int

// The kinds of fault.
const (
	// BrokenRule is a value that is missing, is of the wrong type, or breaks a rule of its tag.
	BrokenRule FaultKind = iota
	// Syntax is invalid JSON. Nothing after it was read.
	Syntax
	// Limit is a row that is too large or too deeply nested. Nothing after it was read.
	Limit
	// UnknownKey is a key that has no field. Nothing is lost, since it is kept in the field "extra".
	UnknownKey
	// MisspeltKey is an UnknownKey that is close to the name of a field.
	MisspeltKey
)

// Fatal reports whether the fault ended the reading of its row.
func (f Fault) Fatal() bool {
	return f.Kind == Syntax || f.Kind == Limit
}

// These limit the faults that are kept for one row. Broken rules have the higher limit, so that unknown keys, which
// are only warnings, cannot crowd them out. A fatal fault is always kept.
const (
	maxFaults      = 100
	maxBrokenRules = 2 * maxFaults
)

// faults is nil for a valid value.
type faults []Fault

// faultf returns one fault about the current value.
func faultf(kind FaultKind, format string, args ...any) faults {
	return faults{{Kind: kind, Message: fmt.Sprintf(format, args...)}}
}

// brokenf returns one BrokenRule about the current value.
func brokenf(format string, args ...any) faults {
	return faultf(BrokenRule, format, args...)
}

// addField appends the faults of a struct's field, and puts the field's name before their paths. Paths are built
// on the way back up the tree, so that a valid row pays nothing for them.
func (all faults) addField(name string, inner faults) faults {
	for _, fault := range inner {
		if !all.hasRoomFor(fault) {
			continue
		}
		if fault.Path == "" || fault.Path[0] == '[' {
			fault.Path = name + fault.Path
		} else {
			fault.Path = name + "." + fault.Path
		}
		all = append(all, fault)
	}
	return all
}

// addItem is addField for the item of a list.
func (all faults) addItem(index int, inner faults) faults {
	return all.addField("["+strconv.Itoa(index)+"]", inner)
}

func (all faults) hasRoomFor(fault Fault) bool {
	switch {
	case fault.Fatal():
		return true
	case fault.Kind == BrokenRule:
		return len(all) < maxBrokenRules
	default:
		return len(all) < maxFaults
	}
}
