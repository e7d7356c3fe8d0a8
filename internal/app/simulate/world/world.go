// Package world is what the simulations share: agents that observe and act in turn, episodes that reset
// them, a user's own program as an agent, and the corpus that the finished episodes become.
package world

import "errors"

// Event is what an agent is told. docs/evaluation.md describes its JSON, which is a promise.
type Event struct {
	// Event is "reset", "observe" or "act".
	Event string `json:"event"`
	ID    string `json:"id,omitzero"`
	// Role is who spoke, or in a reset of the game of talk, whom the agent plays.
	Role   string   `json:"role,omitzero"`
	Text   string   `json:"text,omitzero"`
	Reward *float64 `json:"reward,omitzero"`

	Prompt  string   `json:"prompt,omitzero"`
	Choices []string `json:"choices,omitzero"`
	Object  []string `json:"object,omitzero"`
	Task    []string `json:"task,omitzero"`
	// Exam marks an episode that an agent should do its best in, and learn nothing from.
	Exam bool `json:"exam,omitzero"`
}

// The kinds of Event.
const (
	Reset   = "reset"
	Observe = "observe"
	Act     = "act"
)

// Agent is a player. One that fails says so at its next act.
type Agent interface {
	// Observe takes a reset, or something that was said.
	Observe(Event)
	Act(Event) (string, error)
}

// Tell has the agents observe what a role said.
func Tell(role, text string, reward *float64, agents ...Agent) {
	for _, agent := range agents {
		agent.Observe(Event{Event: Observe, Role: role, Text: text, Reward: reward})
	}
}

// Dismiss ends the agents that are programs.
func Dismiss(agents ...Agent) error {
	var errs []error
	for _, agent := range agents {
		if program, ok := agent.(*Program); ok {
			errs = append(errs, program.close())
		}
	}
	return errors.Join(errs...)
}
