package license_test

import (
	"testing"

	"github.com/babizoo/babizoo/internal/base/license"
)

func TestIsNonCommercial(t *testing.T) {
	for name, want := range map[string]bool{
		"CC BY-NC-SA 4.0":                  true,
		"cc-by-nc-4.0":                     true,
		"MIT; CC BY-NC 4.0":                true,
		"for non-commercial research only": true,
		"PolyForm Noncommercial 1.0.0":     true,
		"CC BY-SA 4.0":                     false,
		"NCSA":                             false,
		"free for commercial use":          false,
		"not known":                        false,
	} {
		if got := license.IsNonCommercial(name); got != want {
			t.Errorf("%s: got %t, want %t", name, got, want)
		}
	}
}
