package linearize

import (
	"strings"

	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/unified"
)

// The families in which a turn answers the one before it.

const questionLabel = "Question"

// addStatements adds the narration before a turn, and reports whether there is any.
func (d *draft) addStatements(before int) (story bool) {
	for i := range before {
		if d.record.Dialog[i].Has(unified.Narrator) {
			d.addTurn("", i)
			story = true
		}
	}
	return story
}

// addQuestion adds the question after what it rests on. In a story that is the statements so far.
// Elsewhere it is the dialog so far, unless the answers in it are a learner's, which may be wrong.
func (d *draft) addQuestion() {
	d.addKnowledge()
	if asked := d.index - 1; asked >= 0 {
		if !d.addStatements(asked) && !dialog.Taught(d.record.Dialog[:asked]) {
			d.addTurns(0, asked)
		}
		d.addTurn(questionLabel, asked)
	}
}

func question(d *draft) string {
	d.addQuestion()
	return d.reply("Answer")
}

func multipleChoice(d *draft) string {
	d.addQuestion()
	if choices := d.turn().Candidates; len(choices) > 0 {
		d.lines = append(d.lines, line{"Candidates", strings.Join(choices, " | "), noTurn})
		d.focus++
	}
	return d.reply("Answer")
}

func inference(d *draft) string {
	d.addKnowledge()
	d.addTurns(0, d.index)
	return d.reply("Answer")
}

func semanticParse(d *draft) string {
	turn := d.turn()
	if !dialog.HasParse(turn) {
		d.addTurns(0, d.index-1) // and no knowledge, which is the parse
		if d.index > 0 {
			d.addTurn(questionLabel, d.index-1)
		}
		return d.reply("Answer")
	}
	if len(turn.Query) > len("{}") {
		return d.annotate("query", true, "Parse", string(turn.Query))
	}
	return d.annotate("dialog_acts", true, "Parse", collect(turn.DialogActs, func(act unified.DialogAct) string {
		return text(act.Act) + "(" + strings.Join(pairs("", act.SlotValueTable), ", ") + ")"
	})...)
}

// feedback shows the story and the one exchange that the teacher responds to.
func feedback(d *draft) string {
	asked := d.index
	for asked > 0 && !d.record.Dialog[asked].Has(unified.User) {
		asked--
	}
	d.addKnowledge()
	d.addStatements(asked)
	d.addTurns(asked, d.index)
	d.focus = d.index - asked
	return d.reply(speaker(d.turn()))
}
