package zoo

import (
	"regexp"
	"slices"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/unified"
)

// dream reads a list of dialogs, each with its questions and its id:
//
//	[["W: Is the mill open?", "M: Not before noon."],
//	 [{"question": "When does it open?", "choice": ["At noon.", "At six."], "answer": "At noon."}], "1-1"]
type dream struct{}

func (dream) describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "dream",
		Description: "DREAM: questions with three choices about dialogs from English exams",
		License:     "for non-commercial research only",
		Citation: "Sun, Yu, Chen, Yu, Choi and Cardie. " +
			"DREAM: A Challenge Dataset and Models for Dialogue-Based Reading Comprehension. 2019",
		Counts: counts(defaultSubset, 6_116, 2_040, 2_041),
	}
}

var (
	// turnsStart matches a list whose first item starts with a list of strings.
	turnsStart = regexp.MustCompile(`^\s*\[\s*\[\s*\[\s*"`)
	dreamMarks = regexp.MustCompile(`\],\s*"\d+-\d+"\s*\]`)
)

func (dream) recognize(_ string, head []byte) (adapters.Match, bool) {
	if !turnsStart.Match(head) || !hasKeys(head, "question", "choice") {
		return adapters.Match{}, false
	}
	return claim(head, dreamMarks), true
}

func (dream) read(f *file) error {
	return forEach(f, f.items(), func(dialog *value) {
		lines := dialog.At(0).Texts()
		questions := dialog.At(1).Detach()
		var id adapterkit.Object
		if dialog.At(2).Exists() {
			id.Add("id", dialog.At(2).JSON())
		}
		if f.rejects(dialog) {
			return
		}

		around := slices.Concat(id, dialog.Rest())
		for _, question := range questions {
			d := f.newDraft()
			for _, line := range lines {
				d.sayLine(line)
			}
			d.say(unified.User, filled(question.Get("question")))
			turn := d.answer(unified.TaskMCQA, filled(question.Get("answer")))
			turn.Candidates = question.Get("choice").Texts()
			f.add(d, question, around)
		}
	})
}
