package talk

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"

	"github.com/babizoo/babizoo/internal/app/simulate/world"
	"github.com/babizoo/babizoo/internal/data/episode"
	"github.com/babizoo/babizoo/unified"
)

// The splits of the episodes. The last two are the exam.
const (
	splitPractice = "practice"
	splitTrain    = "train"
	splitHeldOut  = "validation"
)

// recorder takes finished episodes. *world.Journal is one.
type recorder interface {
	Add(episode *unified.Record) error
}

// game is two agents, and the rules that they play by.
type game struct {
	options Options
	state   *state

	questionSymbols []string
	answerSymbols   []string
	questioner      world.Agent
	answerer        world.Agent

	played int // the number of finished episodes
}

// newGame loads the state and starts the agents.
func newGame(ctx context.Context, o Options) (*game, error) {
	s, err := loadState(ctx, o)
	if err != nil {
		return nil, err
	}
	o = s.complete(o)
	g := &game{
		options:         o,
		state:           s,
		questionSymbols: symbols("q", s.QVocab),
		answerSymbols:   symbols("a", s.AVocab),
	}

	g.questioner, err = g.newAgent(ctx, roleQuestioner, o.Questioner, &s.Questioner)
	if err != nil {
		return nil, err
	}
	g.answerer, err = g.newAgent(ctx, roleAnswerer, o.Answerer, &s.Answerer)
	if err != nil {
		return nil, errors.Join(err, world.Dismiss(g.questioner))
	}
	return g, nil
}

// symbols returns a vocabulary such as q0, q1, q2.
func symbols(prefix string, count int) []string {
	all := make([]string, count)
	for i := range all {
		all[i] = prefix + strconv.Itoa(i)
	}
	return all
}

func (g *game) dismissAgents() error {
	return world.Dismiss(g.questioner, g.answerer)
}

// play runs the practice and the exam, and dismisses the agents. The report is nil unless the exam was finished.
func (g *game) play(ctx context.Context, episodes recorder) (*Report, error) {
	report, err := g.practiseAndExamine(ctx, episodes)
	if err != nil {
		_ = g.dismissAgents() // an error here would only follow from the first
		return nil, err
	}
	return report, g.dismissAgents()
}

func (g *game) practiseAndExamine(ctx context.Context, episodes recorder) (*Report, error) {
	if err := g.practise(ctx, episodes); err != nil {
		return nil, err
	}
	train, err := g.examine(ctx, episodes, splitTrain)
	if err != nil {
		return nil, err
	}
	heldOut, err := g.examine(ctx, episodes, splitHeldOut)
	if err != nil {
		return nil, err
	}
	return &Report{Practice: g.options.Episodes, Train: train, HeldOut: heldOut}, nil
}

// practise plays random tasks on random train objects.
func (g *game) practise(ctx context.Context, episodes recorder) error {
	random := rand.New(rand.NewPCG(g.options.Seed, practiceStream))
	for g.played < g.options.Episodes {
		object := random.IntN(objectCount)
		if g.state.isHeldOut(object) {
			continue
		}
		t := allTasks[random.IntN(len(allTasks))]
		if _, err := g.playEpisode(ctx, episodes, splitPractice, object, t); err != nil {
			return err
		}
		if g.options.Progress != nil {
			g.options.Progress(int64(g.played), int64(g.options.Episodes))
		}
	}
	return nil
}

// examine plays every task on every object of a split.
func (g *game) examine(ctx context.Context, episodes recorder, split string) (Result, error) {
	var result Result
	wantHeldOut := split == splitHeldOut
	for object := range objectCount {
		if g.state.isHeldOut(object) != wantHeldOut {
			continue
		}
		for _, t := range allTasks {
			talk, err := g.playEpisode(ctx, episodes, split, object, t)
			if err != nil {
				return Result{}, err
			}
			result.add(talk)
		}
	}
	return result, nil
}

// playEpisode plays one task on one object, and records it.
func (g *game) playEpisode(
	ctx context.Context, episodes recorder, split string, object int, t task,
) (*episode.Talk, error) {
	talk := &episode.Talk{Image: valuesOf(object)}
	for _, attribute := range t {
		talk.Task = append(talk.Task, attributeNames[attribute])
		talk.Truth = append(talk.Truth, talk.Image[attribute])
	}

	c := conversation{game: g, id: strconv.Itoa(g.played), exam: split != splitPractice, talk: talk}
	if err := c.chat(); err != nil {
		return nil, err
	}
	if err := c.guess(t); err != nil {
		return nil, err
	}
	world.Tell(unified.Teacher, "", new(talk.Reward()), g.questioner, g.answerer)
	g.played++

	record := g.newRecord(split)
	if err := talk.Fill(record); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return talk, episodes.Add(record)
}

// newRecord returns a record that has only its names.
func (g *game) newRecord(split string) *unified.Record {
	subset := g.state.Questioner.Kind + "-" + g.state.Answerer.Kind
	return &unified.Record{
		Dataset: episode.Dataset,
		Subset:  subset,
		Split:   split,
		Source:  &unified.Source{File: fmt.Sprintf("%s_%s.json", subset, split), Format: episode.Dataset},
	}
}

// conversation is an episode in progress.
type conversation struct {
	*game
	id   string
	exam bool
	talk *episode.Talk
}

// chat resets the agents, and plays the rounds.
func (c *conversation) chat() error {
	questionerReset := world.Event{Event: world.Reset, ID: c.id, Role: roleQuestioner, Task: c.talk.Task, Exam: c.exam}
	answererReset := world.Event{Event: world.Reset, ID: c.id, Role: roleAnswerer, Object: c.talk.Image, Exam: c.exam}

	c.questioner.Observe(questionerReset)
	for round := range c.state.Rounds {
		if round == 0 || c.state.Memoryless {
			c.answerer.Observe(answererReset)
		}
		if err := c.speak(c.questioner, unified.User, c.questionSymbols); err != nil {
			return err
		}
		if err := c.speak(c.answerer, unified.System, c.answerSymbols); err != nil {
			return err
		}
	}
	return nil
}

// speak has an agent choose a symbol, which both agents then hear under the given role.
func (c *conversation) speak(agent world.Agent, role string, symbols []string) error {
	symbol, err := c.choose(agent, "", symbols)
	if err != nil {
		return err
	}
	c.talk.Chat = append(c.talk.Chat, symbol)
	world.Tell(role, symbol, nil, c.questioner, c.answerer)
	return nil
}

// guess has the questioner name a value for each attribute of the task.
func (c *conversation) guess(t task) error {
	for _, attribute := range t {
		value, err := c.choose(c.questioner, attributeNames[attribute], attributeValues[attribute][:])
		if err != nil {
			return err
		}
		c.talk.Guess = append(c.talk.Guess, value)
	}
	return nil
}

// choose asks an agent for one of the choices. attribute is what a guess is about, and "" for a symbol.
func (c *conversation) choose(agent world.Agent, attribute string, choices []string) (string, error) {
	step := len(c.talk.Chat) + len(c.talk.Guess)
	id := c.id + "/" + strconv.Itoa(step)
	return world.Choose(agent, world.Event{Event: world.Act, ID: id, Text: attribute, Choices: choices})
}
