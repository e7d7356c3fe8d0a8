// Package score judges a model's replies: one at a time for the teacher, and a file of them against a corpus.
package score

import (
	"slices"
	"strings"

	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// Gold is what a reply is judged by.
type Gold struct {
	Completion string             `json:"completion"`
	Answers    []string           `json:"answers,omitzero"`
	Kind       unified.AnswerKind `json:"kind"`
}

// GoldOf returns an example's Gold.
func GoldOf(e *linearize.Example) Gold { return Gold{e.Completion, e.Answers, e.AnswerKind} }

// Right judges a reply. White space around it and its parts does not count; case does, as CBT needs.
func (g *Gold) Right(reply string) bool {
	if reply = strings.TrimSpace(reply); reply == strings.TrimSpace(g.Completion) {
		return true
	}
	if g.Kind != unified.AnswerSet && g.Kind != unified.AnswerSequence {
		return (g.Kind == unified.AnswerAny || len(g.Answers) == 1) && slices.Contains(g.Answers, reply)
	}
	got, want := parts(reply), parts(strings.Join(g.Answers, ","))
	if g.Kind == unified.AnswerSet {
		slices.Sort(got)
		slices.Sort(want)
	}
	return slices.Equal(got, want)
}

func parts(list string) []string {
	all := strings.Split(list, ",")
	for i, part := range all {
		all[i] = strings.TrimSpace(part)
	}
	return all
}
