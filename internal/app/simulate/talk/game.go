package talk

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/babizoo/babizoo/internal/app/score"
	"github.com/babizoo/babizoo/internal/app/simulate/world"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/data/episode"
	"github.com/babizoo/babizoo/unified"
)

const (
	questioner, answerer = "questioner", "answerer"

	valuesEach = 4
	objects    = valuesEach * valuesEach * valuesEach
)

var (
	attributes = []string{"colour", "shape", "style"}
	values     = [][]string{{"red", "green", "blue", "purple"}, {"square", "triangle", "circle", "star"}, {"dotted", "solid", "filled", "dashed"}}
	tasks      = [][2]int{{0, 1}, {0, 2}, {1, 0}, {1, 2}, {2, 0}, {2, 1}}
)

type game struct {
	*state
	questions, answers   []string // the symbols
	questioner, answerer world.Agent
	journal              *world.Journal
	played               int
}

func newGame(s *state) *game {
	g := &game{state: s}
	for i := range s.QVocab {
		g.questions = append(g.questions, "q"+strconv.Itoa(i))
	}
	for i := range s.AVocab {
		g.answers = append(g.answers, "a"+strconv.Itoa(i))
	}
	return g
}

// Report is how the agents did in the exam, which has each object with each task once.
type Report struct {
	Practice int    `json:"practice"`
	Train    Result `json:"train"`
	HeldOut  Result `json:"held_out"`
}

// Result is the share of right guesses.
type Result struct {
	First  score.Share `json:"first"`
	Second score.Share `json:"second"`
	Both   score.Share `json:"both"`
}

// String returns the report for a terminal.
func (r *Report) String() string {
	row := func(name string, r Result) []string {
		return []string{name, human.Number(r.Both.Total), r.First.String(), r.Second.String(), r.Both.String()}
	}
	return "After " + human.Count(r.Practice, "episode") + " of practice:\n" +
		human.Table(1, [][]string{{"objects", "games", "first", "second", "both"}, row("train", r.Train), row("held out", r.HeldOut)})
}

func (g *game) run(ctx context.Context, o *Options) (*Report, error) {
	random := rand.New(rand.NewPCG(o.Seed, 1))
	for g.played < o.Episodes {
		if object := random.IntN(objects); !slices.Contains(g.HeldOut, object) {
			if _, err := g.play(ctx, "practice", object, tasks[random.IntN(len(tasks))]); err != nil {
				return nil, err
			}
			if o.Progress != nil {
				o.Progress(int64(g.played), int64(o.Episodes))
			}
		}
	}
	report := &Report{Practice: o.Episodes}
	for _, heldOut := range []bool{false, true} {
		split, result := "train", &report.Train
		if heldOut {
			split, result = "validation", &report.HeldOut
		}
		for object := range objects {
			for i := 0; i < len(tasks) && slices.Contains(g.HeldOut, object) == heldOut; i++ {
				t, err := g.play(ctx, split, object, tasks[i])
				if err != nil {
					return nil, err
				}
				result.First.Add(t.Guess[0] == t.Truth[0])
				result.Second.Add(t.Guess[1] == t.Truth[1])
				result.Both.Add(t.Reward() > 0)
			}
		}
	}
	return report, nil
}

// play plays one episode, and keeps it.
func (g *game) play(ctx context.Context, split string, object int, task [2]int) (t episode.Talk, _ error) {
	for _, of := range values {
		t.Image, object = append(t.Image, of[object%valuesEach]), object/valuesEach
	}
	for _, attribute := range task {
		t.Task, t.Truth = append(t.Task, attributes[attribute]), append(t.Truth, t.Image[attribute])
	}
	id, exam := strconv.Itoa(g.played), split != "practice"
	act := func(agent world.Agent, what string, choices []string) (string, error) {
		return world.Choose(agent, world.Event{Event: world.Act, ID: id + "/" + strconv.Itoa(len(t.Chat)+len(t.Guess)), Text: what, Choices: choices})
	}
	g.questioner.Observe(world.Event{Event: world.Reset, ID: id, Role: questioner, Task: t.Task, Exam: exam})
	for round := range g.Rounds {
		if round == 0 || g.Memoryless {
			g.answerer.Observe(world.Event{Event: world.Reset, ID: id, Role: answerer, Object: t.Image, Exam: exam})
		}
		for _, turn := range []struct {
			agent   world.Agent
			role    string
			symbols []string
		}{{g.questioner, unified.User, g.questions}, {g.answerer, unified.System, g.answers}} {
			symbol, err := act(turn.agent, "", turn.symbols)
			if err != nil {
				return t, err
			}
			t.Chat = append(t.Chat, symbol)
			world.Tell(turn.role, symbol, nil, g.questioner, g.answerer)
		}
	}
	for _, attribute := range task {
		guess, err := act(g.questioner, attributes[attribute], values[attribute])
		if err != nil {
			return t, err
		}
		t.Guess = append(t.Guess, guess)
	}
	world.Tell(unified.Teacher, "", new(t.Reward()), g.questioner, g.answerer)
	g.played++
	r := &unified.Record{
		Dataset: episode.Dataset, Subset: g.Questioner.Agent + "-" + g.Answerer.Agent, Split: split,
		Source: &unified.Source{File: fmt.Sprintf("%s-%s_%s.json", g.Questioner.Agent, g.Answerer.Agent, split), Format: episode.Dataset},
	}
	if err := cmp.Or(t.Fill(r), ctx.Err()); err != nil {
		return t, err
	}
	return t, g.journal.Add(r)
}
