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
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// Each line of an episode ends in one of these rewards, as in DBLL's files.
const (
	noReward   = 0.0
	fullReward = 1.0
)

// teacher turns records into episodes, by asking a learner their questions.
type teacher struct {
	feedback   feedback
	learner    world.Agent
	linearizer *linearize.Linearizer
	random     *rand.Rand
	report     *Report

	gold score.Gold // of the current question
}

// newTeacher returns a teacher that has no learner yet.
func newTeacher(feedbackName string, seed uint64, report *Report) (*teacher, error) {
	linearizer, err := linearize.New(linearize.Options{Tasks: dialog.ReplyTasks()})
	if err != nil {
		return nil, err
	}
	return &teacher{
		feedback:   feedbackNamed(feedbackName),
		linearizer: linearizer,
		random:     rand.New(rand.NewPCG(seed, teacherStream)),
		report:     report,
	}, nil
}

// teach plays one record. It returns the episode, and for each question whether the learner was right. It overwrites
// the gold replies in source.
func (t *teacher) teach(source *unified.Record) (episode *unified.Record, outcomes []bool, err error) {
	l := t.newLesson(source)
	for example, err := range t.linearizer.Examples(source) {
		if err != nil {
			return nil, nil, findings.WithRecordID(source, err)
		}
		// A reply may be an example of several task families, and is asked for only once.
		replyIndex := *example.TurnIndex
		if example.Task != dialog.ReplyTask(&source.Dialog[replyIndex]) {
			continue
		}

		if len(outcomes) == 0 {
			l.begin()
		}
		question := l.advanceTo(replyIndex)
		right, reply, err := l.ask(&example, question)
		if err != nil {
			return nil, nil, err
		}
		outcomes = append(outcomes, right)

		// The next prompts are made from source, and must not give this gold answer away.
		source.Dialog[replyIndex].Utterance = reply
	}
	dialog.Finish(l.episode, source.Locale, source.Domain...)
	return l.episode, outcomes, nil
}

// lesson is the teaching of one record.
type lesson struct {
	*teacher
	source         *unified.Record
	sourceIsLesson bool // whether source has a learner's replies and a teacher's feedback itself
	nextTurn       int  // the first turn of source that has not been played

	episode *unified.Record
	lineID  int // of the episode's last line
}

func (t *teacher) newLesson(source *unified.Record) *lesson {
	subset := source.Dataset + "-" + source.Subset
	file := fmt.Sprintf("taught_%s_%s_%s.txt", subset, t.feedback.name, source.Split)
	return &lesson{
		teacher:        t,
		source:         source,
		sourceIsLesson: dialog.Taught(source.Dialog),
		episode: &unified.Record{
			Dataset: datasetName,
			Subset:  subset + "-" + t.feedback.name,
			Split:   source.Split,
			Source:  &unified.Source{File: file, Format: "dbll"},
		},
	}
}

// begin resets the learner, and narrates the record's knowledge.
func (l *lesson) begin() {
	l.learner.Observe(world.Event{Event: world.Reset, ID: l.source.ID})
	for _, text := range dialog.KnowledgeText(l.source) {
		l.narrate(text)
	}
}

// advanceTo narrates the source's turns up to a reply, and returns the question. That is the turn just before the
// reply, unless it is a result from the knowledge base.
func (l *lesson) advanceTo(replyIndex int) string {
	question := ""
	for i := l.nextTurn; i < replyIndex; i++ {
		turn := &l.source.Dialog[i]
		// Another learner's attempts, and the feedback on them, are not part of the story.
		isStory := !l.sourceIsLesson || turn.Has(unified.Narrator)
		if i == replyIndex-1 && !turn.Has(unified.KB) {
			question = turn.Utterance
		} else if isStory {
			l.narrate(turn.Utterance)
		}
	}
	l.nextTurn = replyIndex + 1
	return cmp.Or(question, silence)
}

// narrate says each line of a text that is not blank.
func (l *lesson) narrate(text string) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" {
			l.say(unified.Narrator, line, new(noReward))
		}
	}
}

