// Package license reads what the name of a licence says. It goes by the name, so that it serves a babizoo.yaml and a
// stored manifest as well as a built-in dataset.
package license

import "regexp"

// NonCommercialMark is how lists and cards mark a dataset whose licence IsNonCommercial.
const NonCommercialMark = "not for commercial use"

var nonCommercial = regexp.MustCompile(`(?i)\bby[- ]nc\b|non[- ]?commercial|not? (for )?commercial|research only`)

// IsNonCommercial reports whether a licence, or one in a list, rules out commercial use. A false does not mean that
// such use is allowed: the licence may not be known.
func IsNonCommercial(name string) bool {
	return nonCommercial.MatchString(name)
}
