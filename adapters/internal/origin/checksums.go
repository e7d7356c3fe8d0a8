package origin

import (
	_ "embed"
	"strings"
)

//go:embed checksums.txt
var checksums string

// Verify does the work of adapters.Verifier for a dataset.
func Verify(dataset, sha256 string) (locale string, isOwn bool) {
	_, rest, isOwn := strings.Cut(checksums, "\n"+sha256+" "+dataset+" ")
	locale, _, _ = strings.Cut(rest, " ")
	return locale, isOwn
}
