package teach

import (
	"cmp"
	"context"
	"slices"

	"github.com/babizoo/babizoo/internal/app/simulate/world"
	"github.com/babizoo/babizoo/internal/base/fault"
)

// state is what --save writes and --load reads.
type state struct {
	Feedback string         `json:"feedback"`
	Learner  string         `json:"learner"`
	Memory   *memoryLearner `json:"memory,omitzero"`
}

// loadState checks the options, and returns the state to start from: that of the loaded file, if there is one, with
// the options applied.
func loadState(ctx context.Context, o Options) (*state, error) {
	s := new(state)
	if err := world.Load(ctx, o.Load, gameName, s); err != nil {
		return nil, err
	}
	if o.Load != "" {
		namesAnotherLearner := o.Learner != "" && o.Learner != s.Learner
		// A command in the file was not written by Save, and must not be run.
		if namesAnotherLearner || world.IsProgram(s.Learner) {
			return nil, fault.Usagef("%s holds the learner %.40q; leave --learner out", o.Load, s.Learner)
		}
	}
	if o.Passes < 1 || o.Workers < 0 {
		return nil, fault.Usagef("--passes and --workers take a number from 1")
	}
	if o.Save != "" && world.IsProgram(o.Learner) {
		return nil, fault.Usagef("--save keeps only a built-in learner")
	}

	s.Feedback = cmp.Or(o.Feedback, s.Feedback)
	s.Learner = cmp.Or(o.Learner, s.Learner)
	if !slices.Contains(Feedbacks(), s.Feedback) || s.Learner == "" {
		return nil, fault.Usagef(
			"name the --feedback, from rl1 to rl10, and the --learner: policy:P, memory or exec:COMMAND")
	}
	return s, nil
}
