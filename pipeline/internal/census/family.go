package census

import (
	"math/bits"
	"slices"

	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/unified"
)

// family is a task family as an index into families, so that hot loops can use arrays in place of maps.
type family int

// familySet has one bit for each family.
type familySet uint32

// maxFamilies is the number of bits in a familySet.
const maxFamilies = 32

// Neither of these changes after initialization.
var (
	families = unified.Tasks()
	// replyFamilies are those whose completions are replies, and not annotations or feedback.
	replyFamilies = setOfTasks(dialog.ReplyTasks())
)

// familyOf returns the index of a task family, or -1 if it is unknown.
func familyOf(task unified.Task) family {
	return family(slices.Index(families, task))
}

// set returns the set that has only f.
func (f family) set() familySet {
	return 1 << f
}

func setOfTasks(tasks []unified.Task) familySet {
	var set familySet
	for _, task := range tasks {
		set |= familyOf(task).set()
	}
	return set
}

func (s familySet) has(f family) bool {
	return s&f.set() != 0
}

// first returns the lowest family in the set.
func (s familySet) first() family {
	return family(bits.TrailingZeros32(uint32(s)))
}

// familyCounts has a number of examples for each family.
type familyCounts [maxFamilies]uint32

// add counts one example for each of the tasks, and returns their families. It ignores unknown ones.
func (c *familyCounts) add(tasks []unified.Task) familySet {
	var set familySet
	for _, task := range tasks {
		if f := familyOf(task); f >= 0 {
			set |= f.set()
			c[f]++
		}
	}
	return set
}
