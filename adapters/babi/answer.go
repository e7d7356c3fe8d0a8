package babi

import (
	"strings"

	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/unified"
)

// The two tasks whose answers are lists with commas.
const (
	taskSets  = "8"  // What is Ilse carrying?<tab>oar,lamp
	taskPaths = "19" // How do you go from the mill to the ferry?<tab>n,e
)

// answerKind says whether the answer to a question is a list, and of which kind.
func (p *parser) answerKind(question, answer string) unified.AnswerKind {
	task := p.task
	// Another dataset's task 8 need not be about sets.
	if task == "" || (p.isSibling && !strings.Contains(answer, ",")) {
		task = guessTask(question)
	}

	switch task {
	case taskSets:
		return unified.AnswerSet
	case taskPaths:
		return unified.AnswerSequence
	}
	return unified.AnswerOne
}

// guessTask recognizes the questions of the two tasks with lists, for a file whose name does not give its task.
func guessTask(question string) string {
	switch {
	case strings.HasPrefix(question, "What") && strings.HasSuffix(question, " carrying?"):
		return taskSets
	case strings.HasPrefix(question, "How do you go"):
		return taskPaths
	}
	return ""
}

func splitAnswer(answer string) []string {
	parts := strings.Split(answer, ",")
	for i, part := range parts {
		parts[i] = strings.Trim(part, " ")
	}
	return parts
}

// setSpan points the reply at the last place where a supporting statement names its answer, if any does.
func setSpan(reply *unified.Turn, earlier []unified.Turn) {
	answer := reply.Answers[0]
	for _, i := range reply.SupportingTurns {
		foundLater := reply.DialogTurn != nil && *reply.DialogTurn > i
		if foundLater {
			continue
		}

		statement := earlier[i].Utterance
		offset := lastIndexWord(statement, answer)
		if offset < 0 {
			continue
		}
		start, end := adapterkit.Span(statement, offset, offset+len(answer))
		reply.DialogTurn = new(i)
		reply.Start = &start
		reply.End = &end
	}
}

// lastIndexWord is like adapterkit.IndexWord, for the last occurrence.
func lastIndexWord(text, phrase string) int {
	last := -1
	for {
		next := adapterkit.IndexWord(text, phrase, last+1)
		if next < 0 {
			return last
		}
		last = next
	}
}
