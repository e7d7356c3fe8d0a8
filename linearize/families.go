package linearize

import (
	"maps"
	"text/template"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/unified"
)

// family says how the examples of one task are made and worded.
type family struct {
	instruction string
	// compose adds the prompt's lines, the cue and the completion to the draft.
	compose  func(*draft)
	template *template.Template // the user's wording of the whole prompt, or nil
}

// selectFamilies returns the families of the given tasks, or all of them if no task is given.
func selectFamilies(all map[unified.Task]family, tasks []unified.Task) (map[unified.Task]family, error) {
	if len(tasks) == 0 {
		return all, nil
	}
	selected := map[unified.Task]family{}
	for _, task := range tasks {
		f, known := all[task]
		if !known {
			return nil, fault.Usagef("there is no task family %q; there are %v", task, unified.Tasks())
		}
		selected[task] = f
	}
	return selected, nil
}

func builtinFamilies() map[unified.Task]family {
	all := questionFamilies()
	maps.Copy(all, dialogFamilies())
	maps.Copy(all, annotationFamilies())
	return all
}
