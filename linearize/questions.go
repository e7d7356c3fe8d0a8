package linearize

import (
	"strings"

	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/unified"
)

const (
	questionLabel = "Question"
	answerCue     = "Answer"

	inferenceInstruction = "Say whether the last statement follows from what comes before it."
	// choiceInstruction suits labels such as "entailment", and also guesses at what happened between two events.
	choiceInstruction = "Choose the candidate that best says how the statements are linked."
)

// questionFamilies returns the families in which a turn answers the one before it.
func questionFamilies() map[unified.Task]family {
	return map[unified.Task]family{
		unified.TaskMRC: {
			instruction: "Answer the question from the story.",
			compose:     composeQuestion,
		},
		unified.TaskMCQA: {
			instruction: "Choose the candidate that answers the question or fills its blank.",
			compose:     composeMultipleChoice,
		},
		unified.TaskQA: {
			instruction: "Answer the question.",
			compose:     composeQuestion,
		},
		unified.TaskSP: {
			instruction: "Resolve the question to what it refers to or asks for.",
			compose:     composeSemanticParse,
		},
		unified.TaskNLI: {
			instruction: inferenceInstruction,
			compose:     composeInference,
		},
		unified.TaskFB: {
			instruction: "Predict the teacher's feedback on the last answer.",
			compose:     composeFeedback,
		},
	}
}

// addQuestion adds the knowledge, the context and the question. In a story the context is the statements so far.
// Elsewhere it is the dialog so far, unless the answers in that are a learner's, which may be wrong.
func (d *draft) addQuestion() {
	d.addKnowledge()
	if d.index == d.firstTurn {
		return
	}
	question := d.index - 1
	isStory := d.addStatements(question)
	isLesson := d.outline().lessonStart < question
	if !isStory && !isLesson {
		d.addHistory(question)
	}
	d.addTurn(questionLabel, question)
}

func composeQuestion(d *draft) {
	d.addQuestion()
	d.endWithReply(answerCue)
}

func composeMultipleChoice(d *draft) {
	d.addQuestion()
	d.addCandidates()
	d.endWithReply(answerCue)
}

func (d *draft) addCandidates() {
	if candidates := d.turn().Candidates; len(candidates) > 0 {
		text := strings.Join(candidates, " | ")
		d.lines = append(d.lines, line{label: "Candidates", text: text, turn: candidatesLine})
		d.focusLines++
	}
}

func composeInference(d *draft) {
	d.addKnowledge()
	d.addHistory(d.index)
	d.addInferenceCandidates()
	d.endWithReply(answerCue)
}

// addInferenceCandidates adds the candidates, and if there are any, asks for a choice among them.
func (d *draft) addInferenceCandidates() {
	d.addCandidates()
	isReworded := d.family.instruction != inferenceInstruction
	if len(d.turn().Candidates) > 0 && !isReworded {
		d.family.instruction = choiceInstruction
	}
}

// composeSemanticParse asks for the turn's own parse if it has one, as a query or as dialog acts. Otherwise the turn
// answers a question. The knowledge is then left out, because it is the very fact that the question resolves to.
func composeSemanticParse(d *draft) {
	const parseCue = "Parse"
	turn := d.turn()
	switch {
	case !dialog.HasParse(turn):
		if d.index > d.firstTurn {
			d.addHistory(d.index - 1)
			d.addTurn(questionLabel, d.index-1)
		}
		d.endWithReply(answerCue)
	case len(turn.Query) > len("{}"):
		d.askAboutTurn(parseCue, string(turn.Query))
	default:
		d.askAboutTurn(parseCue, formatEach(turn.DialogActs, formatDialogAct)...)
	}
}

// composeFeedback shows the story, and the one exchange that the teacher responds to. All of that exchange is the
// focus.
func composeFeedback(d *draft) {
	question := d.index
	for question > d.firstTurn && !d.record.Dialog[question].Has(unified.User) {
		question--
	}
	d.addKnowledge()
	d.addStatements(question)
	d.addTurns(question, d.index)
	d.focusLines = d.index - question
	d.endWithReply(speaker(d.turn()))
}
