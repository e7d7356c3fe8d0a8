package adaptertest

import (
	"testing"

	"github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

// damageSteps is at how many places each file is damaged, one at a time.
const damageSteps = 24

// checkDamage validates damaged copies of the sample. Each must be read, or give findings that a user can act on.
func (s *suite) checkDamage(t testing.TB) {
	options := pipeline.ValidateOptions{Options: s.options}
	for step := range damageSteps {
		files := corpustest.Files{}
		for name, text := range s.sample {
			files[name] = damage(text, step)
		}

		summary, err := pipeline.Validate(t.Context(), []string{files.Write(t)}, options)
		corpustest.Must(t, err)
		for _, reported := range summary.Findings {
			checkFinding(t, &reported.Finding)
		}
	}
}

// damage spoils a text at a place that moves from its start to its end with the step. An even step cuts the text off
// there, and an odd step deletes a few bytes.
func damage(text string, step int) string {
	start := len(text) * step / damageSteps
	if step%2 == 0 {
		return text[:start]
	}
	deleted := 1 + step/3
	end := min(start+deleted, len(text))
	return text[:start] + text[end:]
}

func checkFinding(t testing.TB, finding *unified.Finding) {
	// The pipeline gives the rule "parse" to a parser's error that is not a *unified.Finding.
	if finding.Rule == "parse" {
		t.Errorf("a fault must be a finding with a rule, as unified.Errorf makes; got %v", finding)
	}

	// These rules say that a whole file was not found, so they have no line.
	isOfAbsentFile := finding.Rule == "no-input" || finding.Rule == "missing-file"
	needsPlace := finding.Severity == unified.Error && !isOfAbsentFile
	hasPlace := finding.File != "" && finding.Line != 0
	if needsPlace && !hasPlace {
		t.Errorf("a fault must be a finding with a file and a line; got %v", finding)
	}
}
