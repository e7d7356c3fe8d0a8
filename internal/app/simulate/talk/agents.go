package talk

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/babizoo/babizoo/internal/app/simulate/world"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/unified"
)

// The sides of the game.
const (
	roleQuestioner = "questioner"
	roleAnswerer   = "answerer"
)

// The built-in agents.
const (
	kindScripted = "scripted"
	kindTabular  = "tabular"
)

// newAgent returns the named agent for a role. saved is what was loaded for that role. It is replaced if it is of
// another agent, and from then on holds what there is to save of this one.
func (g *game) newAgent(ctx context.Context, role, name string, saved *agentState) (world.Agent, error) {
	// A program's command is never saved. One that is in the file all the same must not be run.
	savedIsProgram := saved.Kind == world.ProgramName || world.IsProgram(saved.Kind)
	if name == saved.Kind && savedIsProgram {
		return nil, fault.Usagef("the %s of %s was a program; name it again with --%s", role, g.options.Load, role)
	}
	if name != saved.Kind {
		*saved = agentState{Kind: name}
	}

	switch {
	case world.IsProgram(name):
		saved.Kind = world.ProgramName
		return g.options.Programs.Start(ctx, role, name)
	case name == kindTabular:
		return g.newTabular(role, saved), nil
	case name == kindScripted:
		return g.newScripted()
	default:
		return nil, fault.Usagef("there is no agent %q; there are scripted, tabular and exec:COMMAND", name)
	}
}

// newTabular returns an agent that learns into saved.
func (g *game) newTabular(role string, saved *agentState) world.Agent {
	if saved.Preferences == nil {
		saved.Preferences = preferences{}
	}
	var stream uint64 = questionerStream
	if role == roleAnswerer {
		stream = answererStream
	}
	return &tabularAgent{preferences: saved.Preferences, random: rand.New(rand.NewPCG(g.options.Seed, stream))}
}

func (g *game) newScripted() (world.Agent, error) {
	rules := g.state.Rules
	if rules.Rounds < len(task{}) || rules.QVocab < attributeCount || rules.AVocab < valuesPerAttribute {
		return nil, fault.Usagef(
			"scripted agents need 2 rounds, 3 symbols for the questioner and 4 for the answerer, or more")
	}
	return &scriptedAgent{questionSymbols: g.questionSymbols, answerSymbols: g.answerSymbols}, nil
}

// view is what an agent knows of the current episode.
type view struct {
	reset world.Event // the last one
	heard []string    // the symbols since then: a question, its answer, the next question and so on
}

// Observe implements world.Agent.
func (v *view) Observe(e world.Event) {
	if e.Event == world.Reset {
		v.reset = e
		v.heard = v.heard[:0]
		return
	}
	if e.Role != unified.Teacher {
		v.heard = append(v.heard, e.Text)
	}
}

func (v *view) lastHeard() string {
	return v.heard[len(v.heard)-1]
}

// scriptedAgent speaks a fixed language. The n-th question symbol asks for the n-th attribute, and the n-th answer
// symbol means that attribute's n-th value. Any further symbols, which another kind of agent may say, wrap around.
type scriptedAgent struct {
	view
	questionSymbols []string
	answerSymbols   []string
}

// Act implements world.Agent.
func (s *scriptedAgent) Act(e world.Event) (string, error) {
	switch {
	case s.reset.Role == roleAnswerer:
		return e.Choices[s.answer()], nil
	case e.Text == "":
		return e.Choices[s.question()], nil
	default:
		return e.Choices[s.guess(e.Text)], nil
	}
}

// question returns the number of the attribute to ask for. Each round takes the task's next one.
func (s *scriptedAgent) question() int {
	round := len(s.heard) / 2
	name := s.reset.Task[round%len(s.reset.Task)]
	return slices.Index(attributeNames[:], name)
}

// answer returns the number of the object's value for the attribute that was just asked for.
func (s *scriptedAgent) answer() int {
	attribute := slices.Index(s.questionSymbols, s.lastHeard()) % attributeCount
	return slices.Index(attributeValues[attribute][:], s.reset.Object[attribute])
}

// guess returns the number of the value that the answerer gave for an attribute.
func (s *scriptedAgent) guess(attribute string) int {
	round := slices.Index(s.reset.Task, attribute)
	answer := s.heard[2*round+1]
	return slices.Index(s.answerSymbols, answer) % valuesPerAttribute
}
