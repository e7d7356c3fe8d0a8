package linearize

import "github.com/babizoo/babizoo/unified"

// annotationFamilies returns the families whose completion is an annotation of a turn.
func annotationFamilies() map[unified.Task]family {
	return map[unified.Task]family{
		unified.TaskDST: {
			instruction: "State what the user has asked for so far, as slot=value pairs.",
			compose:     composeState,
		},
		unified.TaskSF: {
			instruction: "List the slot values that the last turn names, as slot=value pairs.",
			compose:     composeSlots,
		},
		unified.TaskID: {
			instruction: "Name the intents of the last turn.",
			compose:     composeIntents,
		},
		unified.TaskER: {
			instruction: "Name the emotions of the last turn.",
			compose:     composeEmotions,
		},
		unified.TaskQCR: {
			instruction: "Rewrite the last turn so that it stands alone.",
			compose:     composeRewriting,
		},
		unified.TaskCI: {
			instruction: "Say who is meant by each mention in the last turn.",
			compose:     composeCharacters,
		},
		unified.TaskABSA: {
			instruction: "List the opinions in the last turn.",
			compose:     composeAspects,
		},
		unified.TaskT2S: {
			instruction: "Write the last turn as an SQL query.",
			compose:     composeSQL,
		},
	}
}

// askAboutTurn shows the dialog up to and including the example's turn, and makes the values the completion.
func (d *draft) askAboutTurn(cue string, values ...string) {
	d.addTurns(0, d.index+1)
	d.endWithValues(cue, values...)
}

// composeState does not show the turn itself if that is a reply, because an API call spells out its own state.
func composeState(d *draft) error {
	turn := d.turn()
	if turn.BeliefState == nil {
		return d.needs("belief_state")
	}
	d.addTurns(0, d.index)
	if !turn.IsReply() {
		d.addTurn(speaker(turn), d.index)
	}
	d.endWithValues("State", formatStates(turn.BeliefState)...)
	return nil
}

func composeSlots(d *draft) error {
	slots := d.turn().SlotsToFill
	if slots == nil {
		return d.needs("slots_to_fill")
	}
	d.askAboutTurn("Slots", formatSlots("", slots.SlotValueTable)...)
	return nil
}

func composeIntents(d *draft) error {
	intents := d.turn().ActiveIntents
	if intents == nil {
		return d.needs("active_intents")
	}
	d.askAboutTurn("Intents", intents...)
	return nil
}

func composeEmotions(d *draft) error {
	emotions := d.turn().Emotions
	if emotions == nil {
		return d.needs("emotions")
	}
	d.askAboutTurn("Emotions", formatEach(emotions, formatEmotion)...)
	return nil
}

func composeRewriting(d *draft) error {
	rewritten := d.turn().Rewritten
	if rewritten == nil {
		return d.needs("rewritten")
	}
	d.askAboutTurn("Rewritten", *rewritten)
	return nil
}

func composeSQL(d *draft) error {
	query := d.turn().SQL
	if query == nil {
		return d.needs("sql")
	}
	d.addKnowledge()
	d.askAboutTurn("SQL", *query)
	return nil
}

func composeCharacters(d *draft) error {
	turn := d.turn()
	if turn.Characters == nil {
		return d.needs("characters")
	}
	d.askAboutTurn("Characters", formatMentions(turn.Utterance, turn.Characters)...)
	return nil
}

func composeAspects(d *draft) error {
	aspects := d.turn().Aspects
	if aspects == nil {
		return d.needs("aspects")
	}
	d.askAboutTurn("Opinions", formatEach(aspects, formatAspect)...)
	return nil
}
