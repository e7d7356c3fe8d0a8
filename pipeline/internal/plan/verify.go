package plan

import (
	"cmp"

	"github.com/babizoo/babizoo/adapters"
)

// verify gives a sibling back to its dataset if it is one of that dataset's files, byte for byte. The source's checksum
// must be known.
func (d *draft) verify() {
	if !d.IsSibling() {
		return
	}
	if verifier, ok := d.adapter.(adapters.Verifier); ok {
		if locale, isOwn := verifier.Verify(d.File.SHA256); isOwn {
			d.SiblingOf = ""
			d.Locale = cmp.Or(d.Locale, locale)
		}
	}

	for _, archive := range d.adapter.Describe().Archives {
		for _, mirror := range archive.Mirrors {
			if mirror.SHA256 == d.File.SHA256 {
				d.SiblingOf = ""
			}
		}
	}
}
