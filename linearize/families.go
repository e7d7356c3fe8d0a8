package linearize

import (
	"text/template"

	"github.com/babizoo/babizoo/unified"
)

// family is the wording and the making of one task's examples.
type family struct {
	instruction string
	// compose adds the prompt's lines and the completion to the draft. It names the annotation that is
	// missing, if one is.
	compose  func(*draft) (missing string)
	template *template.Template // the user's wording, if there is one
}

func families() map[unified.Task]family {
	return map[unified.Task]family{
		unified.TaskMRC:  {instruction: "Answer the question from the story.", compose: question},
		unified.TaskMCQA: {instruction: "Choose the candidate that answers the question or fills its blank.", compose: multipleChoice},
		unified.TaskQA:   {instruction: "Answer the question.", compose: question},
		unified.TaskSP:   {instruction: "Resolve the question to what it refers to or asks for.", compose: semanticParse},
		unified.TaskNLI:  {instruction: "Say whether the last statement follows from what comes before it.", compose: inference},

		unified.TaskDCRG: {instruction: "Write the next reply of the dialog.", compose: nextTurn},
		unified.TaskCC:   {instruction: "Continue the conversation.", compose: nextTurn},
		unified.TaskREC:  {instruction: "Recommend something that the user would like.", compose: nextTurn},
		unified.TaskDT:   {instruction: "Put the data into words.", compose: nextTurn},
		unified.TaskFB:   {instruction: "Predict the teacher's feedback on the last answer.", compose: feedback},

		unified.TaskDST:  {instruction: "State what the user has asked for so far, as slot=value pairs.", compose: state},
		unified.TaskSF:   {instruction: "List the slot values that the last turn names, as slot=value pairs.", compose: slotFilling},
		unified.TaskID:   {instruction: "Name the intents of the last turn.", compose: intents},
		unified.TaskER:   {instruction: "Name the emotions of the last turn.", compose: emotions},
		unified.TaskQCR:  {instruction: "Rewrite the last turn so that it stands alone.", compose: rewriting},
		unified.TaskCI:   {instruction: "Say who is meant by each mention in the last turn.", compose: characters},
		unified.TaskABSA: {instruction: "List the opinions in the last turn.", compose: aspects},
		unified.TaskT2S:  {instruction: "Write the last turn as an SQL query.", compose: sql},

		unified.TaskDS:  {instruction: "Summarize the dialog.", compose: summary},
		unified.TaskRRR: {instruction: "Say how those in the dialog are related.", compose: relations},
	}
}
