// Package findings turns errors into findings, and gives findings their place.
package findings

import (
	"context"
	"errors"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/unified"
)

// As returns the finding in err's chain, or nil if err does not blame the data.
func As(err error) *unified.Finding {
	finding, _ := errors.AsType[*unified.Finding](err)
	return finding
}

// All returns the findings that err joins. An error of any other type becomes a finding of the rule "parse".
func All(err error) []unified.Finding {
	var all []unified.Finding
	for _, each := range fault.Each(err) {
		finding := As(each)
		if finding == nil {
			finding = unified.Errorf(0, "parse", "%v", each)
		}
		all = append(all, *finding)
	}
	return all
}

// InFile returns an error-level finding about a whole file.
func InFile(file, rule, format string, args ...any) *unified.Finding {
	finding := unified.Errorf(0, rule, format, args...)
	finding.File = file
	return finding
}

// WithRecordID adds the record's id, and its source if it has one, to a finding that has no line. Any other
// error passes unchanged.
func WithRecordID(r *unified.Record, err error) error {
	finding := As(err)
	if finding == nil || finding.Line != 0 {
		return err
	}
	finding.Message += " (in the record " + r.ID + ")"
	if r.Source != nil {
		finding.File = r.Source.File
		finding.Line = r.Source.Line
	}
	return err
}

// BlameParquet makes a finding of an error from a Parquet reader, which has no error type for a damaged file.
// Findings, I/O errors and cancellations pass unchanged.
func BlameParquet(err error) error {
	cancelled := errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
	if err == nil || cancelled || fault.IsIO(err) || As(err) != nil {
		return err
	}
	return unified.Errorf(0, "parquet", "%v", err)
}
