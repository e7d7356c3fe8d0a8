package stats

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/unified"
)

// The tables, as texts that each format escapes and lays out in its own way.

// none stands where a figure does not apply.
const none = "-"

type grid struct {
	Caption string
	Header  []string
	Rows    [][]string
	// Words says which columns are not numbers.
	Words []bool
}

type column struct {
	head  string
	words bool
	cell  func(*Split) string
}

func (s *Stats) full() bool { return s.Tokenizer != "" }

// hasRecords is false for a mixture.
func (s *Stats) hasRecords() bool {
	return slices.ContainsFunc(s.Splits, func(split Split) bool { return split.Records > 0 })
}

func (s *Stats) over() string { return "over the splits " + strings.Join(s.Covers, ", ") }

// shown returns the rows of the tables, and what one is.
func (s *Stats) shown() (rows []Split, unit string) {
	if s.By != nil {
		return s.Groups, strings.Join(s.By, " and ")
	}
	return s.Splits, "split"
}

// ungrouped returns the same figures without their groups.
func (s *Stats) ungrouped() *Stats {
	plain := *s
	plain.By, plain.Groups = nil, nil
	return &plain
}

func (s *Split) allExamples() (all int64) {
	for _, n := range s.Examples {
		all += n
	}
	return all
}

func (s *Split) name() string {
	names := []string{s.Source, s.Dataset, s.Subset, s.Split, string(s.Task)}
	return cmp.Or(strings.Join(slices.DeleteFunc(names, func(name string) bool { return name == "" }), "/"), "all")
}

func (s *Side) name() string { return s.Dataset + "/" + s.Subset + "/" + s.Split }

func (s *Stats) nameColumns() (columns []column) {
	has := func(name string) bool { return slices.Contains(s.By, name) }
	for _, c := range []column{
		{"source", has("source"), func(s *Split) string { return s.Source }},
		{"dataset", s.By == nil || has("dataset") || has("subset"), func(s *Split) string { return s.Dataset }},
		{"subset", s.By == nil || has("subset"), func(s *Split) string { return s.Subset }},
		{"split", s.By == nil || has("split"), func(s *Split) string { return s.Split }},
		{"task", has("task"), func(s *Split) string { return string(s.Task) }},
	} {
		if c.words {
			columns = append(columns, c)
		}
	}
	return columns
}

func number(head string, of func(*Split) int64) column {
	return column{head: head, cell: func(s *Split) string { return human.Number(of(s)) }}
}

func ifHeldOut(head string, of func(*Split) string) column {
	return column{head: head, cell: func(s *Split) string {
		if s.HeldOut == nil {
			return none
		}
		return of(s)
	}}
}

func baseline(head string, right func(*Baselines) int64) column {
	return column{head: head, cell: func(s *Split) string {
		if s.Baselines == nil {
			return none
		}
		return human.Percent(right(s.Baselines), s.Baselines.Examples)
	}}
}

var (
	examplesColumn = number("examples", (*Split).allExamples)
	tokensColumn   = number("tokens", func(s *Split) int64 { return s.Tokens })
	unseenColumn   = ifHeldOut("unseen", func(s *Split) string { return human.Percent(s.UnseenTokens, s.HeldOut.Tokens) })
	familiesColumn = column{"families", true, func(s *Split) string {
		present := slices.DeleteFunc(unified.Tasks(), func(task unified.Task) bool { return s.Examples[task] == 0 })
		return strings.Trim(fmt.Sprint(present), "[]")
	}}
)

// countColumns are the main ones: sizes, and the signs of trouble.
func (s *Stats) countColumns() []column {
	columns := []column{
		number("records", func(s *Split) int64 { return s.Records }),
		number("turns", func(s *Split) int64 { return s.Turns }),
		examplesColumn,
		number("repeats", func(s *Split) int64 { return s.Duplicates.Examples }),
		ifHeldOut("overlap", func(s *Split) string { return human.Number(s.Overlap.Examples) }),
		baseline("majority", func(b *Baselines) int64 { return b.MajorityRight }),
		baseline("lookup", func(b *Baselines) int64 { return b.LookupRight }),
	}
	switch {
	case !s.full():
		return columns[:3]
	case !s.hasRecords():
		return append(columns[2:5], tokensColumn)
	}
	return columns
}

const legend = "repeats: examples that are the same data as an earlier one of the row. overlap: held-out examples that " +
	"are in their subset's train split. majority, lookup: the accuracy of train's most frequent answer, " +
	"in all and to the same last user turn."

func (s *Stats) textColumns() []column {
	length := func(head string, of func(*Split) int) column {
		return number(head, func(s *Split) int64 { return int64(of(s)) })
	}
	return []column{
		tokensColumn,
		number("vocabulary", func(s *Split) int64 { return s.Vocabulary }),
		unseenColumn,
		length("prompt p50", func(s *Split) int { return s.Prompts.P50 }),
		length("prompt p99", func(s *Split) int { return s.Prompts.P99 }),
		length("completion p50", func(s *Split) int { return s.Completions.P50 }),
		length("completion p99", func(s *Split) int { return s.Completions.P99 }),
		{"candidates", false, func(s *Split) string { return cmp.Or(s.Candidates.words(), none) }},
		{"top answer", true, func(s *Split) string {
			if len(s.Answers) == 0 {
				return none
			}
			return s.Answers[0].words(s, 40)
		}},
	}
}

func (c Candidates) words() string {
	var parts []string
	if c.Examples > 0 && c.Min == c.Max {
		parts = append(parts, human.Number(c.Min)+" each")
	} else if c.Examples > 0 {
		parts = append(parts, human.Number(c.Min)+" to "+human.Number(c.Max))
	}
	if c.Shared > 0 {
		parts = append(parts, human.Number(c.Shared)+" shared")
	}
	return strings.Join(parts, ", ")
}

