package unified

import (
	"errors"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/internal/base/shape"
)

// maxTurns is the most turns that a record may have.
const maxTurns = 100_000

var recordShape = shape.Of[Record]()

// Check returns a *Finding for each rule of the record schema that r breaks, joined by errors.Join, or
// nil. Its verdict is that of a JSON Schema validator on r's JSON, reached without making the JSON.
func (r *Record) Check() error {
	if len(r.Dialog) > maxTurns {
		return Errorf(0, "limit", "the record has %d turns; the limit is %d", len(r.Dialog), maxTurns)
	}
	return join(findingsOf(r.faults()))
}

func (r *Record) faults() []shape.Fault {
	faults := shape.Check(recordShape, r)
	if r.Knowledge != nil {
		if message := r.Knowledge.check(); message != "" {
			faults = append(faults, shape.Fault{Path: "knowledge", Message: message})
		}
	}
	return faults
}

func findingsOf(faults []shape.Fault) (findings []Finding) {
	for _, fault := range faults {
		f := Finding{Path: fault.Path, Severity: Error, Rule: "schema", Message: fault.Message}
		switch fault.Kind {
		case shape.Syntax:
			f.Rule = "json"
		case shape.Limit:
			f.Rule = "limit"
		case shape.UnknownKey:
			f.Severity, f.Rule = Warning, "unknown-key"
		case shape.MisspeltKey:
			f.Severity, f.Rule = Warning, "misspelt-key"
		}
		findings = append(findings, f)
	}
	return findings
}

// join returns the errors among the findings.
func join(findings []Finding) error {
	var errs []error
	for i := range findings {
		if findings[i].Severity == Error {
			errs = append(errs, &findings[i])
		}
	}
	return errors.Join(errs...)
}

// Decode reads a record from JSON without losing any of it, and checks it. It returns all that is wrong:
// errors, and a warning for each unknown key, which goes to Extra. A null in an optional field reads as
// absent. If r.Dialog is empty, its capacity is used.
func (r *Record) Decode(text []byte) []Finding {
	room := r.Dialog
	if *r = (Record{}); len(room) == 0 {
		r.Dialog = room
	}
	faults := shape.Decode(recordShape, text, r)
	if slices.ContainsFunc(faults, shape.Fault.Fatal) {
		return findingsOf(faults)
	}
	if r.Knowledge != nil {
		r.Knowledge.settle()
	}
	read := len(faults)
	for _, fault := range r.faults() { // a value that could not be read is reported already
		within := func(inner, outer string) bool {
			rest, ok := strings.CutPrefix(inner, outer)
			return ok && (outer == "" || rest == "" || rest[0] == '.' || rest[0] == '[')
		}
		if !slices.ContainsFunc(faults[:read], func(f shape.Fault) bool {
			return f.Kind == shape.BrokenRule && (within(fault.Path, f.Path) || fault.Path == "knowledge" && within(f.Path, fault.Path))
		}) {
			faults = append(faults, fault)
		}
	}
	return findingsOf(faults)
}

// UnmarshalJSON is Decode, without the warnings.
func (r *Record) UnmarshalJSON(text []byte) error { return join(r.Decode(text)) }
