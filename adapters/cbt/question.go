package cbt

import (
	"errors"
	"fmt"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/internal/base/words"
	"github.com/babizoo/babizoo/unified"
)

const (
	queryID    = 21 // twenty sentences come before the query
	blank      = "XXXXX"
	candidates = 10
	noBlank    = "the query has no " + blank + " for the missing word"
)

func readQuestion(b adapters.Block, sink adapters.Sink) error {
	sentences, query := b.Lines[:len(b.Lines)-1], b.Lines[len(b.Lines)-1]
	return errors.Join(adapterkit.EachLine(sentences, func(line adapters.Line) error {
		if line.Width() > 1 {
			return unified.Errorf(line.Number, "fields", "only a question's last line, its query, may hold tabs")
		}
		return nil
	}), readQuery(sentences, query, b.Unterminated, sink))
}

func readQuery(sentences []adapters.Line, query adapters.Line, unterminated bool, sink adapters.Sink) error {
	if err := checkFields(query); err != nil {
		return err
	}
	answer, choices := query.Fields[1], strings.Split(query.Fields[3], "|")
	for i, choice := range choices {
		choices[i] = strings.Trim(choice, " ")
	}
	switch {
	case unterminated && len(choices) < candidates:
		return unified.Errorf(query.Number, "cut-off", "the file ends after %d of the %d candidates: it is cut off", len(choices), candidates)
	case !strings.Contains(query.Fields[0], blank):
		return unified.Errorf(query.Number, "blank", noBlank)
	// Not a search of the choices: the books hold a literal |, which an answer may hold too.
	case !strings.Contains("|"+strings.Join(choices, "|")+"|", "|"+answer+"|"):
		return unified.Errorf(query.Number, "answer-not-candidate", "the answer %.40q is not among the candidates", answer)
	case len(choices) != candidates:
		sink.Warn(query.Number, "candidate-count", fmt.Sprintf("there are %d candidates, not %d; a word may hold a |", len(choices), candidates))
	}
	text := join(sentences)
	for _, choice := range choices {
		if choice != "" && choice != answer && words.Next(text, choice, 0) < 0 && words.Next(query.Fields[0], choice, 0) < 0 {
			sink.Warn(query.Number, "candidate-not-in-text", fmt.Sprintf("the candidate %.40q is not in the text", choice))
		}
	}

	r := sink.Record()
	r.Knowledge = &unified.Knowledge{Type: "text", Text: &text}
	adapterkit.Add(r, unified.User, query, query.Fields[0])
	reply := adapterkit.Add(r, unified.System, query, answer)
	adapterkit.Gold(reply, unified.TaskMCQA, answer)
	reply.Candidates = choices
	adapterkit.Finish(r, "en", "book")
	return nil
}

func checkFields(query adapters.Line) error {
	switch {
	case query.ID < queryID && query.Width() <= 1:
		return unified.Errorf(query.Number, "cut-off", "the question stops after %d of its %d lines: it is cut off", query.ID, queryID)
	case query.ID != queryID:
		return unified.Errorf(query.Number, "line-id", "the query is line %d of its question, but must be line %d", query.ID, queryID)
	case query.Width() < 4:
		return adapterkit.MissingTab(query, "the query, a tab, the answer, two tabs and the candidates")
	case query.Width() > 4 || query.Fields[2] != "":
		return unified.Errorf(query.Number, "fields", "the line must hold the query, a tab, the answer, two tabs, the candidates, and no more")
	case query.Fields[1] == "":
		return unified.Errorf(query.Number, "empty-answer", "the answer is empty")
	}
	return nil
}

func join(sentences []adapters.Line) string {
	texts := make([]string, 0, queryID)
	for _, line := range sentences {
		texts = append(texts, line.Text)
	}
	return strings.Join(texts, "\n")
}

// Audit finds a query without its blank in records that were converted before.
func (adapter) Audit(r *unified.Record) []unified.Finding {
	if strings.Contains(r.Dialog[0].Utterance, blank) {
		return nil
	}
	return []unified.Finding{{Path: "dialog[0].utterance", Severity: unified.Error, Rule: "blank", Message: noBlank}}
}
