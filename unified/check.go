package unified

import (
	"errors"

	"github.com/babizoo/babizoo/internal/base/shape"
)

// maxTurns is the most turns that a record may have.
const maxTurns = 100_000

// knowledgePath is the path of the faults that the tags of Knowledge cannot express.
const knowledgePath = "knowledge"

var recordShape = shape.Of[Record]()

// Check returns a *Finding for each rule of the record schema that r breaks, joined by errors.Join, or nil. It
// gives the verdict that a JSON Schema validator would give on r's JSON, but does not make that JSON.
func (r *Record) Check() error {
	if len(r.Dialog) > maxTurns {
		return Errorf(0, "limit", "the record has %d turns; the limit is %d", len(r.Dialog), maxTurns)
	}
	return joinErrors(findingsOf(r.brokenRules()))
}

func (r *Record) brokenRules() []shape.Fault {
	faults := shape.Check(recordShape, r)
	if r.Knowledge == nil {
		return faults
	}
	if problem := r.Knowledge.valueProblem(); problem != "" {
		faults = append(faults, shape.Fault{Path: knowledgePath, Message: problem})
	}
	return faults
}

func findingsOf(faults []shape.Fault) []Finding {
	var findings []Finding
	for _, fault := range faults {
		findings = append(findings, findingOf(fault))
	}
	return findings
}

func findingOf(fault shape.Fault) Finding {
	finding := Finding{Path: fault.Path, Severity: Error, Message: fault.Message}
	switch fault.Kind {
	case shape.BrokenRule:
		finding.Rule = "schema"
	case shape.Syntax:
		finding.Rule = "json"
	case shape.Limit:
		finding.Rule = "limit"
	case shape.UnknownKey:
		finding.Severity = Warning
		finding.Rule = "unknown-key"
	case shape.MisspeltKey:
		finding.Severity = Warning
		finding.Rule = "misspelt-key"
	}
	return finding
}

// joinErrors joins the findings that are errors. It returns nil if there are only warnings.
func joinErrors(findings []Finding) error {
	var errs []error
	for i := range findings {
		if findings[i].Severity == Error {
			errs = append(errs, &findings[i])
		}
	}
	return errors.Join(errs...)
}
