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
	d.addHistory(d.index + 1)
	d.endWithValues(cue, values...)
}

// composeState names each slot's domain, and its prompt lists the domains that the turn has a state of. Their names
// could not be guessed, and in SGD they are only those that the turn is about.
//
// A state on a reply is that of an API call. The call spells it out, and so is not shown. It is to one service, whose
// domain goes without saying.
func composeState(d *draft) {
	const cue = "State"
	turn := d.turn()
	if turn.IsReply() {
		d.addHistory(d.index)
		d.endWithValues(cue, formatStates(turn.BeliefState, hasSeveralDomains(turn.BeliefState))...)
		return
	}

	d.askAboutTurn(cue, formatStates(turn.BeliefState, true)...)
	d.askAbout("Domains", domainsOf(turn.BeliefState))
}

func composeSlots(d *draft) {
	d.askAboutTurn("Slots", formatSlots("", d.turn().SlotsToFill.SlotValueTable)...)
}

func composeIntents(d *draft) {
	d.askAboutTurn("Intents", d.turn().ActiveIntents...)
}

func composeEmotions(d *draft) {
	d.askAboutTurn("Emotions", formatEach(d.turn().Emotions, formatEmotion)...)
}

func composeRewriting(d *draft) {
	d.addKnowledge()
	d.askAboutTurn("Rewritten", *d.turn().Rewritten)
}

func composeSQL(d *draft) {
	d.addKnowledge()
	d.askAboutTurn("SQL", *d.turn().SQL)
}

func composeCharacters(d *draft) {
	turn := d.turn()
	mentions := groupMentions(turn.Utterance, turn.Characters)
	var words []string
	for _, m := range mentions {
		if m.words != "" {
			words = append(words, m.words)
		}
	}
	d.askAboutTurn("Characters", formatEach(mentions, formatMention)...)
	d.askAbout("Mentions", words)
}

func composeAspects(d *draft) {
	d.askAboutTurn("Opinions", distinct(formatEach(d.turn().Aspects, formatAspect))...)
}
