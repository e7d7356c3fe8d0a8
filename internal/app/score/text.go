package score

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/internal/base/human"
)

// String returns the report for a terminal.
func (r *Report) String() string {
	return strings.TrimRight(r.table()+"\n"+r.notes(), "\n") + "\n"
}

func (r *Report) table() string {
	const textColumns = 3 // the others hold numbers
	header := []string{"split", "family", "kind", "examples", "missing", "accuracy", "dialogs"}
	for _, k := range r.hits {
		header = append(header, fmt.Sprintf("hits@%d", k))
	}

	lines := [][]string{header}
	for _, row := range r.Splits {
		lines = append(lines, row.tableLines()...)
	}
	return human.Table(textColumns, lines)
}

// tableLines returns the row's line of the table. If the row has several kinds of answer, a line for each follows.
func (r *Row) tableLines() [][]string {
	kinds := slices.Sorted(maps.Keys(r.Kinds))
	if len(kinds) == 1 {
		return [][]string{r.cells(kinds[0])}
	}

	lines := [][]string{r.cells("all")}
	for _, kind := range kinds {
		share := r.Kinds[kind]
		lines = append(lines, []string{"", "", kind, human.Number(share.Total), "", share.String()})
	}
	return lines
}

func (r *Row) cells(kind string) []string {
	cells := []string{
		r.Dataset + "/" + r.Subset + "/" + r.Split,
		r.taskNames(),
		kind,
		human.Number(r.Total),
		human.Number(r.Missing),
		r.String(),
		r.Dialogs.String(),
	}
	if r.ranked {
		for _, count := range r.hitCounts {
			cells = append(cells, human.Percent(count, r.Total))
		}
	}
	return cells
}

// notes returns the sentences below the table.
func (r *Report) notes() string {
	var notes strings.Builder
	for _, suite := range r.BAbI {
		name := strings.TrimSpace(suite.Folder + " " + suite.Split)
		fmt.Fprintf(&notes, "bAbI %s: a mean of %.1f%% over %s, of which %d reach %d%%.\n",
			name, suite.Mean, human.Count(suite.Tasks, "task"), suite.Passed, passMark)
	}

	var missing int64
	for _, row := range r.Splits {
		missing += row.Missing
	}
	if missing > 0 {
		fmt.Fprintf(&notes, "Without a prediction, and counted as wrong: %s.\n", human.Count(missing, "example"))
	}

	for _, name := range r.NotAttempted {
		fmt.Fprintf(&notes, "Not attempted: %s.\n", name)
	}
	return notes.String()
}
