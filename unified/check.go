package unified

import "github.com/babizoo/babizoo/internal/shape"

// maxTurns is the most turns that a record may have.
const maxTurns = 100_000

var recordShape = shape.Of[Record]()

// Check returns a *Finding for the first rule of the record schema that r breaks, or nil. Its verdict
// is that of a JSON Schema validator on r's JSON, reached without making the JSON.
func (r *Record) Check() error {
	if len(r.Dialog) > maxTurns {
		return Errorf(0, "limit", "the record has %d turns; the limit is %d", len(r.Dialog), maxTurns)
	}
	if fault := shape.Check(recordShape, r); fault != nil {
		return schemaFinding(fault)
	}
	if r.Knowledge != nil {
		if message := r.Knowledge.check(); message != "" {
			return schemaFinding(&shape.Fault{Path: "knowledge", Message: message})
		}
	}
	return nil
}

func schemaFinding(fault *shape.Fault) *Finding {
	return &Finding{Path: fault.Path, Severity: Error, Rule: "schema", Message: fault.Message}
}

// UnmarshalJSON reads a record without losing any of it. Unknown keys go to Extra, a null in an
// optional field reads as absent, and a value of the wrong type is a *Finding with the field's path.
// It does not call Check.
func (r *Record) UnmarshalJSON(text []byte) error {
	*r = Record{}
	if fault := shape.Decode(recordShape, text, r); fault != nil {
		return schemaFinding(fault)
	}
	if r.Knowledge != nil {
		r.Knowledge.settle()
	}
	return nil
}
