package unified

import (
	"slices"
	"strings"

	"github.com/babizoo/babizoo/internal/base/shape"
)

// Decode reads a record from JSON without losing any of it, and checks it. It returns all that is wrong: errors,
// and a warning for each unknown key, which is kept in Extra. A null in an optional field reads as absent.
//
// It replaces the whole of r. If r.Dialog is empty, its capacity is reused.
func (r *Record) Decode(text []byte) []Finding {
	turns := r.Dialog
	*r = Record{}
	if len(turns) == 0 {
		r.Dialog = turns
	}

	reading := shape.Decode(recordShape, text, r)
	if slices.ContainsFunc(reading, shape.Fault.Fatal) {
		return findingsOf(reading)
	}
	if r.Knowledge != nil {
		r.Knowledge.classifyValue()
	}

	findings := findingsOf(reading)
	for _, fault := range r.brokenRules() {
		if !isExplained(fault, reading) {
			findings = append(findings, findingOf(fault))
		}
	}
	return findings
}

// UnmarshalJSON is Decode, without the warnings.
func (r *Record) UnmarshalJSON(text []byte) error {
	return joinErrors(r.Decode(text))
}

// isExplained reports whether a broken rule only follows from a fault of reading. A value that could not be read is
// left at zero, which often breaks a rule too, and one mistake should be one finding.
func isExplained(broken shape.Fault, reading []shape.Fault) bool {
	for _, cause := range reading {
		if cause.Kind != shape.BrokenRule {
			continue
		}
		if isWithin(broken.Path, cause.Path) {
			return true
		}
		// The rule about the value of knowledge depends on all its fields.
		if broken.Path == knowledgePath && isWithin(cause.Path, knowledgePath) {
			return true
		}
	}
	return false
}

// isWithin reports whether a path is outer itself or lies below it, as dialog[0].roles lies below dialog.
func isWithin(path, outer string) bool {
	if outer == "" { // the whole record
		return true
	}
	rest, ok := strings.CutPrefix(path, outer)
	if !ok {
		return false
	}
	return rest == "" || rest[0] == '.' || rest[0] == '['
}