// say adds a turn to the episode, and tells the learner. In DBLL's format, a reply shares the line of the turn before
// it. That turn then has no reward, since a line has only one.
func (l *lesson) say(role, text string, reward *float64) {
	if role != unified.System {
		l.lineID++
	}
	turn := unified.Turn{Roles: []string{role}, Utterance: text, LineID: l.lineID, Reward: reward}
	if role == unified.Teacher {
		turn.Tasks = []unified.Task{unified.TaskFB}
	}
	l.episode.Dialog = append(l.episode.Dialog, turn)
	world.Tell(role, text, reward, l.learner)
}

// ask plays a question, its reply and the feedback. It returns whether the learner was right, and the reply that the
// episode has, which may be an expert's.
func (l *lesson) ask(e *linearize.Example, question string) (right bool, reply string, err error) {
	l.gold = score.GoldOf(e)
	l.say(unified.User, question, nil)
	request := world.Event{Event: world.Act, ID: e.ID, Text: question, Prompt: e.Prompt, Choices: e.Candidates}
	attempt, err := l.learner.Act(request)
	if err != nil {
		return false, "", err
	}
	right = l.gold.Right(attempt)

	replyIndex := len(l.episode.Dialog)
	if l.feedback.expertAnswers.occurs(l.random) {
		reply = cmp.Or(e.Completion, silence)
		l.say(unified.System, reply, new(fullReward))
	} else {
		reply = cmp.Or(strings.TrimSpace(attempt), silence)
		l.say(unified.System, reply, new(noReward))
		if right {
			l.praise()
		} else {
			l.correct(e)
		}
	}

	// As in DBLL, only a rewarded reply is an example.
	if dialog.IsRewarded(l.episode.Dialog[replyIndex:]) {
		markAsExample(&l.episode.Dialog[replyIndex], e)
	}
	return right, reply, nil
}

// markAsExample gives a reply the task and the answers of the example that it answers.
func markAsExample(reply *unified.Turn, e *linearize.Example) {
	reply.Tasks = []unified.Task{e.Task}
	reply.Answers = e.Answers
	reply.AnswerKind = e.AnswerKind
	reply.Candidates = e.Candidates
	if reply.Answers == nil {
		dialog.Gold(reply, e.Task, reply.Utterance)
	}
}

// praise responds to a right reply.
func (l *lesson) praise() {
	reward := fullReward
	if l.feedback.withholdsReward.occurs(l.random) {
		reward = noReward
	}
	l.say(unified.Teacher, pick(l.random, praises[:]), &reward)
}

// correct responds to a wrong reply.
func (l *lesson) correct(e *linearize.Example) {
	reproof := pick(l.random, reproofs[:])
	switch {
	case l.feedback.help == helpNone:
		l.say(unified.Teacher, reproof, new(noReward))
	case l.feedback.learnerAsks:
		l.say(unified.Teacher, reproof, nil)
		l.say(unified.System, helpRequest, new(noReward))
		l.say(unified.Teacher, l.helpText(e), new(noReward))
	default:
		l.say(unified.Teacher, reproof+" "+l.helpText(e), new(noReward))
	}
}

// helpText returns the help that the feedback calls for. A hint takes the place of a fact that cannot be found.
func (l *lesson) helpText(e *linearize.Example) string {
	if l.feedback.help == helpAnswer {
		return answerPrefix + e.Completion + "."
	}
	if l.feedback.help == helpFact {
		if fact, found := l.supportingFact(e); found {
			return factPrefix + fact
		}
		l.report.Hinted++
	}
	return fmt.Sprintf("It starts with %.1q.", e.Completion)
}

// supportingFact returns the facts that the source lists for a question, or else the last statement that has an answer
// in it.
func (l *lesson) supportingFact(e *linearize.Example) (fact string, found bool) {
	var facts []string
	for _, i := range l.source.Dialog[*e.TurnIndex].SupportingTurns {
		if i < *e.TurnIndex {
			facts = append(facts, l.source.Dialog[i].Utterance)
		}
	}
	if len(facts) > 0 {
		return strings.Join(facts, " "), true
	}

	for _, turn := range slices.Backward(l.episode.Dialog) {
		if turn.Has(unified.Narrator) && mentionsAny(turn.Utterance, e.Answers) {
			return turn.Utterance, true
		}
	}
	return "", false
}

// mentionsAny reports whether a text has one of the phrases as whole words.
func mentionsAny(text string, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return words.Next(text, phrase, 0) >= 0 })
}
