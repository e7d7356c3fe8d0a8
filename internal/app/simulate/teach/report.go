package teach

import (
	"fmt"
	"strconv"

	"github.com/babizoo/babizoo/internal/app/score"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/unified"
)

// tenths is the number of steps in which a pass is reported, to show how a learner improves.
const tenths = 10

// Report is the learner's accuracy.
type Report struct {
	All    score.Share `json:"all"`
	Splits []*Split    `json:"splits"`
	Passes []Pass      `json:"passes"`
	// Hinted counts the wrong replies that got a hint because their question had no supporting fact.
	Hinted int64 `json:"hinted"`

	splitsByKey map[selection.Key]*Split
}

// Split is the accuracy on one split of the questions, over all passes.
type Split struct {
	Dataset string `json:"dataset"`
	Subset  string `json:"subset"`
	Split   string `json:"split"`
	score.Share
}

// Pass is the accuracy in one pass through the records.
type Pass struct {
	score.Share
	// Tenths has the accuracy on each tenth of the records, in the order of teaching.
	Tenths [tenths]score.Share `json:"tenths"`
}

// add counts the reply to one question of a record. pass and tenth are numbered from 0.
func (r *Report) add(source *unified.Record, pass, tenth int, right bool) {
	if pass == len(r.Passes) {
		r.Passes = append(r.Passes, Pass{})
	}
	r.All.Add(right)
	r.splitOf(source).Add(right)
	r.Passes[pass].Add(right)
	r.Passes[pass].Tenths[tenth].Add(right)
}

// splitOf returns the Split that counts a record, and creates it if need be.
func (r *Report) splitOf(source *unified.Record) *Split {
	key := selection.Key{Dataset: source.Dataset, Subset: source.Subset, Split: source.Split}
	if split, ok := r.splitsByKey[key]; ok {
		return split
	}

	if r.splitsByKey == nil {
		r.splitsByKey = map[selection.Key]*Split{}
	}
	split := &Split{Dataset: key.Dataset, Subset: key.Subset, Split: key.Split}
	r.splitsByKey[key] = split
	r.Splits = append(r.Splits, split)
	return split
}

// String returns the report for a terminal.
func (r *Report) String() string {
	text := r.splitsTable() + "\nOver time, by tenths of the records:\n" + r.passesTable()
	if r.Hinted > 0 {
		text += fmt.Sprintf("\nFor want of a supporting fact, %s got a hint.\n", human.Count(r.Hinted, "wrong answer"))
	}
	return text
}

// textColumns is how many columns of each table hold text. The others hold numbers.
const textColumns = 1

func (r *Report) splitsTable() string {
	rows := [][]string{{"split", "questions", "accuracy"}}
	for _, s := range r.Splits {
		name := s.Dataset + "/" + s.Subset + "/" + s.Split
		rows = append(rows, []string{name, human.Number(s.Total), s.String()})
	}
	return human.Table(textColumns, rows)
}

func (r *Report) passesTable() string {
	header := []string{"pass", "accuracy"}
	for i := range tenths {
		header = append(header, fmt.Sprintf("%d/%d", i+1, tenths))
	}

	rows := [][]string{header}
	for i, pass := range r.Passes {
		row := []string{strconv.Itoa(i + 1), pass.String()}
		for _, tenth := range pass.Tenths {
			cell := "-"
			if tenth.Total > 0 {
				cell = tenth.String()
			}
			row = append(row, cell)
		}
		rows = append(rows, row)
	}
	return human.Table(textColumns, rows)
}
