// Package talk is the game Task & Talk: an answerer sees an object, a questioner must name two of its
// attributes, and they have only a few symbols to talk with.
package talk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/app/simulate/world"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/data/episode"
	"github.com/babizoo/babizoo/pipeline"
)

// DefaultEpisodes is how long new tabular agents practise.
const DefaultEpisodes = 100_000

// Rules are the world's options. In Options, a zero is the loaded value, or else the default.
type Rules struct {
	Rounds     int  `json:"rounds"`
	QVocab     int  `json:"q_vocab"`
	AVocab     int  `json:"a_vocab"`
	Memoryless bool `json:"memoryless"`
}

// Options are the choices for Run.
type Options struct {
	Rules
	Questioner, Answerer string
	// Episodes is how many are for practice; below 0, DefaultEpisodes if an agent is new and tabular, and else none.
	Episodes   int
	Seed       uint64
	Save, Load string
	Workers    int
	Programs   world.Programs
	Progress   func(done, total int64)
}

// state is what is saved.
type state struct {
	Rules
	HeldOut    []int `json:"held_out"` // the objects' numbers
	Questioner seat  `json:"questioner"`
	Answerer   seat  `json:"answerer"`
}

// seat is an agent by its name, with what it has learned.
type seat struct {
	Agent  string `json:"agent"`
	Tables tables `json:"tables,omitzero"`
}

const name = "talk"

// Run has the agents practise on the train objects, examines them on every object and task, and writes all
// episodes to out. If an agent fails, it writes those that were finished.
func Run(ctx context.Context, out string, o Options) (*Report, pipeline.Summary, error) {
	var none pipeline.Summary
	s, err := o.settle(ctx)
	if err != nil {
		return nil, none, err
	}
	g := newGame(s)
	if g.questioner, err = o.newAgent(ctx, g, questioner, &s.Questioner); err != nil {
		return nil, none, err
	}
	if g.answerer, err = o.newAgent(ctx, g, answerer, &s.Answerer); err == nil {
		g.journal, err = world.NewJournal(ctx, out, o.Load)
	}
	if err != nil {
		return nil, none, errors.Join(err, world.Dismiss(g.questioner, g.answerer))
	}
	report, err := g.run(ctx, &o)
	err = cmp.Or(err, world.Dismiss(g.questioner, g.answerer))
	summary, err := g.journal.Finish(ctx, adapters.Descriptor{
		Name: episode.Dataset, License: "none: the episodes are simulated", Citation: episode.Citation,
		Description: fmt.Sprintf("Simulated games of Task & Talk between the questioner %s and the answerer %s, with %s, vocabularies of %d and %d, "+
			"memoryless %t and seed %d.", s.Questioner.Agent, s.Answerer.Agent, human.Count(s.Rounds, "round"), s.QVocab, s.AVocab, s.Memoryless, o.Seed),
	}, o.Workers, err)
	if err == nil {
		err = world.Save(ctx, o.Save, name, s)
	}
	return report, summary, err
}

func (o *Options) settle(ctx context.Context) (*state, error) {
	const most = 100
	s := &state{Rules: Rules{cmp.Or(o.Rounds, 2), cmp.Or(o.QVocab, 3), cmp.Or(o.AVocab, 4), o.Memoryless}}
	s.HeldOut = slices.Sorted(slices.Values(rand.New(rand.NewPCG(o.Seed, 0)).Perm(objects)[:(objects+4)/5]))
	if err := world.Load(ctx, o.Load, name, s); err != nil {
		return nil, err
	}
	given := Rules{cmp.Or(o.Rounds, s.Rounds), cmp.Or(o.QVocab, s.QVocab), cmp.Or(o.AVocab, s.AVocab), o.Memoryless || s.Memoryless}
	switch {
	case given != s.Rules:
		return nil, fault.Usagef("the agents in %s play by other options; leave out --rounds, --q-vocab, --a-vocab and --memoryless", o.Load)
	case min(s.Rounds, s.QVocab, s.AVocab) < 1 || max(s.Rounds, s.QVocab, s.AVocab) > most || len(s.HeldOut) >= objects || o.Workers < 0:
		return nil, fault.Usagef("--rounds, --q-vocab and --a-vocab take a number from 1 to %d, and --workers one from 1", most)
	}
	o.Questioner, o.Answerer = cmp.Or(o.Questioner, s.Questioner.Agent, "tabular"), cmp.Or(o.Answerer, s.Answerer.Agent, "tabular")
	if o.Episodes < 0 {
		if o.Episodes = 0; o.Questioner == "tabular" && s.Questioner.Tables == nil || o.Answerer == "tabular" && s.Answerer.Tables == nil {
			o.Episodes = DefaultEpisodes
		}
	}
	return s, nil
}

// newAgent leaves in the seat what may be saved of the agent, which a command may not: loading would run it.
func (o *Options) newAgent(ctx context.Context, g *game, role string, s *seat) (world.Agent, error) {
	agent, stream := o.Questioner, uint64(2)
	if role == answerer {
		agent, stream = o.Answerer, 3
	}
	if agent != s.Agent {
		*s = seat{Agent: agent}
	} else if world.IsProgram(agent) || agent == "exec" {
		return nil, fault.Usagef("the %s of %s was a program; name it again with --%s", role, o.Load, role)
	}
	switch {
	case world.IsProgram(agent):
		s.Agent = "exec"
		program, err := o.Programs.Start(ctx, role, agent)
		if err != nil {
			return nil, err
		}
		return program, nil
	case agent == "tabular":
		if s.Tables == nil {
			s.Tables = tables{}
		}
		return &tabular{tables: s.Tables, random: rand.New(rand.NewPCG(o.Seed, stream))}, nil
	case agent != "scripted":
		return nil, fault.Usagef("there is no agent %q; there are scripted, tabular and exec:COMMAND", agent)
	case g.Rounds < 2 || g.QVocab < len(attributes) || g.AVocab < valuesEach:
		return nil, fault.Usagef("scripted agents need 2 rounds, 3 symbols for the questioner and 4 for the answerer, or more")
	}
	return &scripted{game: g}, nil
}
