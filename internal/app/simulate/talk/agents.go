package talk

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/babizoo/babizoo/internal/app/simulate/world"
	"github.com/babizoo/babizoo/unified"
)

// view is what an agent knows of the episode in hand.
type view struct {
	start world.Event
	heard []string // questions and answers by turns
}

func (v *view) Observe(e world.Event) {
	if e.Event == world.Reset {
		v.start, v.heard = e, v.heard[:0]
	} else if e.Role != unified.Teacher {
		v.heard = append(v.heard, e.Text)
	}
}

// scripted has a language already: a question names an attribute, and an answer its value.
type scripted struct {
	view
	game *game
}

func (s *scripted) Act(e world.Event) (string, error) {
	switch task := s.start.Task; {
	case s.start.Role == answerer:
		attribute := slices.Index(s.game.questions, s.heard[len(s.heard)-1]) % len(attributes)
		return e.Choices[slices.Index(values[attribute], s.start.Object[attribute])], nil
	case e.Text == "":
		return e.Choices[slices.Index(attributes, task[len(s.heard)/2%len(task)])], nil
	default:
		answer := s.heard[2*slices.Index(task, e.Text)+1]
		return e.Choices[slices.Index(s.game.answers, answer)%valuesEach], nil
	}
}

// tables has a row of preferences, one for each choice, under each cue.
type tables map[string][]float64

// tabular learns from the reward alone, by REINFORCE. Its preference for a choice is the sum of the rows of
// several cues, each a part of what it knows, which lets it deal with objects that it has not seen.
type tabular struct {
	view
	tables   tables
	random   *rand.Rand
	choices  []choice // since the last reward; a reset of a memoryless answerer keeps them
	expected float64  // the running mean of the reward
}

type choice struct {
	rows    [][]float64
	chances []float64
	taken   int
}

const (
	learningRate = 0.02
	// decay shrinks a row each time that it is used, which frees the agents from a language that is half right.
	decay = 0.0002
)

func (t *tabular) cues(e world.Event) (cues []string) {
	step := strconv.Itoa(len(t.heard)) + e.Text + "|"
	if t.start.Role == answerer {
		for _, value := range t.start.Object {
			cues = append(cues, step+value+"|"+t.heard[len(t.heard)-1])
			if len(t.heard) > 1 {
				cues = append(cues, step+value+"|"+t.heard[0]+" "+t.heard[len(t.heard)-1])
			}
		}
		return cues
	}
	task := strings.Join(t.start.Task, " ") + "|"
	if e.Text == "" {
		return []string{step + task}
	}
	for i := 0; i < len(t.heard); i += 2 {
		cues = append(cues, step+strconv.Itoa(i)+" "+t.heard[i]+" "+t.heard[i+1])
	}
	return append(cues, step+strings.Join(t.heard, " "))
}

func (t *tabular) Act(e world.Event) (string, error) {
	c := choice{chances: make([]float64, len(e.Choices))}
	for _, cue := range t.cues(e) {
		row := t.tables[cue]
		if len(row) != len(e.Choices) {
			if row = make([]float64, len(e.Choices)); !t.start.Exam {
				t.tables[cue] = row
			}
		}
		for i, preference := range row {
			c.chances[i] += preference
		}
		c.rows = append(c.rows, row)
	}
	best := slices.Max(c.chances)
	if t.start.Exam {
		return e.Choices[slices.Index(c.chances, best)], nil
	}
	sum := 0.0
	for i, preference := range c.chances {
		c.chances[i] = exp(preference - best)
		sum += c.chances[i]
	}
	left := t.random.Float64()
	for i := range c.chances {
		if c.chances[i] /= sum; left >= 0 {
			c.taken, left = i, left-c.chances[i]
		}
	}
	t.choices = append(t.choices, c)
	return e.Choices[c.taken], nil
}

// exp is near enough to math.Exp for x up to 0, and has the same digits on every processor.
func exp(x float64) float64 {
	y := max(1+float64(x/1024), 0)
	for range 10 {
		y *= y
	}
	return y
}

// Observe learns. Its conversions keep a processor from fusing a product and a sum, which rounds otherwise.
func (t *tabular) Observe(e world.Event) {
	if t.view.Observe(e); e.Reward == nil || t.start.Exam {
		return
	}
	step := float64(learningRate * (*e.Reward - t.expected))
	t.expected += float64(0.01 * (*e.Reward - t.expected))
	for _, c := range t.choices {
		c.chances[c.taken]--
		for _, row := range c.rows {
			for i, excess := range c.chances {
				row[i] -= float64(step*excess) + float64(decay*row[i])
			}
		}
	}
	t.choices = t.choices[:0]
}
