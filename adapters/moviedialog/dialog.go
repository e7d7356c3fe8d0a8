package moviedialog

import (
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/movies"
	"github.com/babizoo/babizoo/adapters/internal/tsv"
	"github.com/babizoo/babizoo/unified"
)

// newParser returns the parser of a task or a resource. Only tasks 1 and 3 need the entity list.
func newParser(m adapters.Match, resources adapters.Resources) (adapters.Parser, error) {
	if m.Shape != adapters.Records {
		return movies.ResourceParser(m, resources)
	}

	switch m.Subset {
	case taskRecs:
		return recommendationParser{}, nil
	case taskReddit:
		return adapters.ParserFunc(parseThread), nil
	case taskQA, taskQARecs:
		questions, err := movies.NewQuestionParser(m.Settings, resources)
		if err != nil {
			return nil, err
		}
		questions.Piped = m.Format == formatPipe
		if m.Subset == taskQA {
			return questions, nil
		}
		return recommendationParser{questions: questions}, nil
	}
	return nil, adapterkit.Usagef(
		"movie_dialog reads each task in its own way, so --subset must be one of %s", allTasks)
}

// questionID is the ID of the line in which a dialog of task 3 asks about the film that was just recommended.
const questionID = 2

// recommendationParser reads tasks 2 and 3.
type recommendationParser struct {
	questions *movies.QuestionParser // nil in task 2
}

func (p recommendationParser) Parse(block adapters.Block, sink adapters.Sink) error {
	dialog := adapterkit.NewBuilder(sink.Record())
	err := adapterkit.EachLine(block.Lines, func(line adapters.Line) error {
		if p.questions != nil && line.ID == questionID {
			return p.questions.AddQuestion(dialog, line, sink)
		}
		return addRecommendation(dialog, line, sink)
	})
	if err != nil {
		return err
	}
	dialog.Finish("en", movies.Domain)
	return nil
}

// addRecommendation adds a request and its reply. That is one title, whatever commas it holds.
func addRecommendation(dialog *adapterkit.Builder, line adapters.Line, sink adapters.Sink) error {
	if err := tsv.RequirePair(line, "request", "recommendation"); err != nil {
		return err
	}
	tsv.WarnIfEmpty(line, sink)

	title := line.Fields[1]
	dialog.Add(unified.User, line.Fields[0], line.ID)
	reply := dialog.Add(unified.System, title, line.ID)
	dialog.SetAnswers(reply, unified.TaskREC, title)
	return nil
}

// parseThread reads posts from Reddit. They are what people typed, so their oddities are warnings and not errors.
func parseThread(thread adapters.Block, sink adapters.Sink) error {
	dialog := adapterkit.NewBuilder(sink.Record())
	for i, line := range thread.Lines {
		tsv.WarnIfEmpty(line, sink)
		dialog.Add(unified.Role1, line.Fields[0], line.ID)

		if line.Width() <= 1 {
			if thread.Unterminated && i == len(thread.Lines)-1 {
				return unified.Errorf(line.Number, "cut-off", "the file ends before the post's reply: it is cut off")
			}
			sink.Warn(line.Number, "no-reply", "the post has no reply after a tab")
			continue
		}
		if line.Width() > 2 {
			sink.Warn(line.Number, "extra-tab",
				"the line has more than one tab; all after the first is taken as the reply")
		}

		text := strings.Trim(strings.Join(line.Fields[1:], "\t"), "\t")
		reply := dialog.Add(unified.Role2, text, line.ID)
		dialog.SetTasks(reply, unified.TaskCC)
	}
	dialog.Finish("en", movies.Domain)
	return nil
}

func writeDialog(w *tsv.Writer, record *unified.Record) {
	format := record.Source.Format
	for turn, reply := range tsv.Exchanges(record) {
		var fields []string
		switch {
		case reply == nil:
			fields = []string{turn.Utterance}
		case format == formatPipe && reply.Answers != nil:
			fields = []string{turn.Utterance, strings.Join(reply.Answers, "|")}
		default:
			fields = []string{turn.Utterance, reply.Utterance}
		}

		if format == formatPipeless {
			for i, field := range fields {
				fields[i] = escapePipes(field)
			}
		}
		w.NumberedLine(fields...)
	}

	if record.Subset == taskQARecs || record.Subset == taskReddit {
		w.BlankLine()
	}
}
