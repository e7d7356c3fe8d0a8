package movies

import (
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/tsv"
	"github.com/babizoo/babizoo/unified"
)

// LooksLikeQuestions reports whether each line is a record of a question and an answer. Several datasets have such
// files, and nothing in a file tells whose it is.
func LooksLikeQuestions(lines []adapters.Line) bool {
	isPair := func(line adapters.Line) bool { return line.ID == 1 && line.Width() == 2 }
	return adapterkit.Mostly(lines, isPair) && strings.HasSuffix(lines[0].Fields[0], "?")
}

// QuestionParser reads lines of a question and the names that answer it:
//
//	1 who acted in Night Orchard?<tab>Tomas Reyk, Mira Halden
type QuestionParser struct {
	// Piped is for ParlAI's repack, which has | between the names in place of ", ".
	Piped bool

	names     *Names
	knowledge *knowledgeIndex // nil if none is to be attached
}

// NewQuestionParser loads the resources that NeedEntities and NeedKnowledge asked for.
func NewQuestionParser(settings adapters.Settings, resources adapters.Resources) (*QuestionParser, error) {
	names, err := LoadNames(resources)
	if err != nil {
		return nil, err
	}

	source := resources[roleKnowledge]
	if source == nil {
		return &QuestionParser{names: names}, nil
	}
	knowledge, err := loadKnowledge(settings, source, names)
	if err != nil {
		return nil, err
	}
	return &QuestionParser{names: names, knowledge: knowledge}, nil
}

// Parse reads a record of one question.
func (p *QuestionParser) Parse(block adapters.Block, sink adapters.Sink) error {
	if len(block.Lines) > 1 {
		return unified.Errorf(block.Lines[1].Number, "line-id",
			"the line ID is 2, but each question is a record of its own, with ID 1")
	}
	line := block.Lines[0]

	record := sink.Record()
	dialog := adapterkit.NewBuilder(record)
	if err := p.AddQuestion(dialog, line, sink); err != nil {
		return err
	}
	if p.knowledge != nil {
		record.Knowledge = p.knowledge.lookUp(line.Fields[0])
	}
	dialog.Finish("en", Domain)
	return nil
}

// AddQuestion adds the line's question and its gold answer to a dialog.
func (p *QuestionParser) AddQuestion(dialog *adapterkit.Builder, line adapters.Line, sink adapters.Sink) error {
	if err := tsv.RequirePair(line, "question", "answer"); err != nil {
		return err
	}
	question := line.Fields[0]
	answer := line.Fields[1]

	var names []string
	if p.Piped {
		names = dropEmpty(strings.Split(answer, "|"))
		answer = strings.Join(names, separator)
	} else {
		names = p.names.Split(answer, line.Number, sink)
	}
	if len(names) == 0 {
		return unified.Errorf(line.Number, "empty-answer", "the answer holds separators and no names")
	}
	tsv.WarnIfEmpty(line, sink)

	dialog.Add(unified.User, question, line.ID)
	reply := dialog.Add(unified.System, answer, line.ID)
	dialog.SetAnswers(reply, unified.TaskQA, names...)
	return nil
}
