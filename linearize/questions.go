package linearize

import (
	"slices"
	"strings"

	"github.com/babizoo/babizoo/unified"
)

// The families in which a turn answers the one before it.

// addContext adds what a question rests on. In a story that is the statements so far. Elsewhere it
// is the dialog so far, unless the answers in it are a learner's, which may be wrong.
func (d *draft) addContext(question int) {
	d.addKnowledge()
	earlier, story := d.record.Dialog[:max(question, 0)], false
	for i := range earlier {
		if earlier[i].Has(unified.Narrator) {
			d.add("", earlier[i].Utterance)
			story = true
		}
	}
	taught := func(turn unified.Turn) bool { return turn.Reward != nil || turn.Has(unified.Teacher) }
	if !story && !slices.ContainsFunc(earlier, taught) {
		d.addTurns(0, question)
	}
}

func (d *draft) addQuestion() {
	if d.index > 0 {
		d.add("Question", d.record.Dialog[d.index-1].Utterance)
	}
}

func question(d *draft) string {
	d.addContext(d.index - 1)
	d.addQuestion()
	return d.reply("Answer")
}

func multipleChoice(d *draft) string {
	d.addContext(d.index - 1)
	d.addQuestion()
	if choices := d.turn().Candidates; len(choices) > 0 {
		d.add("Candidates", strings.Join(choices, " | "))
	}
	return d.reply("Answer")
}

func inference(d *draft) string {
	d.addKnowledge()
	d.addTurns(0, d.index)
	return d.reply("Answer")
}

// semanticParse leaves the knowledge out, since that is the parse and holds the answer.
func semanticParse(d *draft) string {
	turn := d.turn()
	switch {
	case !turn.IsReply() && len(turn.Query) > len("{}"):
		d.addTurns(0, d.index+1)
		return d.label("Parse", string(turn.Query))
	case !turn.IsReply() && len(turn.DialogActs) > 0:
		var acts []string
		for _, act := range turn.DialogActs {
			acts = append(acts, text(act.Act)+"("+strings.Join(pairs("", act.SlotValueTable), ", ")+")")
		}
		d.addTurns(0, d.index+1)
		return d.label("Parse", acts...)
	}
	d.addTurns(0, d.index-1)
	d.addQuestion()
	return d.reply("Answer")
}

// feedback shows the story and the one exchange that the teacher responds to.
func feedback(d *draft) string {
	asked := d.index
	for asked > 0 && !d.record.Dialog[asked].Has(unified.User) {
		asked--
	}
	d.addKnowledge()
	for i := range asked {
		if turn := &d.record.Dialog[i]; turn.Has(unified.Narrator) {
			d.add("", turn.Utterance)
		}
	}
	d.addTurns(asked, d.index)
	return d.reply(speaker(d.turn()))
}
