package moviedialog

import (
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/movies"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/unified"
)

func newParser(m adapters.Match, resources adapters.Resources) (adapters.Parser, error) {
	if m.Shape != adapters.Records {
		return movies.ResourceParser(m, resources)
	}
	switch m.Subset { // these need no names
	case taskRecs:
		return recommendations{}, nil
	case taskReddit:
		return adapters.ParserFunc(readThread), nil
	}
	questions, err := movies.NewQuestions(m, resources)
	questions.Piped = m.Format == formatPipe
	switch m.Subset {
	case taskQA:
		return questions, err
	case taskQARecs:
		return recommendations{&questions}, err
	}
	return nil, fault.Usagef("movie_dialog reads each task in its own way, so --subset must be one of %s", adapter{}.Describe().Subsets)
}

// recommendations reads tasks 2 and 3. A recommendation is one title, whatever commas it holds.
type recommendations struct {
	second *movies.Questions // task 3 asks about the first film in its second exchange
}

func (p recommendations) Parse(dialog adapters.Block, sink adapters.Sink) error {
	r := sink.Record()
	defer adapterkit.Finish(r, "en", movies.Domain)
	return adapterkit.EachLine(dialog.Lines, func(line adapters.Line) error {
		if line.ID == 2 && p.second != nil {
			return p.second.Add(r, line, sink)
		}
		if err := adapterkit.RequirePair(line, "request", "recommendation"); err != nil {
			return err
		}
		adapterkit.WarnIfEmpty(line, sink)
		adapterkit.Add(r, unified.User, line, line.Fields[0])
		adapterkit.Gold(adapterkit.Add(r, unified.System, line, line.Fields[1]), unified.TaskREC, line.Fields[1])
		return nil
	})
}

// readThread reads Reddit posts. They are what people typed, so their oddities are warnings.
func readThread(thread adapters.Block, sink adapters.Sink) error {
	r := sink.Record()
	for i, line := range thread.Lines {
		adapterkit.WarnIfEmpty(line, sink)
		adapterkit.Add(r, unified.Role1, line, line.Fields[0])
		if line.Width() <= 1 {
			if thread.Unterminated && i == len(thread.Lines)-1 {
				return unified.Errorf(line.Number, "cut-off", "the file ends before the post's reply: it is cut off")
			}
			sink.Warn(line.Number, "no-reply", "the post has no reply after a tab")
			continue
		}
		if line.Width() > 2 {
			sink.Warn(line.Number, "extra-tab", "the line has more than one tab; all after the first is taken as the reply")
		}
		reply := strings.Trim(strings.Join(line.Fields[1:], "\t"), "\t")
		adapterkit.Add(r, unified.Role2, line, reply).Tasks = adapterkit.Task(unified.TaskCC)
	}
	adapterkit.Finish(r, "en", movies.Domain)
	return nil
}

const pipeWord = " __PIPE__ "

// withPipes undoes the pipeless repack before the parser sees the lines.
func withPipes(parser adapters.Parser) adapters.Parser {
	restore := func(text string) string { // trimming has taken the word's spaces at either end
		return strings.Trim(strings.ReplaceAll(" "+text+" ", pipeWord, "|"), " ")
	}
	return adapters.ParserFunc(func(b adapters.Block, sink adapters.Sink) error {
		b.Lines = slices.Clone(b.Lines)
		for i := range b.Lines {
			line := &b.Lines[i]
			line.Text, line.Fields = restore(line.Text), slices.Clone(line.Fields)
			for j, field := range line.Fields {
				line.Fields[j] = restore(field)
			}
		}
		return parser.Parse(b, sink)
	})
}

func (adapter) WriteSource(out io.Writer, records iter.Seq[*unified.Record]) error {
	return adapterkit.Write(out, records, func(text *adapterkit.Text, r *unified.Record) {
		for turn, reply := range adapterkit.Exchanges(r) {
			fields := []string{turn.Utterance}
			switch {
			case reply == nil:
			case r.Source.Format == formatPipe && reply.Answers != nil:
				fields = append(fields, strings.Join(reply.Answers, "|"))
			default:
				fields = append(fields, reply.Utterance)
			}
			for i := 0; i < len(fields) && r.Source.Format == formatPipeless; i++ {
				fields[i] = strings.ReplaceAll(fields[i], "|", pipeWord)
			}
			text.Line(fields...)
		}
		if r.Subset == taskQARecs || r.Subset == taskReddit {
			text.Bare()
		}
	})
}
