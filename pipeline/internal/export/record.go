package export

import (
	"iter"
	"strings"

	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/unified"
)

// countExamples returns the number of the record's examples, in all task families.
func countExamples(r *unified.Record) int64 {
	count := len(r.Tasks)
	for i := range r.Dialog {
		count += len(r.Dialog[i].Tasks)
	}
	return int64(count)
}

// knowledgeLines returns what a model may see of the record's knowledge, line by line.
func knowledgeLines(r *unified.Record) []string {
	texts := dialog.KnowledgeText(r)
	if texts == nil {
		return nil
	}
	return strings.Split(strings.Join(texts, "\n"), "\n")
}

// isGoldReply reports whether the record has a turn i, and that turn is a reply to learn from.
func isGoldReply(r *unified.Record, i int) bool {
	return i < len(r.Dialog) && dialog.ReplyTask(&r.Dialog[i]) != ""
}

// exchanges yields the index of each gold reply, with the indices of the turns since the previous one.
//
// A lesson is a dialog in which a learner answers, and may be wrong. Of its turns only the narrator's statements and
// the question before a gold reply are given: feedback and wrong answers are left out.
func exchanges(r *unified.Record) iter.Seq2[int, []int] {
	return func(yield func(reply int, before []int) bool) {
		isLesson := dialog.Taught(r.Dialog)
		var before []int
		for i := range r.Dialog {
			if isGoldReply(r, i) {
				if !yield(i, before) {
					return
				}
				before = nil
				continue
			}
			if !isLesson || r.Dialog[i].Has(unified.Narrator) || isGoldReply(r, i+1) {
				before = append(before, i)
			}
		}
	}
}
