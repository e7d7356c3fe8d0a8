package pipeline_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/stats"
	"github.com/babizoo/babizoo/unified"
)

// This file computes the statistics a second time, straight from their definitions in docs/statistics.md. It
// compares whole texts and searches lists, and shares no code with package census. It handles only what
// repetitiveFiles has: every record has an example, none has knowledge, and DST is the only annotation.

// recountedExample is an example with all the texts that the definitions compare.
type recountedExample struct {
	linearize.Example
	// dialog has the roles and utterances of its record, and words has their tokens.
	dialog string
	words  []string
	// data is equal for examples that are the same data. It is the dialog if byRecord is set, and else the prompt.
	data     string
	byRecord bool
	// userTurn is what the lookup baseline goes by.
	userTurn string
}

func (e *recountedExample) splitName() string {
	return e.Dataset + "/" + e.Subset + "/" + e.Split
}

// isIn reports whether the example counts towards a row. A row covers every value of a name that it does not have.
func (e *recountedExample) isIn(row stats.Split) bool {
	matches := func(rowName, name string) bool { return rowName == "" || rowName == name }
	return matches(row.Dataset, e.Dataset) &&
		matches(row.Subset, e.Subset) &&
		matches(row.Split, e.Split) &&
		matches(string(row.Task), string(e.Task))
}

// exampleList has examples in the order of the corpus.
type exampleList []*recountedExample

func recountExamples(t *testing.T, records []*unified.Record) exampleList {
	linearizer, err := linearize.New(linearize.Options{})
	ct.Must(t, err)

	var all exampleList
	for _, r := range records {
		var dialog strings.Builder
		var words []string
		for _, turn := range r.Dialog {
			fmt.Fprintf(&dialog, "%q%q", turn.Roles, turn.Utterance)
			words = append(words, strings.Fields(turn.Utterance)...)
		}

		for _, example := range ct.Collect(t, linearizer.Examples(r)) {
			e := &recountedExample{
				Example:  example,
				dialog:   dialog.String(),
				words:    words,
				data:     example.Prompt,
				byRecord: example.Task == "DCRG" || example.Task == "DST",
				userTurn: r.Dialog[*example.TurnIndex-1].Utterance,
			}
			if e.byRecord {
				e.data = e.dialog
			}
			all = append(all, e)
		}
	}
	return all
}

func (list exampleList) where(keep func(*recountedExample) bool) exampleList {
	var kept exampleList
	for _, e := range list {
		if keep(e) {
			kept = append(kept, e)
		}
	}
	return kept
}

// trainOf returns the examples that e is compared with. There are none if e is itself in train.
func (list exampleList) trainOf(e *recountedExample) exampleList {
	if e.Split == "train" {
		return nil
	}
	return list.where(func(other *recountedExample) bool {
		return other.Dataset == e.Dataset && other.Subset == e.Subset && other.Split == "train"
	})
}

// topAnswer returns the most frequent completion of any one family. In a tie, it is the one that comes first.
func (list exampleList) topAnswer() stats.Answer {
	var top stats.Answer
	for _, e := range list {
		same := list.where(func(other *recountedExample) bool {
			return other.Completion == e.Completion && other.Task == e.Task
		})
		if int64(len(same)) > top.Examples {
			top = stats.Answer{Text: e.Completion, Task: e.Task, Examples: int64(len(same))}
		}
	}
	return top
}

// rowFigures are the figures of a split or group that the recount covers.
type rowFigures struct {
	Records      int64
	Tokens       int64
	Vocabulary   int64
	UnseenTokens int64
	Duplicates   stats.Count
	Overlap      stats.Count

	PromptP50 int
	PromptP90 int
	PromptMax int

	TopAnswer        stats.Answer
	BaselineExamples int64
	MajorityRight    int64
	LookupRight      int64
}

func rowFiguresOf(row stats.Split) rowFigures {
	f := rowFigures{
		Records:      row.Records,
		Tokens:       row.Tokens,
		Vocabulary:   row.Vocabulary,
		UnseenTokens: row.UnseenTokens,
		Duplicates:   row.Duplicates,
		Overlap:      row.Overlap,
		PromptP50:    row.Prompts.P50,
		PromptP90:    row.Prompts.P90,
		PromptMax:    row.Prompts.Max,
		TopAnswer:    row.Answers[0],
	}
	if row.Baselines != nil {
		f.BaselineExamples = row.Baselines.Examples
		f.MajorityRight = row.Baselines.MajorityRight
		f.LookupRight = row.Baselines.LookupRight
	}
	return f
}

