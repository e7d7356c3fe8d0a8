package tsv

import (
	"encoding/json"
	"fmt"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/unified"
)

// A record's line IDs count up from 1. Where those of its source do not, they are kept in the record's extra.
type numbering struct {
	LineIDs []int `json:"line_ids"`
}

// SampleNumbered returns the first lines of a file whose IDs count up from 1 or from 0, and the layout to read it in.
func SampleNumbered(head []byte) ([]adapters.Line, adapters.Layout) {
	lines := adapterkit.Sample(head, adapters.Episodes)
	if len(lines) > 1 && lines[0].ID == 0 && lines[1].ID == 1 {
		return lines, adapters.Episodes
	}
	return adapterkit.Sample(head, adapters.Numbered), adapters.Numbered
}

// Renumber gives the lines of a block of the layout Episodes the IDs from 1. If that changes any, it keeps those that
// they had in the record's extra. It warns where a line may be missing.
func Renumber(lines []adapters.Line, sink adapters.Sink) error {
	if isFromOne(lines) {
		return nil
	}

	var original []int
	due := 1
	for i := range lines {
		line := &lines[i]
		if line.ID == adapters.HeadingID {
			return unified.Errorf(line.Number, "line-id", "%.40q has no line ID", line.Text)
		}
		if line.ID > due {
			sink.Warn(line.Number, "line-id",
				fmt.Sprintf("line ID %d stands where %d is due: is a line missing, or out of order?", line.ID, due))
		}
		if line.ID > 0 {
			due = line.ID + 1
		}
		original = append(original, line.ID)
		line.ID = i + 1
	}

	extra, err := json.Marshal(numbering{LineIDs: original})
	sink.Record().Extra = extra
	return err
}

func isFromOne(lines []adapters.Line) bool {
	for i := range lines {
		if lines[i].ID != i+1 {
			return false
		}
	}
	return true
}

// originalIDs returns the IDs that Renumber has kept, or nil.
func originalIDs(record *unified.Record) []int {
	var n numbering
	if len(record.Extra) == 0 || json.Unmarshal(record.Extra, &n) != nil {
		return nil
	}
	return n.LineIDs
}
