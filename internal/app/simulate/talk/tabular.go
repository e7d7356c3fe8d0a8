package talk

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/babizoo/babizoo/internal/app/simulate/world"
)

// A seed must give the same bytes on every processor. That is why this file has its own exp, and why it converts
// products to float64, which they are already: a conversion keeps the compiler from fusing a product and a sum into
// one instruction, which rounds differently.

const (
	learningRate = 0.02
	// baselineRate is the weight of the latest reward in the running mean.
	baselineRate = 0.01
	// weightDecay shrinks a row each time that it is used. It lets the agents leave a language that is half right.
	weightDecay = 0.0002
)

// preferences has a row for each feature, with one number for each choice. The features are saved as keys, so their
// spelling must not change.
type preferences map[string][]float64

// tabularAgent learns from the reward alone, by REINFORCE. Its preference for a choice is the sum over the rows of
// several features. Each feature is only a part of what it knows, which lets it deal with objects that it has not seen.
type tabularAgent struct {
	view
	preferences preferences
	random      *rand.Rand
	baseline    float64 // the running mean of the reward

	// decisions are those since the last reward. A reset keeps them, as a memoryless answerer is reset in mid-episode.
	decisions []decision
}

// decision is what learning needs of one choice.
type decision struct {
	rows          [][]float64 // of the features that applied
	probabilities []float64   // of each choice
	taken         int
}

// Act implements world.Agent. It takes its best choice in an exam, and otherwise draws one.
func (t *tabularAgent) Act(e world.Event) (string, error) {
	var rows [][]float64
	sums := make([]float64, len(e.Choices))
	for _, feature := range t.features(e.Text) {
		row := t.row(feature, len(e.Choices))
		rows = append(rows, row)
		for i, preference := range row {
			sums[i] += preference
		}
	}
	if t.reset.Exam {
		return e.Choices[slices.Index(sums, slices.Max(sums))], nil
	}

	probabilities := softmax(sums)
	taken := draw(t.random, probabilities)
	t.decisions = append(t.decisions, decision{rows: rows, probabilities: probabilities, taken: taken})
	return e.Choices[taken], nil
}

// row returns a feature's preferences. A new feature gets zeros, which are stored unless this is an exam.
func (t *tabularAgent) row(feature string, choices int) []float64 {
	row := t.preferences[feature]
	if len(row) == choices {
		return row
	}
	row = make([]float64, choices)
	if !t.reset.Exam {
		t.preferences[feature] = row
	}
	return row
}

// features returns those of the next choice. attribute is what a guess is about, and "" for a symbol.
func (t *tabularAgent) features(attribute string) []string {
	// Every feature starts with the step, so that no two steps of an episode share a row.
	step := strconv.Itoa(len(t.heard)) + attribute + "|"
	switch {
	case t.reset.Role == roleAnswerer:
		return t.answerFeatures(step)
	case attribute == "": // a question depends only on the task
		return []string{step + strings.Join(t.reset.Task, " ") + "|"}
	default:
		return t.guessFeatures(step)
	}
}

// answerFeatures pairs each of the object's values with the last question, and with the first and the last together.
func (t *tabularAgent) answerFeatures(step string) []string {
	var features []string
	for _, value := range t.reset.Object {
		features = append(features, step+value+"|"+t.lastHeard())
		if len(t.heard) > 1 {
			features = append(features, step+value+"|"+t.heard[0]+" "+t.lastHeard())
		}
	}
	return features
}

// guessFeatures returns a feature for each round's question and answer, and one for the whole chat.
func (t *tabularAgent) guessFeatures(step string) []string {
	var features []string
	for i := 0; i < len(t.heard); i += 2 {
		features = append(features, step+strconv.Itoa(i)+" "+t.heard[i]+" "+t.heard[i+1])
	}
	return append(features, step+strings.Join(t.heard, " "))
}

// Observe implements world.Agent.
func (t *tabularAgent) Observe(e world.Event) {
	t.view.Observe(e)
	if e.Reward != nil && !t.reset.Exam {
		t.learn(*e.Reward)
	}
}

// learn makes the episode's decisions more likely if the reward is above the baseline, and less likely if it is below.
func (t *tabularAgent) learn(reward float64) {
	advantage := reward - t.baseline
	t.baseline += float64(baselineRate * advantage)
	stepSize := float64(learningRate * advantage)

	for _, d := range t.decisions {
		// The gradient of -log(probability of the choice taken) is the probabilities, less 1 for that choice.
		gradient := d.probabilities
		gradient[d.taken]--
		for _, row := range d.rows {
			for i, slope := range gradient {
				row[i] -= float64(stepSize*slope) + float64(weightDecay*row[i])
			}
		}
	}
	t.decisions = t.decisions[:0]
}

// softmax turns preferences into probabilities in place, and returns them.
func softmax(values []float64) []float64 {
	largest := slices.Max(values)
	sum := 0.0
	for i, value := range values {
		values[i] = exp(value - largest)
		sum += values[i]
	}
	for i := range values {
		values[i] /= sum
	}
	return values
}

// exp approximates math.Exp for x <= 0, as (1 + x/1024) to the power of 1024.
func exp(x float64) float64 {
	const squarings = 10
	y := max(1+float64(x/(1<<squarings)), 0)
	for range squarings {
		y *= y
	}
	return y
}

// draw returns a random index, with the given probability for each.
func draw(random *rand.Rand, probabilities []float64) int {
	remaining := random.Float64()
	for i, probability := range probabilities {
		remaining -= probability
		if remaining < 0 {
			return i
		}
	}
	return len(probabilities) - 1 // rounding left the sum a little below 1
}
