package talk

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/babizoo/babizoo/internal/app/simulate/world"
	"github.com/babizoo/babizoo/internal/base/fault"
)

const (
	defaultRounds = 2
	defaultQVocab = 3
	defaultAVocab = 4

	// maxRuleValue limits the rounds and both vocabularies.
	maxRuleValue = 100

	// heldOutCount is a fifth of the objects, rounded up.
	heldOutCount = (objectCount + 4) / 5
)

// state is what --save writes and --load reads.
type state struct {
	Rules
	HeldOut    []int      `json:"held_out"` // the numbers of the objects that practice leaves out
	Questioner agentState `json:"questioner"`
	Answerer   agentState `json:"answerer"`
}

// agentState is the kind of an agent, and what it has learned.
type agentState struct {
	Kind        string      `json:"agent"` // kindScripted, kindTabular or world.ProgramName
	Preferences preferences `json:"tables,omitzero"`
}

// loadState checks the options, and returns the state to start from: that of the loaded file, or else a new one.
func loadState(ctx context.Context, o Options) (*state, error) {
	defaults := Rules{Rounds: defaultRounds, QVocab: defaultQVocab, AVocab: defaultAVocab}
	s := &state{Rules: o.withDefaults(defaults), HeldOut: drawHeldOut(o.Seed)}
	if err := world.Load(ctx, o.Load, gameName, s); err != nil {
		return nil, err
	}

	// What loaded agents have learned holds only under the rules that they learned it with.
	if o.withDefaults(s.Rules) != s.Rules {
		return nil, fault.Usagef(
			"the agents in %s play by other options; leave out --rounds, --q-vocab, --a-vocab and --memoryless", o.Load)
	}
	hasTrainObjects := len(s.HeldOut) < objectCount
	if !s.inRange() || !hasTrainObjects || o.Workers < 0 {
		return nil, fault.Usagef(
			"--rounds, --q-vocab and --a-vocab take a number from 1 to %d, and --workers one from 1", maxRuleValue)
	}
	return s, nil
}

// withDefaults returns the rules with each that is not set taken from defaults.
func (r Rules) withDefaults(defaults Rules) Rules {
	return Rules{
		Rounds:     cmp.Or(r.Rounds, defaults.Rounds),
		QVocab:     cmp.Or(r.QVocab, defaults.QVocab),
		AVocab:     cmp.Or(r.AVocab, defaults.AVocab),
		Memoryless: r.Memoryless || defaults.Memoryless,
	}
}

func (r Rules) inRange() bool {
	return min(r.Rounds, r.QVocab, r.AVocab) >= 1 && max(r.Rounds, r.QVocab, r.AVocab) <= maxRuleValue
}

// drawHeldOut returns the numbers of the objects to hold out, in order.
func drawHeldOut(seed uint64) []int {
	heldOut := rand.New(rand.NewPCG(seed, heldOutStream)).Perm(objectCount)[:heldOutCount]
	slices.Sort(heldOut)
	return heldOut
}

func (s *state) isHeldOut(object int) bool {
	return slices.Contains(s.HeldOut, object)
}

// complete returns the options with the agents and the number of episodes filled in, where they were not set.
func (s *state) complete(o Options) Options {
	o.Questioner = cmp.Or(o.Questioner, s.Questioner.Kind, kindTabular)
	o.Answerer = cmp.Or(o.Answerer, s.Answerer.Kind, kindTabular)
	if o.Episodes >= 0 {
		return o
	}

	questionerIsUntrained := o.Questioner == kindTabular && s.Questioner.Preferences == nil
	answererIsUntrained := o.Answerer == kindTabular && s.Answerer.Preferences == nil
	o.Episodes = 0
	if questionerIsUntrained || answererIsUntrained {
		o.Episodes = DefaultEpisodes
	}
	return o
}
