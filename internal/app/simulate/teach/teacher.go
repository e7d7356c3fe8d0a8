package teach

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/internal/app/score"
	"github.com/babizoo/babizoo/internal/app/simulate/world"
	"github.com/babizoo/babizoo/internal/base/words"
	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

const (
	dataset = "hitl"
	silence = "<SILENCE>"

	answerIs  = "The answer is "
	factIs    = "Remember: "
	askedHelp = "Could you help me?"
)

var (
	praise = []string{"Well done.", "That is it.", "Exactly so.", "You have it."}
	blame  = []string{"Not so.", "That is not it.", "You missed."}
)

// Feedbacks lists the ten ways to teach.
func Feedbacks() []string { return strings.Fields("rl1 rl2 rl3 rl4 rl5 rl6 rl7 rl8 rl9 rl10") }

type teacher struct {
	feedback   string
	learner    world.Agent
	linearizer *linearize.Linearizer
	random     *rand.Rand
	report     *Report

	gold    score.Gold      // of the question in hand
	episode *unified.Record // in hand
	line    int             // the ID of its last line
}

// teach plays one record, and returns the episode with a verdict for each question. Each line of an episode
// has a reward, as in DBLL's files.
func (t *teacher) teach(source *unified.Record) (_ *unified.Record, verdicts []bool, _ error) {
	subset := source.Dataset + "-" + source.Subset
	t.line, t.episode = 0, &unified.Record{
		Dataset: dataset, Subset: subset + "-" + t.feedback, Split: source.Split,
		Source: &unified.Source{File: fmt.Sprintf("taught_%s_%s_%s.txt", subset, t.feedback, source.Split), Format: "dbll"},
	}
	wasLesson, told := dialog.Taught(source.Dialog), 0
	for e, err := range t.linearizer.Examples(source) {
		if err != nil {
			return nil, nil, err
		}
		at := *e.TurnIndex
		if dialog.ReplyTask(&source.Dialog[at]) != e.Task {
			continue
		}
		if verdicts == nil {
			t.learner.Observe(world.Event{Event: world.Reset, ID: source.ID})
			t.narrate(dialog.KnowledgeText(source)...)
		}
		question := ""
		for ; told < at; told++ {
			if turn := &source.Dialog[told]; told == at-1 && !turn.Has(unified.KB) {
				question = turn.Utterance
			} else if !wasLesson || turn.Has(unified.Narrator) { // another learner's tries are no part of the story
				t.narrate(turn.Utterance)
			}
		}
		right, said, err := t.ask(source, &e, cmp.Or(question, silence))
		if err != nil {
			return nil, nil, err
		}
		// Later prompts are made of the record as it then stands, and must not show this gold answer.
		source.Dialog[at].Utterance, verdicts, told = said, append(verdicts, right), at+1
	}
	dialog.Finish(t.episode, source.Locale, source.Domain...)
	return t.episode, verdicts, nil
}

// say adds a turn, on a new line unless it is a reply. The learner hears it.
func (t *teacher) say(role, text string, reward *float64) {
	if role != unified.System {
		t.line++
	}
	turn := unified.Turn{Roles: []string{role}, Utterance: text, LineID: t.line, Reward: reward}
	if role == unified.Teacher {
		turn.Tasks = []unified.Task{unified.TaskFB}
	}
	t.episode.Dialog = append(t.episode.Dialog, turn)
	world.Tell(role, text, reward, t.learner)
}

func (t *teacher) narrate(texts ...string) {
	for _, text := range texts {
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); line != "" {
				t.say(unified.Narrator, line, new(0.0))
			}
		}
	}
}

// ask returns whether the learner was right, and what stands as the reply in the episode.
func (t *teacher) ask(source *unified.Record, e *linearize.Example, question string) (right bool, said string, _ error) {
	t.gold = score.GoldOf(e)
	t.say(unified.User, question, nil)
	reply, err := t.learner.Act(world.Event{Event: world.Act, ID: e.ID, Text: question, Prompt: e.Prompt, Choices: e.Candidates})
	if err != nil {
		return false, "", err
	}
	right, said = t.gold.Right(reply), cmp.Or(strings.TrimSpace(reply), silence)
	at := len(t.episode.Dialog)
	if t.feedback == "rl1" || t.feedback == "rl8" && t.random.IntN(2) == 0 { // an expert answers, to be imitated
		said = cmp.Or(e.Completion, silence)
		t.say(unified.System, said, new(1.0))
	} else {
		t.say(unified.System, said, new(0.0))
		t.respond(right, func() string { return t.fact(source, e) })
	}
	// As in DBLL, only a rewarded reply is an example.
	if turn := &t.episode.Dialog[at]; dialog.IsRewarded(t.episode.Dialog[at:]) {
		turn.Tasks, turn.Answers, turn.AnswerKind, turn.Candidates = []unified.Task{e.Task}, e.Answers, e.AnswerKind, e.Candidates
		if turn.Answers == nil {
			dialog.Gold(turn, e.Task, said)
		}
	}
	return right, said, nil
}

func (t *teacher) respond(right bool, fact func() string) {
	if right {
		reward := 1.0
		if t.feedback == "rl7" || t.feedback == "rl6" && t.random.IntN(2) == 0 {
			reward = 0
		}
		t.say(unified.Teacher, praise[t.random.IntN(len(praise))], &reward)
		return
	}
	text, answer := blame[t.random.IntN(len(blame))], answerIs+t.gold.Completion+"."
	switch t.feedback {
	case "rl3", "rl6", "rl7":
		text += " " + answer
	case "rl4":
		text += " " + t.hint()
	case "rl5":
		text += " " + fact()
	case "rl9", "rl10":
		t.say(unified.Teacher, text, nil)
		t.say(unified.System, askedHelp, new(0.0))
		if text = answer; t.feedback == "rl10" {
			text = fact()
		}
	}
	t.say(unified.Teacher, text, new(0.0))
}

func (t *teacher) hint() string { return fmt.Sprintf("It starts with %.1q.", t.gold.Completion) }

// fact returns the question's supporting facts, or else the last statement that names the answer, or else a hint.
func (t *teacher) fact(source *unified.Record, e *linearize.Example) string {
	var facts []string
	for _, i := range source.Dialog[*e.TurnIndex].SupportingTurns {
		if i < *e.TurnIndex {
			facts = append(facts, source.Dialog[i].Utterance)
		}
	}
	if facts != nil {
		return factIs + strings.Join(facts, " ")
	}
	for _, turn := range slices.Backward(t.episode.Dialog) {
		if turn.Has(unified.Narrator) && slices.ContainsFunc(e.Answers, func(answer string) bool { return words.Next(turn.Utterance, answer, 0) >= 0 }) {
			return factIs + turn.Utterance
		}
	}
	t.report.Hinted++
	return t.hint()
}
