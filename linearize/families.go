package linearize

import "github.com/babizoo/babizoo/unified"

// family is the wording and the making of one task's examples.
type family struct {
	instruction string
	// compose adds the prompt's lines and the completion to the draft. It leaves the completion empty
	// and names the annotation that is missing, if one is.
	compose func(*draft) (missing string)
}

func families() map[unified.Task]family {
	return map[unified.Task]family{
		unified.TaskMRC:  {"Answer the question from the story.", question},
		unified.TaskMCQA: {"Choose the candidate that answers the question or fills its blank.", multipleChoice},
		unified.TaskQA:   {"Answer the question.", question},
		unified.TaskSP:   {"Resolve the question to what it refers to or asks for.", semanticParse},
		unified.TaskNLI:  {"Say whether the last statement follows from what comes before it.", inference},

		unified.TaskDCRG: {"Write the next reply of the dialog.", nextTurn},
		unified.TaskCC:   {"Continue the conversation.", nextTurn},
		unified.TaskREC:  {"Recommend something that the user would like.", nextTurn},
		unified.TaskDT:   {"Put the data into words.", nextTurn},
		unified.TaskFB:   {"Predict the teacher's feedback on the last answer.", feedback},

		unified.TaskDST:  {"State what the user has asked for so far, as slot=value pairs.", state},
		unified.TaskSF:   {"List the slot values that the last turn names, as slot=value pairs.", slotFilling},
		unified.TaskID:   {"Name the intents of the last turn.", intents},
		unified.TaskER:   {"Name the emotions of the last turn.", emotions},
		unified.TaskQCR:  {"Rewrite the last turn so that it stands alone.", rewriting},
		unified.TaskCI:   {"Say who is meant by each mention in the last turn.", characters},
		unified.TaskABSA: {"List the opinions in the last turn.", aspects},
		unified.TaskT2S:  {"Write the last turn as an SQL query.", sql},

		unified.TaskDS:  {"Summarize the dialog.", summary},
		unified.TaskRRR: {"Say how those in the dialog are related.", relations},
	}
}
