package zoo

import (
	"regexp"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/unified"
)

// canard reads a list of questions. A history starts with the titles of an article and of its section, and goes on
// with questions and answers in turn:
//
//	{"History": ["Mira Halden", "Films", "What did she make?", "Night Orchard."],
//	 "Question": "When?", "Rewrite": "When did Mira Halden make Night Orchard?", "Question_no": 2}
type canard struct{}

func (canard) describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "canard",
		Description: "CANARD: questions from dialogs about Wikipedia, each rewritten so that it stands alone",
		License:     "CC BY-SA 4.0",
		Citation: "Elgohary, Peskov and Boyd-Graber. " +
			"Can You Unpack That? Learning to Rewrite Questions-in-Context. 2019",
		Counts: counts(defaultSubset, 31_526, 3_430, 5_571),
	}
}

var canardMarks = regexp.MustCompile(`"QuAC_dialog_id"\s*:\s*"C_[0-9a-f]{32}`)

func (canard) recognize(name string, head []byte) (adapters.Match, bool) {
	if baseName(name) == "multiple_refs.json" {
		return sideFile(), true
	}
	return claimObjects(head, canardMarks, "History", "Question", "Rewrite")
}

func (canard) read(f *file) error {
	const titles = 2

	return f.readEach(f.items(), func(d *draft, item *value) {
		history := item.Get("History")
		topic := adapterkit.Object{
			textMember("article title", history.At(0).Text()),
			textMember("section title", history.At(1).Text()),
		}
		d.Knowledge = &unified.Knowledge{Type: "wiki", JSON: topic.JSON()}

		for i, utterance := range history.Texts() {
			switch {
			case i < titles:
			case i%2 == 0:
				d.say(unified.User, utterance)
			default:
				d.say(unified.System, utterance)
			}
		}
		turn := d.say(unified.User, filled(item.Get("Question")), unified.TaskQCR)
		turn.Rewritten = new(filled(item.Get("Rewrite")))
	})
}
