package talk

import (
	"github.com/babizoo/babizoo/internal/app/score"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/data/episode"
)

// Report is how the agents did in the exam, which has each task on each object once.
type Report struct {
	// Practice is the number of episodes before the exam.
	Practice int    `json:"practice"`
	Train    Result `json:"train"`
	HeldOut  Result `json:"held_out"`
}

// Result says how often the questioner guessed the task's first attribute, its second, and both.
type Result struct {
	First  score.Share `json:"first"`
	Second score.Share `json:"second"`
	Both   score.Share `json:"both"`
}

func (r *Result) add(talk *episode.Talk) {
	first := talk.Guess[0] == talk.Truth[0]
	second := talk.Guess[1] == talk.Truth[1]
	r.First.Add(first)
	r.Second.Add(second)
	r.Both.Add(first && second)
}

// String returns the report for a terminal.
func (r *Report) String() string {
	const textColumns = 1 // the others hold numbers
	table := human.Table(textColumns, [][]string{
		{"objects", "games", "first", "second", "both"},
		r.Train.cells("train"),
		r.HeldOut.cells("held out"),
	})
	return "After " + human.Count(r.Practice, "episode") + " of practice:\n" + table
}

func (r *Result) cells(name string) []string {
	return []string{name, human.Number(r.Both.Total), r.First.String(), r.Second.String(), r.Both.String()}
}
