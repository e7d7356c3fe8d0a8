package movies

import (
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/unified"
)

// Domain is the domain of every movie record.
const Domain = "movie"

// Questions reads lines of a question and the names that answer it.
type Questions struct {
	Names     *Names
	Knowledge *Knowledge // nil if none is to be attached
	// Piped is for ParlAI's repack, which has | between the names in place of ", ".
	Piped bool
}

// NewQuestions loads what NeedEntities and NeedKnowledge asked for.
func NewQuestions(m adapters.Match, resources adapters.Resources) (q Questions, err error) {
	if q.Names, err = LoadNames(resources); err == nil {
		q.Knowledge, err = LoadKnowledge(m.Settings, resources, q.Names)
	}
	return q, err
}

// LooksLikeQuestions reports whether each line is a record of a question and an answer. Several
// datasets have such files, and nothing in them tells which.
func LooksLikeQuestions(lines []adapters.Line) bool {
	return scan.Mostly(lines, func(line adapters.Line) bool { return line.ID == 1 && line.Width() == 2 }) &&
		strings.HasSuffix(lines[0].Fields[0], "?")
}

// Parse reads a record of one question.
func (q Questions) Parse(b adapters.Block, sink adapters.Sink) error {
	if len(b.Lines) > 1 {
		return unified.Errorf(b.Lines[1].Number, "line-id", "the line ID is 2, but each question is a record of its own, with ID 1")
	}
	r := sink.Record()
	if err := q.Add(r, b.Lines[0], sink); err != nil {
		return err
	}
	if q.Knowledge != nil {
		r.Knowledge = q.Knowledge.For(b.Lines[0].Fields[0])
	}
	adapterkit.Finish(r, "en", Domain)
	return nil
}

// Add adds the line's question and its gold answer to r.
func (q Questions) Add(r *unified.Record, line adapters.Line, sink adapters.Sink) error {
	if err := adapterkit.RequirePair(line, "question", "answer"); err != nil {
		return err
	}
	text := line.Fields[1]
	var answers []string
	if q.Piped {
		answers = nonEmpty(strings.Split(text, "|"))
		text = strings.Join(answers, separator)
	} else {
		answers = q.Names.Split(text, line.Number, sink)
	}
	if len(answers) == 0 {
		return unified.Errorf(line.Number, "empty-answer", "the answer holds separators and no names")
	}
	adapterkit.WarnIfEmpty(line, sink)
	adapterkit.Add(r, unified.User, line, line.Fields[0])
	adapterkit.Gold(adapterkit.Add(r, unified.System, line, text), unified.TaskQA, answers...)
	return nil
}
