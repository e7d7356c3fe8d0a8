// Package world holds what the simulations with agents share: the Agent interface and its events, a user's own
// program as an agent, the journal that turns finished episodes into a corpus, and the files of saved agents.
package world

import (
	"errors"
	"slices"
)

// Event is a message to an agent. Its JSON is a stable format, which docs/simulation.md describes.
type Event struct {
	// Event is Reset, Observe or Act.
	Event string `json:"event"`
	// ID names the episode of a Reset, or the request of an Act.
	ID string `json:"id,omitzero"`
	// Role is who spoke. In a Reset of Task & Talk, it is the side that the agent plays.
	Role   string   `json:"role,omitzero"`
	Text   string   `json:"text,omitzero"`
	Reward *float64 `json:"reward,omitzero"`

	// Prompt is the whole input of the example that a teacher asks.
	Prompt string `json:"prompt,omitzero"`
	// Choices are the candidate replies of an Act.
	Choices []string `json:"choices,omitzero"`
	// Object is what the answerer of Task & Talk sees.
	Object []string `json:"object,omitzero"`
	// Task lists the attributes that the questioner of Task & Talk must find out.
	Task []string `json:"task,omitzero"`
	// Exam marks an episode in which an agent should do its best, and learn nothing.
	Exam bool `json:"exam,omitzero"`
}

// The kinds of Event.
const (
	Reset   = "reset"   // an episode starts
	Observe = "observe" // something was said
	Act     = "act"     // the agent must reply
)

// Agent is a player of a simulation.
type Agent interface {
	// Observe takes a Reset or an Observe event. If the agent fails at that, its next Act returns the error.
	Observe(Event)
	// Act returns the reply to an Act event.
	Act(Event) (string, error)
}

// Tell has the agents observe what a role said.
func Tell(role, text string, reward *float64, agents ...Agent) {
	for _, agent := range agents {
		agent.Observe(Event{Event: Observe, Role: role, Text: text, Reward: reward})
	}
}

// Choose is Act for a reply that must be one of the event's choices. Only a Program's reply is checked, since the
// built-in agents pick from the choices.
func Choose(agent Agent, e Event) (string, error) {
	reply, err := agent.Act(e)
	if err != nil {
		return "", err
	}
	program, isProgram := agent.(*Program)
	if isProgram && !slices.Contains(e.Choices, reply) {
		return "", program.rejectChoice(e, reply)
	}
	return reply, nil
}

// Dismiss ends the agents that are programs, and waits for them. It ignores the others, and any that are nil.
func Dismiss(agents ...Agent) error {
	var errs []error
	for _, agent := range agents {
		if program, ok := agent.(*Program); ok {
			errs = append(errs, program.close())
		}
	}
	return errors.Join(errs...)
}
