package teach

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/babizoo/babizoo/internal/app/score"
	"github.com/babizoo/babizoo/internal/app/simulate/world"
	"github.com/babizoo/babizoo/internal/base/fault"
)

// noIdea is a built-in learner's reply when it has nothing else to try.
const noIdea = "I do not know"

// newLearner returns the learner that the state names. gold is where the teacher keeps the current question's answer.
func newLearner(ctx context.Context, o Options, s *state, gold *score.Gold) (world.Agent, error) {
	if world.IsProgram(s.Learner) {
		return o.Programs.Start(ctx, "learner", s.Learner)
	}
	if s.Learner == "memory" {
		if s.Memory == nil {
			s.Memory = new(memoryLearner)
		}
		s.Memory.initMaps()
		return s.Memory, nil
	}
	if accuracy, ok := parsePolicy(s.Learner); ok {
		random := rand.New(rand.NewPCG(o.Seed, learnerStream))
		return &policyLearner{accuracy: accuracy, gold: gold, random: random}, nil
	}
	return nil, fault.Usagef(
		"there is no learner %q; there are policy:P with P from 0 to 1, memory and exec:COMMAND", s.Learner)
}

// parsePolicy returns the P of "policy:P".
func parsePolicy(learner string) (accuracy float64, ok bool) {
	number, isPolicy := strings.CutPrefix(learner, "policy:")
	if !isPolicy {
		return 0, false
	}
	accuracy, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return 0, false
	}
	return accuracy, 0 <= accuracy && accuracy <= 1
}

// policyLearner simulates a learner with a given accuracy. It is the only learner that sees the gold answer.
type policyLearner struct {
	accuracy float64
	gold     *score.Gold
	random   *rand.Rand
	answers  recentAnswers
}

// Observe implements world.Agent. A policy does not learn.
func (*policyLearner) Observe(world.Event) {}

// Act implements world.Agent. A wrong reply is another candidate if there is one, or else a recent question's answer.
func (p *policyLearner) Act(e world.Event) (string, error) {
	p.answers.add(p.gold.Completion)
	if p.random.Float64() < p.accuracy {
		return p.gold.Completion, nil
	}
	for _, replies := range [][]string{e.Choices, p.answers, {noIdea}} {
		wrong := slices.DeleteFunc(slices.Clone(replies), p.gold.Right)
		if len(wrong) > 0 {
			return pick(p.random, wrong), nil
		}
	}
	return "", nil
}

const maxRecentAnswers = 64

// recentAnswers holds the last few distinct answers, oldest first.
type recentAnswers []string

func (r *recentAnswers) add(answer string) {
	if slices.Contains(*r, answer) {
		return
	}
	*r = append(*r, answer)
	if excess := len(*r) - maxRecentAnswers; excess > 0 {
		*r = (*r)[excess:]
	}
}