// recount returns the figures of the split or group that has the names of row. The list must be the whole corpus.
func (list exampleList) recount(row stats.Split) rowFigures {
	own := list.where(func(e *recountedExample) bool { return e.isIn(row) })
	// Annotations have answers and baselines only in a row of their own.
	answered := own.where(func(e *recountedExample) bool { return e.Task != "DST" || row.Task == "DST" })
	// The first example of each record stands for the record.
	recordIDs := map[string]bool{}
	records := own.where(func(e *recountedExample) bool { return !seenBefore(recordIDs, e.RecordID) })

	f := rowFigures{TopAnswer: answered.topAnswer()}
	f.countExamples(own, list)
	f.countRecords(records, list)
	f.countTokens(records, list)
	f.measurePrompts(own)
	f.scoreBaselines(answered, list)
	return f
}

// seenBefore adds a key to a set, and reports whether it was there already.
func seenBefore[K comparable](set map[K]bool, key K) bool {
	seen := set[key]
	set[key] = true
	return seen
}

func (f *rowFigures) countExamples(own, all exampleList) {
	type identity struct {
		task     unified.Task
		data     string
		position string
	}
	seen := map[identity]bool{}
	for _, e := range own {
		// The replies of one dialog have the same data, but do not repeat each other. The second reply repeats
		// only the second reply of an equal dialog.
		id := identity{task: e.Task, data: e.data}
		if e.byRecord {
			id.position = strings.TrimPrefix(e.ID, e.RecordID)
		}
		if seenBefore(seen, id) {
			f.Duplicates.Examples++
		}
		if slices.ContainsFunc(all.trainOf(e), func(train *recountedExample) bool { return train.data == e.data }) {
			f.Overlap.Examples++
		}
	}
}

func (f *rowFigures) countRecords(records, all exampleList) {
	seen := map[string]bool{}
	for _, r := range records {
		f.Records++
		if seenBefore(seen, r.dialog) {
			f.Duplicates.Records++
		}
		if slices.ContainsFunc(all.trainOf(r), func(train *recountedExample) bool { return train.dialog == r.dialog }) {
			f.Overlap.Records++
		}
	}
}

func (f *rowFigures) countTokens(records, all exampleList) {
	seen := map[string]bool{}
	for _, r := range records {
		train := all.trainOf(r)
		for _, word := range r.words {
			f.Tokens++
			if !seenBefore(seen, word) {
				f.Vocabulary++
			}
			hasWord := func(e *recountedExample) bool { return slices.Contains(e.words, word) }
			if len(train) > 0 && !slices.ContainsFunc(train, hasWord) {
				f.UnseenTokens++
			}
		}
	}
}

func (f *rowFigures) measurePrompts(own exampleList) {
	var lengths []int
	for _, e := range own {
		lengths = append(lengths, len(strings.Fields(e.Prompt)))
	}
	slices.Sort(lengths)

	percentile := func(p int) int {
		rank := (p*len(lengths) + 99) / 100 // rounded up, and counted from 1
		return lengths[rank-1]
	}
	f.PromptP50 = percentile(50)
	f.PromptP90 = percentile(90)
	f.PromptMax = percentile(100)
}

func (f *rowFigures) scoreBaselines(answered, all exampleList) {
	for _, e := range answered {
		family := all.trainOf(e).where(func(train *recountedExample) bool { return train.Task == e.Task })
		if len(family) == 0 {
			continue
		}
		f.BaselineExamples++
		if family.topAnswer().Text == e.Completion {
			f.MajorityRight++
		}
		sameTurn := family.where(func(train *recountedExample) bool { return train.userTurn == e.userTurn })
		if sameTurn.topAnswer().Text == e.Completion {
			f.LookupRight++
		}
	}
}

// recountLeaks counts the examples that are also in another split. Its keys are "A in B", both for the full names
// of two splits, as in a leak, and for their dataset/split, as in the overlap map.
func (list exampleList) recountLeaks() map[string]int64 {
	counts := map[string]int64{}
	for _, e := range list {
		keys := map[string]bool{}
		for _, other := range list {
			if other.data == e.data && other.splitName() != e.splitName() {
				keys[e.splitName()+" in "+other.splitName()] = true
				keys[e.Dataset+"/"+e.Split+" in "+other.Dataset+"/"+other.Split] = true
			}
		}
		for key := range keys {
			counts[key]++
		}
	}
	return counts
}
