package babi

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/origin"
)

// Hugging Face's babi_qa has a row for each story, as JSON or Parquet. The story has a list for each field of its
// lines:
//
//	{"story": {"id": ["1", "2"], "type": [0, 1], "text": ["Ilse went to the mill.", "Where is Ilse?"],
//	           "supporting_ids": [[], ["1"]], "answer": ["", "mill"]}}
//
// Saved by another route, the story is a list with an object for each line.

const factsKey = "supporting_ids"

func recognizeRows(path string, head []byte) (adapters.Match, bool) {
	if !bytes.Contains(head, []byte(factsKey)) {
		return adapters.Match{}, false
	}
	sample, _ := adapterkit.SampleJSON(head)
	if len(sample.Objects) == 0 || !bytes.Contains(sample.Objects[0].Get("story"), []byte(factsKey)) {
		return adapters.Match{}, false
	}

	var questions []string
	first := adapterkit.ParseValue(adapterkit.Chunk{Text: string(sample.Objects[0].JSON())})
	for _, line := range readStory(first.Get("story")) {
		if line.Width() > 1 {
			questions = append(questions, line.Fields[0])
		}
	}
	n := nameOfRows(path)
	return adapters.Match{
		Subset:    n.subset(),
		Format:    formatRows,
		Layout:    sample.Layout,
		Certainty: adapters.ByContent,
		Repack:    true,
		SiblingOf: origin.SiblingIf(!n.isOfRelease(questions), dataset),
	}, true
}

// parseRow reads a row as the lines that it was made from.
func (p *parser) parseRow(block adapters.Block, sink adapters.Sink) error {
	row := adapterkit.ParseValue(adapterkit.Chunk{Line: block.Lines[0].Number, Text: block.Lines[0].Text})
	story := row.Get("story")
	lines := readStory(story)
	if len(lines) == 0 {
		story.Failf("fields", "has no lines")
	}
	sink.Record().Extra = row.Extra()
	if err := row.Err(); err != nil {
		return err
	}
	return p.Parse(adapters.Block{Lines: lines}, sink)
}

func readStory(story *adapterkit.Value) []adapters.Line {
	var lines []adapters.Line
	if strings.HasPrefix(string(story.Raw()), "[") {
		for i, item := range story.Items() {
			lines = append(lines, readLine(i+1, item.Get))
		}
		return lines
	}

	for i := range story.Get("text").Items() {
		lines = append(lines, readLine(i+1, func(key string) *adapterkit.Value { return story.Get(key).At(i) }))
	}
	return lines
}

// readLine reads the line that should have the given ID. The argument field returns its value for a key.
func readLine(id int, field func(key string) *adapterkit.Value) adapters.Line {
	text := field("text")
	line := adapters.Line{Number: text.Line(), ID: id, Text: strings.TrimSpace(text.Text())}
	if stated := field("id"); plainText(stated) != strconv.Itoa(id) {
		stated.Failf("line-id", "is %s, but %d is due: a line is missing, repeated or out of order", stated.Raw(), id)
	}

	answer := ""
	if field("answer").Exists() {
		answer = strings.TrimSpace(field("answer").Text())
	}
	var facts []string
	for _, fact := range field(factsKey).Items() {
		facts = append(facts, plainText(fact))
	}
	cited := strings.Join(facts, " ")
	// The loader takes a line's last field for its facts, and in the -nosf folders that is the answer.
	if cited == answer && !isIDList(cited) {
		cited = ""
	}

	kind := field("type")
	isQuestion := slices.Contains([]string{"1", "question"}, plainText(kind))
	line.Fields = []string{line.Text}
	switch {
	case isQuestion && answer == "":
		field("answer").Failf("empty-answer", "is empty, though the line is a question")
	case isQuestion:
		line.Fields = []string{line.Text, answer, cited}
	case answer != "" || cited != "":
		kind.Failf("fields", "is %s, but the line has an answer or facts, as only a question may", kind.Raw())
	}
	return line
}

// plainText reads a value that may be a number or a string.
func plainText(value *adapterkit.Value) string {
	return strings.Trim(string(value.JSON()), `"`)
}
