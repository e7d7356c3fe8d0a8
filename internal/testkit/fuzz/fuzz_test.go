// Package fuzz_test has a fuzz target for each parser of ours. "make fuzz" runs them; "make test" runs their seeds.
package fuzz_test

import (
	"testing"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/data/findings"
)

// requireOnlyFindings stops the test unless err is nil or joins nothing but findings. Bad input must be blamed on
// the data; an error of any other type is a bug.
func requireOnlyFindings(t *testing.T, err error) {
	t.Helper()
	for _, each := range fault.Each(err) {
		if findings.As(each) == nil {
			t.Fatalf("got the error %v, want a finding", each)
		}
	}
}
