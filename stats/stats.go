// Package stats holds the figures of a corpus, and draws its tables and its report. pipeline.Stats and
// pipeline.Build compute the figures. The stats schema defines each.
package stats

import (
	"fmt"

	"github.com/babizoo/babizoo/unified"
)

// Stats is the content of stats.json.
type Stats struct {
	FormatVersion int `json:"format_version"`
	// Tokenizer is empty if only records, turns, replies and examples were counted, as in a conversion.
	Tokenizer string `json:"tokenizer,omitzero"`
	// Covers names the splits that were counted.
	Covers   []string  `json:"covers"`
	Findings []Finding `json:"findings,omitzero"`
	Tasks    Totals    `json:"tasks"`
	// Distinct is Tasks with the examples that are the same data counted once.
	Distinct Totals    `json:"distinct,omitzero"`
	Datasets []Dataset `json:"datasets"`
	Splits   []Split   `json:"splits"`
	// Groups are the splits rolled up by the names in By.
	By     []string `json:"by,omitzero"`
	Groups []Split  `json:"groups,omitzero"`
	Shared []Shared `json:"shared,omitzero"`
	// Leaks is nil unless they were asked for.
	Leaks []Leak `json:"leaks,omitzero"`
	// Samples has a record of each dataset, for the report.
	Samples []*unified.Record `json:"-"`
}

// Finding is a headline.
type Finding struct {
	// Kind is "overlap", "leak", "duplicates", "shortcut" or "unseen".
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// Totals is DialogZoo's task table: the examples of each family, and their sum under "total".
type Totals map[string]int64

const total = "total"

// MarshalJSON writes the families in the table's order.
func (t Totals) MarshalJSON() ([]byte, error) {
	text := []byte("{")
	for _, task := range unified.Tasks() {
		text = fmt.Appendf(text, "%q:%d,", task, t[string(task)])
	}
	return fmt.Appendf(text, "%q:%d}", total, t[total]), nil
}

// Dataset is a dataset's row of the task table.
type Dataset struct {
	Dataset  string   `json:"dataset"`
	Covers   []string `json:"covers"`
	Tasks    Totals   `json:"tasks"`
	Distinct Totals   `json:"distinct,omitzero"`
}

// Split has the figures of one split, or of a group. A group has only the names that it is rolled up by.
type Split struct {
	Source  string       `json:"source,omitzero"` // of a mixture
	Dataset string       `json:"dataset,omitzero"`
	Subset  string       `json:"subset,omitzero"`
	Split   string       `json:"split,omitzero"`
	Task    unified.Task `json:"task,omitzero"`
	Covers  []string     `json:"covers,omitzero"`

	Records int64 `json:"records"`
	Turns   int64 `json:"turns"`
	// Replies counts the turns for which unified.Turn.IsReply holds.
	Replies  int64                  `json:"replies"`
	Examples map[unified.Task]int64 `json:"examples"`

	// The rest is zero unless Stats.Tokenizer is set.
	Roles       map[string]int64 `json:"roles,omitzero"`
	Tokens      int64            `json:"tokens"`
	Vocabulary  int64            `json:"vocabulary"`
	Prompts     Lengths          `json:"prompts,omitzero"`
	Completions Lengths          `json:"completions,omitzero"`
	Candidates  Candidates       `json:"candidates"`
	Answers     []Answer         `json:"answers,omitzero"`
	Duplicates  Count            `json:"duplicates"`

	// HeldOut is what was compared with a train split of its own subset, and so what Overlap and
	// UnseenTokens are a part of. It is nil for a train split, and where there is none.
	HeldOut      *HeldOut   `json:"held_out,omitzero"`
	Overlap      Count      `json:"overlap"`
	UnseenTokens int64      `json:"unseen_tokens"`
	Baselines    *Baselines `json:"baselines,omitzero"`
}

// Count is a number of examples, and one of whole records.
type Count struct {
	Examples int64 `json:"examples"`
	Records  int64 `json:"records"`
}

// HeldOut is the size of the data that has a train split, and the shares of it that overlap or are unseen.
type HeldOut struct {
	Examples       int64   `json:"examples"`
	Records        int64   `json:"records"`
	Tokens         int64   `json:"tokens"`
	OverlapPercent float64 `json:"overlap_percent"`
	UnseenPercent  float64 `json:"unseen_percent"`
}

// Lengths describes lengths in tokens. Percentiles are by nearest rank.
type Lengths struct {
	Tokens    int64 `json:"tokens"`
	Min       int   `json:"min"`
	P50       int   `json:"p50"`
	P90       int   `json:"p90"`
	P95       int   `json:"p95"`
	P99       int   `json:"p99"`
	Max       int   `json:"max"`
	Histogram []Bin `json:"histogram"`
}

// Bin counts the examples with a length from From to To, both included.
type Bin struct {
	From     int   `json:"from"`
	To       int   `json:"to"`
	Examples int64 `json:"examples"`
}

// Candidates describes the examples that have their own choices. Shared is the size of the dataset's list
// of all replies.
type Candidates struct {
	Examples int64 `json:"examples"`
	Total    int64 `json:"total"`
	Min      int   `json:"min"`
	Max      int   `json:"max"`
	Shared   int64 `json:"shared"`
}

// Answer is one of the most frequent completions.
type Answer struct {
	Text     string       `json:"text"`
	Task     unified.Task `json:"task"`
	Examples int64        `json:"examples"`
}

// Baselines says how many of the Examples are answered rightly without a model, and what percentage that is.
type Baselines struct {
	Examples      int64   `json:"examples"`
	MajorityRight int64   `json:"majority_right"`
	LookupRight   int64   `json:"lookup_right"`
	Majority      float64 `json:"majority"`
	Lookup        float64 `json:"lookup"`
}

// Shared is a cell of the overlap map, whose rows and columns are named dataset/split. Examples counts
// those of the row's Of examples that are also in another split, which is one of the column's.
type Shared struct {
	Row      string `json:"row"`
	Column   string `json:"column"`
	Examples int64  `json:"examples"`
	Of       int64  `json:"of"`
}

// Leak is a pair of splits that have data in common. If one of them is a train split, it is B.
type Leak struct {
	A Side `json:"a"`
	B Side `json:"b"`
}

// Side is one split of a Leak. Examples counts those of its Of examples that are the same data as one on the
// other side, and the two Samples are the ids of such a pair.
type Side struct {
	Dataset  string `json:"dataset"`
	Subset   string `json:"subset"`
	Split    string `json:"split"`
	Examples int64  `json:"examples"`
	Of       int64  `json:"of"`
	Sample   string `json:"sample"`
}
