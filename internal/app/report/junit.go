package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/unified"
)

type junitReport struct {
	XMLName xml.Name   `xml:"testsuites"`
	Suite   junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Failure *junitFailure `xml:"failure"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes JUnit XML with a test case for each finding. The case fails if its finding fails the validation.
func (v *Verdict) JUnit(out io.Writer) error {
	suite := junitSuite{Name: "babizoo validate"}
	for _, f := range v.Findings {
		fails := f.Severity == unified.Error || v.Strict
		if fails {
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, newJUnitCase(f, fails))
	}
	if v.Unlisted > 0 {
		suite.Cases = append(suite.Cases, junitCase{Name: "unlisted", Class: "babizoo", Output: v.unlistedText()})
	}
	if len(suite.Cases) == 0 {
		// CI systems treat a report without test cases as broken.
		suite.Cases = []junitCase{{Name: "no findings", Class: "babizoo"}}
	}
	suite.Tests = len(suite.Cases)

	if _, err := io.WriteString(out, xml.Header); err != nil {
		return err
	}
	encoder := xml.NewEncoder(out)
	encoder.Indent("", "  ")
	if err := encoder.Encode(junitReport{Suite: suite}); err != nil {
		return err
	}
	_, err := io.WriteString(out, "\n")
	return err
}

func newJUnitCase(f unified.Finding, fails bool) junitCase {
	name := fmt.Sprintf("%s at line %d %s", f.Rule, f.Line, human.OneLine(f.Path))
	file := human.OneLine(f.File)
	testCase := junitCase{Name: strings.TrimSpace(name), Class: file, File: file, Line: f.Line}
	if fails {
		testCase.Failure = &junitFailure{Type: f.Rule, Message: human.Escape(messageWithPath(f)), Text: Line(f)}
	} else {
		testCase.Output = Line(f)
	}
	return testCase
}
