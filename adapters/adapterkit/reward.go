package adapterkit

import (
	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/unified"
)

// IsRewarded reports whether a learner's answer, which is turns[0], earned a reward above zero. The reward may be on
// the answer itself, or on a teacher's turn right after it. An answer without one may be wrong, so it should not be
// made an example.
func IsRewarded(turns []unified.Turn) bool {
	return dialog.IsRewarded(turns)
}
