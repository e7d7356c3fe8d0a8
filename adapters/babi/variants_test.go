package babi_test

import (
	"testing"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
)

func TestNumbersAfterAStatementAreNoAnswer(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{
			name: "with supporting facts",
			text: "1 Olga rows.\t1 2\n2 Piet naps.\n3 How many row?\t1\t1\n",
			want: `["NARRATOR: Olga rows.", "NARRATOR: Piet naps.", "USER: How many row?", "*SYSTEM: 1"]`,
		},
		{
			name: "without them",
			text: "1 Olga rows.\t1 2\n2 Who rows now?\tOlga\n",
			want: `["NARRATOR: Olga rows.", "USER: Who rows now?", "*SYSTEM: Olga"]`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			story := ct.Build(t, options(), ct.Files{"x_test.txt": c.text}.Write(t)).Records[0]
			ct.Equal(t, ct.Turns(story), c.want)
			ct.Equal(t, story.Dialog[0].Extra, `{"tags": "1 2"}`)
		})
	}
}

func TestANumberCanBeAnAnswer(t *testing.T) {
	files := ct.Files{"x_test.txt": "1 Olga has two oars.\n2 How many oars?\t2\n3 Who has them?\tOlga\n"}
	story := ct.Build(t, options(), files.Write(t)).Records[0]
	ct.Equal(t, story.Dialog[2].Answers, `["2"]`)
}

func TestOtherPeoplesStories(t *testing.T) {
	const text = "1 Olga asks: who rows? Nobody knows.\n2 Piet rows\n3 Where is Piet?\tleft\t1, 2\n"
	story := ct.Build(t, options(), ct.Files{"qa8_test.txt": text}.Write(t)).Records[0]
	ct.Equal(t, lastReply(story),
		`{"Subset": "qa8", "Locale": "und", "Answers": ["left"], "Kind": "one", "Facts": [0, 1], "Span": null}`)
}

func TestAQuestionWithinOtherPeoplesStoryIsAStatement(t *testing.T) {
	built := ct.Build(t, options(), ct.Files{"x_test.txt": "1 Will it rain?\n2 Piet rows\n3 Who?\tPiet\t2\n"}.Write(t))
	ct.Equal(t, ct.Turns(built.Records[0])[0], `"NARRATOR: Will it rain?"`)
	ct.Equal(t, built.Rules(), `"missing-tab"`)
}

func TestHuggingFacesRowsGiveTheSameTurnsAsText(t *testing.T) {
	for _, c := range []struct{ name, folder, text, file, row string }{
		{
			name:   "a list for each field",
			folder: "en-qa8",
			text:   "1 Olga has an oar.\n2 What is Olga carrying?\toar,net\t1\n",
			file:   "train-00000-of-00001.jsonl",
			row: `{"story": {"id": ["1", "2"], "type": [0, 1],` +
				`"text": ["Olga has an oar.", "What is Olga carrying?"],` +
				`"supporting_ids": [[], ["1"]], "answer": ["", "oar,net"]}}`,
		},
		{
			name:   "an object for each line, with the answer in the place of the facts",
			folder: "en-valid-nosf-qa8",
			text:   "1 Olga has an oar.\n2 What is Olga carrying?\toar\n",
			file:   "train/0000.jsonl",
			row: `{"story": [{"id": 1, "type": "context", "text": "Olga has an oar.", "supporting_ids": []},` +
				`{"id": 2, "type": "question", "text": "What is Olga carrying?",` +
				`"supporting_ids": ["oar"], "answer": "oar"}]}`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			want := ct.Build(t, options(), ct.Files{c.folder + "/qa8_train.txt": c.text}.Write(t)).Records[0]
			got := ct.Build(t, options(), ct.Files{c.folder + "/" + c.file: c.row}.Write(t)).Records[0]
			got.Source = want.Source
			ct.Same(t, got, want)
		})
	}
}

func TestFaultyRows(t *testing.T) {
	row := func(ids, answers string) string {
		return `{"story": {"id": ` + ids + `, "type": [0, 1], "text": ["A.", "Who?"], "supporting_ids": [[], ["1"]], ` +
			`"answer": ` + answers + "}}\n"
	}
	for _, c := range []struct{ name, row, want string }{
		{"a missing line", row(`["1", "3"]`, `["", "A"]`), `story.id[1]: is "3", but 2 is due`},
		{"a short list", row(`["1"]`, `["", "A"]`), "story.id[1]: is missing"},
		{"no answer", row(`["1", "2"]`, `["", ""]`), "error[empty-answer]"},
		{"a statement with an answer", row(`["1", "2"]`, `["B", "A"]`), "as only a question may"},
	} {
		t.Run(c.name, func(t *testing.T) {
			files := ct.Files{"x_train.jsonl": row(`["1", "2"]`, `["", "A"]`) + c.row}
			_ = ct.Fails(t, options(), files.Write(t), ":2: ", c.want)
		})
	}
}
