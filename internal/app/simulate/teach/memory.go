package teach

import (
	"fmt"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/internal/app/simulate/world"
	"github.com/babizoo/babizoo/internal/base/words"
	"github.com/babizoo/babizoo/internal/data/fingerprint"
	"github.com/babizoo/babizoo/unified"
)

// memoryLearner learns from rewards and feedback which replies were right and wrong for each prompt. Where it does not
// know the right one, it tries the reply that has done best on other prompts. Its exported fields are saved.
type memoryLearner struct {
	Prompts map[string]promptHistory `json:"prompts"` // by the prompt's hash
	Replies map[string]replyCounts   `json:"replies"`
	Answers recentAnswers            `json:"answers"`

	prompt       string // the hash of the current prompt
	pendingReply string // the reply to it, until the teacher has responded
}

// promptHistory is the right reply to a prompt, or the wrong ones that were tried so far.
type promptHistory struct {
	Right string   `json:"right,omitzero"`
	Wrong []string `json:"wrong,omitzero"`
}

// replyCounts says how often a reply was right, over all prompts.
type replyCounts struct {
	Wins  int `json:"wins"`
	Tries int `json:"tries"`
}

// winRate estimates the chance that the reply is right. A reply that was never tried gets the prior.
func (c replyCounts) winRate() float64 {
	const prior = 0.25
	return (float64(c.Wins) + prior) / float64(c.Tries+1)
}

// initMaps prepares a learner that is new, or was loaded from a file that lacks a map.
func (m *memoryLearner) initMaps() {
	if m.Prompts == nil || m.Replies == nil {
		m.Prompts = map[string]promptHistory{}
		m.Replies = map[string]replyCounts{}
	}
}

// Act implements world.Agent.
func (m *memoryLearner) Act(e world.Event) (string, error) {
	m.prompt = fmt.Sprintf("%016x", fingerprint.Text(e.Prompt, 0).Lo)
	history := m.Prompts[m.prompt]
	reply := history.Right
	if reply == "" {
		// A guess may be a word of the prompt. Without a copy, remembering it would keep the whole prompt in memory.
		reply = strings.Clone(m.bestGuess(m.candidates(e), history.Wrong))
	}
	m.pendingReply = reply
	return reply, nil
}

// candidates returns the event's choices. If it has none, they are yes, no, the recent answers and the prompt's words.
func (m *memoryLearner) candidates(e world.Event) []string {
	if len(e.Choices) > 0 {
		return e.Choices
	}
	promptWords := strings.FieldsFunc(e.Prompt, func(r rune) bool { return !words.IsWordRune(r) })
	return slices.Concat([]string{"yes", "no"}, m.Answers, promptWords)
}

// bestGuess returns the candidate with the best win rate that is not known to be wrong. Of several, it returns the
// last, which among a prompt's words is the nearest to the question.
func (m *memoryLearner) bestGuess(candidates, wrong []string) string {
	best := noIdea
	bestRate := -1.0
	for _, candidate := range candidates {
		rate := m.Replies[candidate].winRate()
		if rate >= bestRate && !slices.Contains(wrong, candidate) {
			best = candidate
			bestRate = rate
		}
	}
	return best
}

// Observe implements world.Agent.
func (m *memoryLearner) Observe(e world.Event) {
	rewarded := e.Reward != nil && *e.Reward > 0
	switch e.Role {
	case unified.System:
		if rewarded { // an expert's answer
			m.learnAnswer(e.Text)
		}
	case unified.Teacher:
		if m.pendingReply != "" {
			m.learnOutcome(rewarded || slices.Contains(praises[:], e.Text))
		}
		if answer, found := answerIn(e.Text); found {
			m.learnAnswer(answer)
		}
	}
}

// answerIn returns the answer that the teacher's feedback gives.
func answerIn(text string) (answer string, found bool) {
	if strings.Contains(text, factPrefix) { // a quoted fact may have the same words by chance
		return "", false
	}
	_, answer, found = strings.Cut(text, answerPrefix)
	return strings.TrimSuffix(answer, "."), found
}

// learnOutcome notes whether the pending reply was right.
func (m *memoryLearner) learnOutcome(right bool) {
	reply := m.pendingReply
	m.pendingReply = ""

	counts := m.Replies[reply]
	counts.Tries++
	if right {
		counts.Wins++
		m.learnAnswer(reply)
	} else {
		m.Prompts[m.prompt] = promptHistory{Wrong: append(m.Prompts[m.prompt].Wrong, reply)}
	}
	m.Replies[reply] = counts
}

// learnAnswer notes the right reply to the current prompt.
func (m *memoryLearner) learnAnswer(answer string) {
	m.Prompts[m.prompt] = promptHistory{Right: answer}
	m.Answers.add(answer)
}
