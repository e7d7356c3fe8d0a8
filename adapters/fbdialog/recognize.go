package fbdialog

import (
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/fbformat"
	"github.com/babizoo/babizoo/adapters/internal/tsv"
)

// Recognize is never sure, since the files of most other adapters fit this format too.
func (adapter) Recognize(_ string, head []byte) (adapters.Match, bool) {
	lines := adapterkit.Sample(head, adapters.Episodes)
	if len(lines) == 0 {
		return adapters.Match{}, false
	}

	m := adapters.Match{Layout: adapters.Episodes, Certainty: adapters.OnRequest}
	withTabs := slices.DeleteFunc(slices.Clone(lines), hasTextAlone)
	if lines[0].ID <= 1 && slices.ContainsFunc(withTabs, hasLabels) && adapterkit.Mostly(lines, fbformat.Fits) {
		m.Certainty = adapters.Possible
		m.Doubt = doubtOf(withTabs, len(withTabs) < len(lines))
	}
	m.Note = placeholderLabel(withTabs)
	return m, true
}

func hasTextAlone(line adapters.Line) bool { return line.Width() <= 1 }

func hasLabels(line adapters.Line) bool { return line.Field(1) != "" }

// doubtOf names the dataset whose reading of the lines would be the likeliest, after this one's.
func doubtOf(withTabs []adapters.Line, hasNarration bool) adapters.Doubt {
	hasReward := func(line adapters.Line) bool { return line.Field(2) != "" }
	mayListNames := func(line adapters.Line) bool {
		return strings.Contains(line.Field(1), ",") && !strings.Contains(line.Field(1), "|")
	}
	isFirst := func(line adapters.Line) bool { return line.ID == 1 }

	switch {
	case hasNarration:
		return adapters.Doubt{Dataset: "babi", Difference: "takes the episodes for stories with questions about them"}
	case adapterkit.Mostly(withTabs, hasReward):
		return adapters.Doubt{Dataset: "dbll", Difference: "takes only the rewarded replies of train for gold"}
	case adapterkit.Mostly(withTabs, isFirst) && slices.ContainsFunc(withTabs, mayListNames):
		return adapters.Doubt{Dataset: "wikimovies", Difference: "takes a reply with commas for a list of answers"}
	}
	return adapters.Doubt{}
}

// placeholderLabel returns the label that all lines have though it is among the candidates of none, or "". A test
// file whose answers are withheld has such a label.
func placeholderLabel(withTabs []adapters.Line) string {
	if len(withTabs) < 2 {
		return ""
	}
	label := withTabs[0].Field(1)
	for _, line := range withTabs {
		candidates := tsv.SplitList(line.Field(3))
		if line.Field(1) != label || len(candidates) < 2 || strings.Contains(line.Field(3), label) {
			return ""
		}
	}
	return label
}
