package teach

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/babizoo/babizoo/internal/app/score"
	"github.com/babizoo/babizoo/internal/app/simulate/world"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/words"
	"github.com/babizoo/babizoo/internal/data/fingerprint"
	"github.com/babizoo/babizoo/unified"
)

const noIdea = "I do not know"

func (o *Options) newLearner(ctx context.Context, s *state, t *teacher) (world.Agent, error) {
	rate, isPolicy := strings.CutPrefix(s.Learner, "policy:")
	switch accuracy, err := strconv.ParseFloat(rate, 64); {
	case world.IsProgram(s.Learner):
		return o.Programs.Start(ctx, "learner", s.Learner)
	case s.Learner == "memory":
		if s.Memory = cmp.Or(s.Memory, new(memory)); s.Memory.Prompts == nil || s.Memory.Replies == nil {
			s.Memory.Prompts, s.Memory.Replies = map[string]recollection{}, map[string]record{}
		}
		return s.Memory, nil
	case isPolicy && err == nil && 0 <= accuracy && accuracy <= 1:
		return &policy{accuracy: accuracy, gold: &t.gold, random: rand.New(rand.NewPCG(o.Seed, 2))}, nil
	}
	return nil, fault.Usagef("there is no learner %q; there are policy:P with P from 0 to 1, memory and exec:COMMAND", s.Learner)
}

// recent holds the last few distinct answers.
type recent []string

func (r *recent) add(answer string) {
	const most = 64
	if !slices.Contains(*r, answer) {
		*r = append((*r)[max(len(*r)-most+1, 0):], answer)
	}
}

// policy stands in for a learner of a given accuracy, and so is the only one who looks at the teacher's gold.
// Its wrong replies are other candidates, or the answers to recent questions.
type policy struct {
	accuracy float64
	gold     *score.Gold
	random   *rand.Rand
	answers  recent
}

func (*policy) Observe(world.Event) {}

func (p *policy) Act(e world.Event) (string, error) {
	if p.answers.add(p.gold.Completion); p.random.Float64() < p.accuracy {
		return p.gold.Completion, nil
	}
	for _, options := range [][]string{e.Choices, p.answers, {noIdea}} {
		if wrong := slices.DeleteFunc(slices.Clone(options), p.gold.Right); len(wrong) > 0 {
			return wrong[p.random.IntN(len(wrong))], nil
		}
	}
	return "", nil
}

// memory learns from what it hears. It remembers for each prompt what was right and what was wrong, and
// otherwise tries the candidate, the word of the prompt or the recent answer that has done best so far.
type memory struct {
	Prompts map[string]recollection `json:"prompts"` // by hash
	Replies map[string]record       `json:"replies"`
	Answers recent                  `json:"answers"`

	prompt, reply string // in hand; no reply once it is judged
}

type recollection struct {
	Right string   `json:"right,omitzero"`
	Wrong []string `json:"wrong,omitzero"`
}

type record struct {
	Wins  int `json:"wins"`
	Tries int `json:"tries"`
}

func (m *memory) Act(e world.Event) (string, error) {
	m.prompt = fmt.Sprintf("%016x", fingerprint.Text(e.Prompt, 0).Lo)
	known, options := m.Prompts[m.prompt], e.Choices
	if len(options) == 0 {
		options = slices.Concat([]string{"yes", "no"}, m.Answers, strings.FieldsFunc(e.Prompt, func(r rune) bool { return !words.IsWordRune(r) }))
	}
	best := -1.0
	m.reply = noIdea
	for _, option := range options { // of equals, the one nearest to the question
		r := m.Replies[option]
		if promise := (float64(r.Wins) + 0.25) / float64(r.Tries+1); promise >= best && !slices.Contains(known.Wrong, option) {
			m.reply, best = option, promise
		}
	}
	m.reply = cmp.Or(known.Right, m.reply)
	return m.reply, nil
}

func (m *memory) Observe(e world.Event) {
	rewarded := e.Reward != nil && *e.Reward > 0
	if e.Role == unified.System && rewarded {
		m.learn(e.Text)
	}
	if e.Role != unified.Teacher {
		return
	}
	if m.reply != "" {
		r := m.Replies[m.reply]
		if r.Tries++; rewarded || slices.Contains(praise, e.Text) {
			r.Wins++
			m.learn(m.reply)
		} else {
			m.Prompts[m.prompt] = recollection{Wrong: append(m.Prompts[m.prompt].Wrong, m.reply)}
		}
		m.Replies[m.reply], m.reply = r, ""
	}
	if _, answer, told := strings.Cut(e.Text, answerIs); told && !strings.Contains(e.Text, factIs) {
		m.learn(strings.TrimSuffix(answer, "."))
	}
}

func (m *memory) learn(answer string) {
	m.Prompts[m.prompt] = recollection{Right: answer}
	m.Answers.add(answer)
}
