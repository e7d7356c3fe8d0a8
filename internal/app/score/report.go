package score

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/unified"
)

// Report is the outcome of File. docs/evaluation.md describes its JSON.
type Report struct {
	Splits []*Row `json:"splits"`
	// NotAttempted are the families of attempted splits that have no prediction at all.
	NotAttempted []string `json:"not_attempted"`
	BAbI         []Suite  `json:"babi"`

	hits []int
}

// Share is how many of some are right.
type Share struct {
	Total    int64   `json:"total"`
	Right    int64   `json:"right"`
	Accuracy float64 `json:"accuracy"` // in percent
}

// Add counts one more.
func (s *Share) Add(right bool) {
	if s.Total++; right {
		s.Right++
	}
	s.Accuracy = 100 * float64(s.Right) / float64(s.Total)
}

func (s Share) String() string { return human.Percent(s.Right, s.Total) }

// Row is a split's replies, or its examples of one other family.
type Row struct {
	Dataset string         `json:"dataset"`
	Subset  string         `json:"subset"`
	Split   string         `json:"split"`
	Tasks   []unified.Task `json:"tasks"`
	Share
	Missing int64              `json:"missing"`
	Kinds   map[string]*Share  `json:"answer_kinds"`
	Dialogs Share              `json:"dialogs"`
	Hits    map[string]float64 `json:"hits,omitzero"`

	number int
	ranked bool
	hits   []int64
}

// Suite is the bAbI tasks of one folder and split.
type Suite struct {
	Folder string  `json:"folder"`
	Split  string  `json:"split"`
	Tasks  int     `json:"tasks"`
	Mean   float64 `json:"mean"`
	Passed int     `json:"passed"`
}

// passMark is the accuracy at which bAbI's paper counts a task as solved.
const passMark = 95

var babiSubset = regexp.MustCompile(`^(?:(.+)-)?qa\d+$`)

func (s *scorer) report() (*Report, error) {
	r := &Report{NotAttempted: []string{}, BAbI: []Suite{}}
	for _, key := range slices.SortedFunc(maps.Keys(s.rows), func(a, b rowKey) int {
		return cmp.Or(selection.Compare(a.Key, b.Key), cmp.Compare(a.annotation, b.annotation))
	}) {
		row := s.rows[key]
		if slices.Sort(row.Tasks); !selection.Filter(s.Selection).Takes(key.Key) {
			continue
		}
		if row.Missing == row.Total {
			r.NotAttempted = append(r.NotAttempted, key.String()+" "+row.families())
			continue
		}
		if r.Splits = append(r.Splits, row); row.ranked {
			r.hits, row.Hits = s.Hits, map[string]float64{}
			for i, k := range s.Hits {
				row.Hits[strconv.Itoa(k)] = 100 * float64(row.hits[i]) / float64(row.Total)
			}
		}
		if name := babiSubset.FindStringSubmatch(row.Subset); row.Dataset == "babi" && name != nil {
			r.addTask(name[1], row)
		}
	}
	if r.Splits == nil {
		return nil, fault.Usagef("none of the predictions is of the selected splits")
	}
	for i := range r.BAbI {
		r.BAbI[i].Mean /= float64(r.BAbI[i].Tasks)
	}
	return r, nil
}

func (r *Report) addTask(folder string, row *Row) {
	i := slices.IndexFunc(r.BAbI, func(s Suite) bool { return s.Folder == folder && s.Split == row.Split })
	if i < 0 {
		i, r.BAbI = len(r.BAbI), append(r.BAbI, Suite{Folder: folder, Split: row.Split})
	}
	suite := &r.BAbI[i]
	suite.Tasks, suite.Mean = suite.Tasks+1, suite.Mean+row.Accuracy
	if 100*row.Right >= passMark*row.Total {
		suite.Passed++
	}
}

func (row *Row) families() string { return strings.Trim(fmt.Sprint(row.Tasks), "[]") }

// String returns the report for a terminal.
func (r *Report) String() string {
	rows := [][]string{{"split", "family", "kind", "examples", "missing", "accuracy", "dialogs"}}
	for _, k := range r.hits {
		rows[0] = append(rows[0], fmt.Sprint("hits@", k))
	}
	var missing int64
	for _, row := range r.Splits {
		kinds, kind := slices.Sorted(maps.Keys(row.Kinds)), "all"
		if len(kinds) == 1 {
			kinds, kind = nil, kinds[0]
		}
		cells := []string{
			row.Dataset + "/" + row.Subset + "/" + row.Split, row.families(), kind,
			human.Number(row.Total), human.Number(row.Missing), row.String(), row.Dialogs.String(),
		}
		for i := 0; i < len(r.hits) && row.ranked; i++ {
			cells = append(cells, human.Percent(row.hits[i], row.Total))
		}
		rows, missing = append(rows, cells), missing+row.Missing
		for _, kind := range kinds {
			rows = append(rows, []string{"", "", kind, human.Number(row.Kinds[kind].Total), "", row.Kinds[kind].String()})
		}
	}
	var notes strings.Builder
	for _, s := range r.BAbI {
		fmt.Fprintf(&notes, "bAbI %s: a mean of %.1f%% over %s, of which %d reach %d%%.\n",
			strings.TrimSpace(s.Folder+" "+s.Split), s.Mean, human.Count(s.Tasks, "task"), s.Passed, passMark)
	}
	if missing > 0 {
		fmt.Fprintf(&notes, "Without a prediction, and counted as wrong: %s.\n", human.Count(missing, "example"))
	}
	for _, name := range r.NotAttempted {
		fmt.Fprintf(&notes, "Not attempted: %s.\n", name)
	}
	return strings.TrimRight(human.Table(3, rows)+"\n"+notes.String(), "\n") + "\n"
}
