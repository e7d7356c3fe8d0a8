package unified

import (
	"fmt"
	"strconv"
)

// Severity says whether a finding stops a build.
type Severity string

// The severities. Flaws of the official releases are warnings.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is something wrong with the data. As an error, it means that the data is at fault and
// not the caller or the machine.
type Finding struct {
	File     string   `json:"file"` // archive:member inside an archive
	Line     int      `json:"line"` // from 1; a row number in Parquet; 0 for a whole file
	Path     string   `json:"path"` // the field, where one applies
	Severity Severity `json:"severity"`
	Rule     string   `json:"rule"` // a stable id, such as "line-id"
	Message  string   `json:"message"`
}

// Errorf returns an error-level finding at a line. Whoever knows the file adds it.
func Errorf(line int, rule, format string, args ...any) *Finding {
	return &Finding{Line: line, Severity: Error, Rule: rule, Message: fmt.Sprintf(format, args...)}
}

// Error returns "file:line: severity[rule]: path: message", without the parts that are unknown.
func (f *Finding) Error() string {
	place := f.File
	if f.Line > 0 {
		if place == "" {
			place = "line "
		} else {
			place += ":"
		}
		place += strconv.Itoa(f.Line)
	}
	if place != "" {
		place += ": "
	}
	text := f.Message
	if f.Path != "" {
		text = f.Path + ": " + text
	}
	return fmt.Sprintf("%s%s[%s]: %s", place, f.Severity, f.Rule, text)
}
