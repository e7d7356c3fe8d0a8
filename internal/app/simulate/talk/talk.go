// Package talk simulates the game Task & Talk. An answerer sees an object, a questioner must name two of its
// attributes, and they have only a few symbols to talk with.
package talk

import (
	"context"
	"errors"
	"fmt"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/app/simulate/world"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/data/episode"
	"github.com/babizoo/babizoo/pipeline"
)

// DefaultEpisodes is how many episodes new tabular agents practise for.
const DefaultEpisodes = 100_000

// gameName marks the saved files of this simulation.
const gameName = "talk"

// Each use of chance draws from its own random stream of the seed.
const (
	heldOutStream    = 0
	practiceStream   = 1
	questionerStream = 2
	answererStream   = 3
)

// Rules are the settings of the game.
type Rules struct {
	// Rounds is how many times the questioner and the answerer each say a symbol.
	Rounds int `json:"rounds"`
	// QVocab is the number of the questioner's symbols.
	QVocab int `json:"q_vocab"`
	// AVocab is the number of the answerer's symbols.
	AVocab int `json:"a_vocab"`
	// Memoryless resets the answerer before every round.
	Memoryless bool `json:"memoryless"`
}

// Options are the choices for Run. A rule or an agent that is not set is that of the loaded file, or else the default.
type Options struct {
	Rules
	// Questioner and Answerer are each "scripted", "tabular" or "exec:COMMAND".
	Questioner, Answerer string
	// Episodes is the number of practice episodes. A negative number means DefaultEpisodes if an agent is tabular and
	// has not learned anything yet, and otherwise none.
	Episodes int
	Seed     uint64
	// Save, if set, names the file to write the rules and the agents to at the end.
	Save string
	// Load, if set, names a saved file to go on from.
	Load     string
	Workers  int
	WorkDir  string
	Programs world.Programs
	// Progress, if set, gets the number of practice episodes played.
	Progress func(done, total int64)
}

// Run has the agents practise on the train objects, examines them on every object and task, and writes all episodes
// to out as a corpus. If an agent fails, Run writes the episodes that were finished.
func Run(ctx context.Context, out string, o Options) (*Report, pipeline.Summary, error) {
	g, err := newGame(ctx, o)
	if err != nil {
		return nil, pipeline.Summary{}, err
	}
	output := world.Output{Folder: out, WorkDir: o.WorkDir, Workers: o.Workers, Save: o.Save}
	journal, err := world.NewJournal(ctx, output, o.Load)
	if err != nil {
		return nil, pipeline.Summary{}, errors.Join(err, g.dismissAgents())
	}

	report, playErr := g.play(ctx, journal)
	summary, err := journal.Finish(ctx, describe(g.state, o.Seed), playErr)
	if err != nil {
		return report, summary, err
	}
	return report, summary, world.Save(ctx, o.Save, gameName, g.state)
}

// describe returns the description of the episodes.
func describe(s *state, seed uint64) adapters.Descriptor {
	description := fmt.Sprintf(
		"Simulated games of Task & Talk between the questioner %s and the answerer %s, with %s, "+
			"vocabularies of %d and %d, memoryless %t and seed %d.",
		s.Questioner.Kind, s.Answerer.Kind, human.Count(s.Rounds, "round"), s.QVocab, s.AVocab, s.Memoryless, seed)

	return adapters.Descriptor{
		Name:        episode.Dataset,
		License:     "none: the episodes are simulated",
		Citation:    episode.Citation,
		Description: description,
	}
}
