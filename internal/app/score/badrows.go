package score

import (
	"errors"
	"slices"

	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/unified"
)

// maxListedRows is how many invalid rows an error lists. The rest are only counted.
const maxListedRows = 10

// badRows collects the findings about invalid predictions. They arrive in no useful order, so it keeps those with
// the lowest line numbers.
type badRows struct {
	listed []*unified.Finding // sorted by line
	count  int
}

func (b *badRows) add(finding *unified.Finding) {
	b.count++
	at, _ := slices.BinarySearchFunc(b.listed, finding.Line, func(listed *unified.Finding, line int) int {
		return listed.Line - line
	})
	b.listed = slices.Insert(b.listed, at, finding)
	if len(b.listed) > maxListedRows {
		b.listed = b.listed[:maxListedRows]
	}
}

// err returns the findings as one error about the named file, or nil if there are none.
func (b *badRows) err(file string) error {
	var errs []error
	for _, finding := range b.listed {
		finding.File = file
		errs = append(errs, finding)
	}
	if unlisted := b.count - len(b.listed); unlisted > 0 {
		errs = append(errs, errors.New("and "+human.Count(unlisted, "more faulty row")))
	}
	return errors.Join(errs...)
}
