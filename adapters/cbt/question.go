package cbt

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/tsv"
	"github.com/babizoo/babizoo/unified"
)

const (
	queryID        = 21 // twenty sentences come before the query
	queryFields    = 4  // the text, the answer, an empty field and the candidates
	candidateCount = 10
	blank          = "XXXXX"
	noBlankMessage = "the query has no " + blank + " for the missing word"
)

// query is the last line of a question.
type query struct {
	text       string
	answer     string
	candidates []string
}

func looksLikeQuery(line adapters.Line) bool {
	return line.ID == queryID && line.Width() == queryFields && strings.Contains(line.Fields[0], blank)
}

// unanswered is the Note of a file none of whose first answers is among its candidates. A test file whose answers are
// withheld has nothing in their place, or a word such as UNKNOWN.
const unanswered = "unanswered"

func lacksAnswers(lines []adapters.Line) bool {
	hasAnswer := func(line adapters.Line) bool { return looksLikeQuery(line) && newQuery(line).answerIsCandidate() }
	return slices.ContainsFunc(lines, looksLikeQuery) && !slices.ContainsFunc(lines, hasAnswer)
}

// parser reads the questions of one file.
type parser struct {
	locale       string
	isUnanswered bool
}

// Parse reads one question.
func (p parser) Parse(question adapters.Block, sink adapters.Sink) error {
	sentences := question.Lines[:len(question.Lines)-1]
	last := question.Lines[len(question.Lines)-1]

	sentencesErr := adapterkit.EachLine(sentences, checkSentence)
	q, err := p.parseQuery(last, question.Unterminated)
	if err != nil {
		return errors.Join(sentencesErr, err)
	}
	passage := strings.Join(tsv.Texts(sentences), "\n")
	q.warnOfCandidates(passage, last.Number, sink)
	if sentencesErr != nil {
		return sentencesErr
	}
	p.fill(sink.Record(), passage, q)
	return nil
}

func (p parser) fill(record *unified.Record, passage string, q query) {
	record.Knowledge = &unified.Knowledge{Type: "text", Text: &passage}
	dialog := adapterkit.NewBuilder(record)
	dialog.Add(unified.User, q.text, queryID)
	reply := dialog.Add(unified.System, q.answer, queryID)
	dialog.SetAnswers(reply, unified.TaskMCQA, q.answer)
	reply.Candidates = q.candidates
	dialog.Finish(p.locale, "book")
}

func checkSentence(line adapters.Line) error {
	if line.Width() > 1 {
		return unified.Errorf(line.Number, "fields", "only a question's last line, its query, may hold tabs")
	}
	return nil
}

func newQuery(line adapters.Line) query {
	return query{text: line.Fields[0], answer: line.Fields[1], candidates: tsv.SplitList(line.Fields[3])}
}

// parseQuery reads a question's last line. The argument unterminated says that the file ends within that line.
func (p parser) parseQuery(line adapters.Line, unterminated bool) (query, error) {
	if err := checkQueryFields(line); err != nil {
		return query{}, err
	}
	q := newQuery(line)
	if unterminated && len(q.candidates) < candidateCount {
		return query{}, unified.Errorf(line.Number, "cut-off",
			"the file ends after %d of the %d candidates: it is cut off", len(q.candidates), candidateCount)
	}
	return q, p.check(q, line.Number)
}

func (p parser) check(q query, lineNumber int) error {
	cause := ""
	if p.isUnanswered {
		cause = "; the file seems to have no gold answers, since none of its first questions has one"
	}

	switch {
	case q.answer == "":
		return unified.Errorf(lineNumber, "empty-answer", "the answer is empty%s", cause)
	case !strings.Contains(q.text, blank):
		return unified.Errorf(lineNumber, "blank", noBlankMessage)
	case !q.answerIsCandidate():
		return unified.Errorf(lineNumber, "answer-not-candidate",
			"the answer %.40q is not among the candidates%s", q.answer, cause)
	}
	return nil
}

func checkQueryFields(line adapters.Line) error {
	switch {
	case line.ID < queryID && line.Width() <= 1:
		return unified.Errorf(line.Number, "cut-off",
			"the question stops after %d of its %d lines: it is cut off", line.ID, queryID)
	case line.ID != queryID:
		return unified.Errorf(line.Number, "line-id",
			"the query is line %d of its question, but must be line %d", line.ID, queryID)
	case line.Width() < queryFields:
		return tsv.MissingTab(line, "the query, a tab, the answer, two tabs and the candidates")
	case line.Width() > queryFields || line.Fields[2] != "":
		return unified.Errorf(line.Number, "fields",
			"the line must hold the query, a tab, the answer, two tabs, the candidates, and no more")
	}
	return nil
}

func (q query) answerIsCandidate() bool {
	if slices.Contains(q.candidates, q.answer) {
		return true
	}
	// Some words of the books hold a literal |. Such an answer has been split into several candidates.
	joined := "|" + strings.Join(q.candidates, "|") + "|"
	return strings.Contains(joined, "|"+q.answer+"|")
}

// warnOfCandidates reports the flaws that the candidates have in the release itself, and that so cannot be errors.
func (q query) warnOfCandidates(passage string, lineNumber int, sink adapters.Sink) {
	if len(q.candidates) != candidateCount {
		sink.Warn(lineNumber, "candidate-count",
			fmt.Sprintf("there are %d candidates, not %d; a word may hold a |", len(q.candidates), candidateCount))
	}

	for _, candidate := range q.candidates {
		if candidate == "" || candidate == q.answer {
			continue
		}
		if adapterkit.IndexWord(passage, candidate, 0) < 0 && adapterkit.IndexWord(q.text, candidate, 0) < 0 {
			sink.Warn(lineNumber, "candidate-not-in-text",
				fmt.Sprintf("the candidate %.40q is not in the text", candidate))
		}
	}
}

func writeQuestion(w *tsv.Writer, record *unified.Record) {
	if record.Knowledge != nil && record.Knowledge.Text != nil {
		for sentence := range strings.SplitSeq(*record.Knowledge.Text, "\n") {
			w.NumberedLine(sentence)
		}
	}
	for turn, reply := range tsv.Exchanges(record) {
		if reply != nil {
			w.NumberedLine(turn.Utterance, reply.Utterance, "", strings.Join(reply.Candidates, "|"))
		}
	}
	w.BlankLine()
}
