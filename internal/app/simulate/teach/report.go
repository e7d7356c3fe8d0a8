package teach

import (
	"fmt"
	"strconv"

	"github.com/babizoo/babizoo/internal/app/score"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/unified"
)

// stretches is how many parts of a pass are reported.
const stretches = 10

// Report is the learner's accuracy.
type Report struct {
	All    score.Share `json:"all"`
	Splits []*Split    `json:"splits"`
	Passes []Pass      `json:"passes"`
	// Hinted counts the questions that had no supporting fact to give.
	Hinted int64 `json:"hinted"`

	byName map[[3]string]*Split
}

// Split is a split of the questions, over all passes.
type Split struct {
	Dataset string `json:"dataset"`
	Subset  string `json:"subset"`
	Split   string `json:"split"`
	score.Share
}

// Pass is once through the records.
type Pass struct {
	score.Share
	Tenths [stretches]score.Share `json:"tenths"`
}

func (r *Report) add(source *unified.Record, pass, stretch int, verdicts []bool) {
	name := [3]string{source.Dataset, source.Subset, source.Split}
	for _, right := range verdicts {
		if r.byName == nil {
			r.byName = map[[3]string]*Split{}
		}
		if r.byName[name] == nil {
			r.byName[name] = &Split{Dataset: name[0], Subset: name[1], Split: name[2]}
			r.Splits = append(r.Splits, r.byName[name])
		}
		if len(r.Passes) == pass {
			r.Passes = append(r.Passes, Pass{})
		}
		for _, share := range []*score.Share{&r.All, &r.byName[name].Share, &r.Passes[pass].Share, &r.Passes[pass].Tenths[stretch]} {
			share.Add(right)
		}
	}
}

// String returns the report for a terminal.
func (r *Report) String() string {
	splits := [][]string{{"split", "questions", "accuracy"}}
	for _, s := range r.Splits {
		splits = append(splits, []string{s.Dataset + "/" + s.Subset + "/" + s.Split, human.Number(s.Total), s.String()})
	}
	passes := [][]string{{"pass", "accuracy"}}
	for i := range stretches {
		passes[0] = append(passes[0], fmt.Sprintf("%d/%d", i+1, stretches))
	}
	for i, p := range r.Passes {
		row := []string{strconv.Itoa(i + 1), p.String()}
		for _, tenth := range p.Tenths {
			if row = append(row, tenth.String()); tenth.Total == 0 {
				row[len(row)-1] = "-"
			}
		}
		passes = append(passes, row)
	}
	text := human.Table(1, splits) + "\nOver time, by tenths of the records:\n" + human.Table(1, passes)
	if r.Hinted > 0 {
		text += fmt.Sprintf("\nFor want of a supporting fact, %s got a hint.\n", human.Count(r.Hinted, "wrong answer"))
	}
	return text
}