// words returns the answer, cut to some characters, with its share of its family's examples.
func (a Answer) words(s *Split, most int) string {
	text := []rune(a.Text)
	if len(text) > most {
		text = append(text[:most-1], '…')
	}
	return fmt.Sprintf("%s (%s)", string(text), human.Percent(a.Examples, s.Examples[a.Task]))
}

func roleWords(s *Split, count func(int64) string) string {
	var parts []string
	for _, role := range slices.Sorted(maps.Keys(s.Roles)) {
		parts = append(parts, role+" "+count(s.Roles[role]))
	}
	return strings.Join(parts, ", ")
}

func newGrid(caption string, rows []Split, columns ...[]column) grid {
	g := grid{Caption: caption, Rows: make([][]string, len(rows))}
	for _, c := range slices.Concat(columns...) {
		g.Header, g.Words = append(g.Header, c.head), append(g.Words, c.words)
		for i := range rows {
			g.Rows[i] = append(g.Rows[i], c.cell(&rows[i]))
		}
	}
	return g
}

func (s *Stats) countGrid() grid {
	rows, unit := s.shown()
	return newGrid("Counts per "+unit+", "+s.over(), rows, s.nameColumns(), s.countColumns(), []column{familiesColumn})
}

func (s *Stats) textGrid() grid {
	rows, unit := s.shown()
	return newGrid(fmt.Sprintf("Text per %s, in tokens of the tokenizer %s, %s", unit, s.Tokenizer, s.over()), rows, s.nameColumns(), s.textColumns())
}

// taskGrids returns DialogZoo's task table, and the same of distinct examples, for the given families.
func (s *Stats) taskGrids(tasks []unified.Task) []grid {
	draw := func(what string, all Totals, of func(Dataset) Totals) grid {
		g := grid{Caption: what + " per task family, " + s.over(), Header: []string{"dataset"}, Words: make([]bool, len(tasks)+2)}
		g.Words[0] = true
		for _, task := range tasks {
			g.Header = append(g.Header, string(task))
		}
		g.Header = append(g.Header, "Total")
		add := func(name string, t Totals) {
			row := []string{name}
			for _, task := range tasks {
				row = append(row, human.Number(t[string(task)]))
			}
			g.Rows = append(g.Rows, append(row, human.Number(t[total])))
		}
		for _, d := range s.Datasets {
			add(d.Dataset, of(d))
		}
		add("all", all)
		return g
	}
	grids := []grid{draw("Examples", s.Tasks, func(d Dataset) Totals { return d.Tasks })}
	if s.full() {
		grids = append(grids, draw("Distinct examples", s.Distinct, func(d Dataset) Totals { return d.Distinct }))
	}
	return grids
}

func (s *Stats) presentTasks() []unified.Task {
	return slices.DeleteFunc(unified.Tasks(), func(task unified.Task) bool { return s.Tasks[string(task)] == 0 })
}

func (s *Stats) leakGrid(leaks []Leak) grid {
	g := grid{
		Caption: "Splits that share data, " + s.over(),
		Header:  []string{"split", "shared", "share", "other split", "shared there", "sample", "the same there"},
		Words:   []bool{true, false, false, true, false, true, true},
	}
	for _, l := range leaks {
		g.Rows = append(g.Rows, []string{
			l.A.name(), human.Number(l.A.Examples), human.Percent(l.A.Examples, l.A.Of),
			l.B.name(), human.Number(l.B.Examples), l.A.Sample, l.B.Sample,
		})
	}
	return g
}

// figure is a number by its path in the JSON.
type figure struct {
	name    string
	value   float64
	present bool
	percent bool
}

func (f figure) text() string {
	if !f.present {
		return ""
	}
	return strconv.FormatFloat(f.value, 'f', -1, 64)
}

// figures lists a row's numbers: the same ones in the same order for every row.
func (s *Split) figures() (all []figure) {
	count := func(name string, n int64) { all = append(all, figure{name, float64(n), true, false}) }
	count("records", s.Records)
	count("turns", s.Turns)
	count("replies", s.Replies)
	count("examples", s.allExamples())
	count("tokens", s.Tokens)
	count("vocabulary", s.Vocabulary)
	count("duplicates.examples", s.Duplicates.Examples)
	count("duplicates.records", s.Duplicates.Records)
	h, b := cmp.Or(s.HeldOut, new(HeldOut)), cmp.Or(s.Baselines, new(Baselines))
	all = append(all,
		figure{"overlap.examples", float64(s.Overlap.Examples), s.HeldOut != nil, false},
		figure{"overlap.records", float64(s.Overlap.Records), s.HeldOut != nil, false},
		figure{"held_out.overlap_percent", h.OverlapPercent, s.HeldOut != nil, true},
		figure{"held_out.unseen_percent", h.UnseenPercent, s.HeldOut != nil, true},
		figure{"baselines.majority", b.Majority, s.Baselines != nil, true},
		figure{"baselines.lookup", b.Lookup, s.Baselines != nil, true})
	for i, l := range []Lengths{s.Prompts, s.Completions} {
		of := [...]string{"prompts.", "completions."}[i]
		count(of+"tokens", l.Tokens)
		for j, n := range []int{l.Min, l.P50, l.P90, l.P95, l.P99, l.Max} {
			count(of+[...]string{"min", "p50", "p90", "p95", "p99", "max"}[j], int64(n))
		}
	}
	count("candidates.examples", s.Candidates.Examples)
	count("candidates.total", s.Candidates.Total)
	count("candidates.shared", s.Candidates.Shared)
	for _, task := range unified.Tasks() {
		count("examples."+string(task), s.Examples[task])
	}
	return all
}
