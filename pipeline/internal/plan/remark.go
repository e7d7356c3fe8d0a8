package plan

import (
	"context"
	"fmt"

	"github.com/babizoo/babizoo/internal/data/input"
)

// Remark says which of two readings was taken for some files, and how to get the other.
type Remark struct {
	Files []string
	Text  string
}

// remarkOn returns the text of the Remark on a file, or "" if no other reading fits.
func remarkOn(ctx context.Context, file *inputFile, head input.Head) string {
	best := file.claims.best()
	if len(best) != 1 || best[0].Doubt.Dataset == "" {
		return ""
	}
	doubt := best[0].Doubt
	other, ok := file.claims.by(doubt.Dataset)
	if !ok {
		return ""
	}
	if t := tryHead(ctx, other, file, head); t.hasFailed || !t.hasExamples {
		return ""
	}
	return fmt.Sprintf("read as %s. --dataset %s fits too, and %s", best[0].name, doubt.Dataset, doubt.Difference)
}

// remarksOn gathers the remarks on the files whose dataset the user has not chosen.
func remarksOn(sources []*draft) []Remark {
	var remarks []Remark
	indexOf := map[string]int{}
	for _, source := range sources {
		text := source.input.remark
		if text == "" || source.input.isChosen {
			continue
		}
		if _, known := indexOf[text]; !known {
			indexOf[text] = len(remarks)
			remarks = append(remarks, Remark{Text: text})
		}
		remark := &remarks[indexOf[text]]
		remark.Files = append(remark.Files, source.File.Shown)
	}
	return remarks
}
