// Package report writes a validation's findings for people and for CI systems.
package report

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/unified"
)

// Verdict is the outcome of a validation.
type Verdict struct {
	Findings []unified.Finding `json:"findings"`
	Errors   int               `json:"errors"`
	Warnings int               `json:"warnings"`
	// Strict makes warnings fail it too.
	Strict bool `json:"-"`
}

// Add counts a finding.
func (v *Verdict) Add(f unified.Finding) {
	if v.Findings = append(v.Findings, f); f.Severity == unified.Error {
		v.Errors++
	} else {
		v.Warnings++
	}
}

// Failed reports whether the data did not pass.
func (v *Verdict) Failed() bool { return v.Errors > 0 || v.Strict && v.Warnings > 0 }

// Line returns a finding's text. A name from the data cannot start a line of its own in it.
func Line(f unified.Finding) string {
	f.File, f.Path = human.OneLine(f.File), human.OneLine(f.Path)
	return strings.ReplaceAll(human.Escape(f.Error()), "\n", "\n  ")
}

// JSON writes one object with all findings.
func (v *Verdict) JSON(out io.Writer) error {
	all := *v
	all.Findings = append([]unified.Finding{}, v.Findings...)
	return json.NewEncoder(out).Encode(all)
}

func detail(f unified.Finding) string {
	if f.Path == "" {
		return f.Message
	}
	return f.Path + ": " + f.Message
}

// GitHub writes the workflow commands that GitHub Actions shows as annotations.
func (v *Verdict) GitHub(out io.Writer) error {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	for _, f := range v.Findings {
		var place string
		if f.File != "" {
			place = "file=" + property.Replace(f.File) + ","
		}
		if f.Line > 0 {
			place += fmt.Sprintf("line=%d,", f.Line)
		}
		command := fmt.Sprintf("::%s %stitle=%s::%s", f.Severity, place, property.Replace(f.Rule), data.Replace(detail(f)))
		if _, err := fmt.Fprintln(out, human.Escape(command)); err != nil {
			return err
		}
	}
	return nil
}

type testCase struct {
	Name    string   `xml:"name,attr"`
	Class   string   `xml:"classname,attr"`
	File    string   `xml:"file,attr,omitempty"`
	Line    int      `xml:"line,attr,omitempty"`
	Failure *failure `xml:"failure"`
	Output  string   `xml:"system-out,omitempty"`
}

type failure struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes a test case for each finding; one that does not fail the validation passes. Without any
// there is one that passes, since CI systems take an empty report for a broken one.
func (v *Verdict) JUnit(out io.Writer) error {
	var report struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   struct {
			Name     string     `xml:"name,attr"`
			Tests    int        `xml:"tests,attr"`
			Failures int        `xml:"failures,attr"`
			Cases    []testCase `xml:"testcase"`
		} `xml:"testsuite"`
	}
	suite := &report.Suite
	for _, f := range v.Findings {
		file := human.OneLine(f.File)
		c := testCase{Name: strings.TrimSpace(fmt.Sprintf("%s at line %d %s", f.Rule, f.Line, human.OneLine(f.Path))), Class: file, File: file, Line: f.Line}
		if f.Severity == unified.Error || v.Strict {
			c.Failure = &failure{Type: f.Rule, Message: human.Escape(detail(f)), Text: Line(f)}
			suite.Failures++
		} else {
			c.Output = Line(f)
		}
		suite.Cases = append(suite.Cases, c)
	}
	if suite.Cases == nil {
		suite.Cases = []testCase{{Name: "no findings", Class: "babizoo"}}
	}
	suite.Name, suite.Tests = "babizoo validate", len(suite.Cases)
	text, err := xml.MarshalIndent(report, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(out, "%s%s\n", xml.Header, text)
	}
	return err
}

// Rules lists the rules that babizoo and its own adapters report.
func Rules() []string {
	return strings.Fields(`ambiguous-format answer-not-candidate api-call archive blank candidate-count candidate-not-in-text
		checksum conflict cross-check cut-off duplicate-id empty-answer empty-file empty-utterance encoding extra-tab fact
		fields format-version id json limit line-id list-answer manifest missing-resource missing-shard missing-tab
		misspelt-key mixed-splits name no-entities no-input no-object no-question no-reply no-reward no-task not-data
		not-in-candidate-list not-recognized other-split parquet parse prediction published-count quoted-field reward row-count schema
		shard-gap span stray-shard supporting-fact task team-schema unknown-entity unknown-id
		unknown-key unknown-split wrong-content`)
}
