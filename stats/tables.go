package stats

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/babizoo/babizoo/internal/fault"
	"github.com/babizoo/babizoo/internal/terminal"
	"github.com/babizoo/babizoo/unified"
)

// Formats lists the formats that Write takes.
func Formats() []string { return []string{"table", "markdown", "json"} }

// Write writes the table of splits and then the task table, in one of the Formats.
func (s *Stats) Write(out io.Writer, format string) (err error) {
	switch format {
	case "json":
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(s)
	case "table":
		_, err = fmt.Fprintf(out, "%s\n\n%s:\n%s\n", s.splitTable().Render(), s.caption(), s.taskTable().Render())
	case "markdown":
		_, err = fmt.Fprintf(out, "## Tasks\n\n%s:\n\n%s\n\n## Splits\n\n%s\n",
			s.caption(), s.taskTable().RenderMarkdown(), s.splitTable().RenderMarkdown())
	default:
		err = fault.Usagef("there is no format %q; there are %s", format, strings.Join(Formats(), ", "))
	}
	return err
}

func (s *Stats) caption() string {
	var names []string
	for _, split := range s.Splits {
		names = append(names, terminal.Escape(split.Split))
	}
	slices.Sort(names)
	return "Examples per task family, over the splits " + strings.Join(slices.Compact(names), ", ")
}

// newTable returns a table without a frame, whose columns hold numbers but for those listed.
func newTable(header table.Row, words ...int) table.Writer {
	t := table.NewWriter()
	style := table.StyleDefault
	style.Options = table.Options{}
	style.Format.Header = text.FormatDefault
	style.Box.PaddingLeft, style.Box.PaddingRight = "", "  "
	t.SetStyle(style)
	t.SuppressTrailingSpaces()
	t.AppendHeader(header)
	var columns []table.ColumnConfig
	for i := range header {
		if !slices.Contains(words, i) {
			columns = append(columns, table.ColumnConfig{Number: i + 1, Align: text.AlignRight, AlignHeader: text.AlignRight})
		}
	}
	t.SetColumnConfigs(columns)
	return t
}

func (s *Stats) taskTable() table.Writer {
	var header, row table.Row
	for _, task := range unified.Tasks() {
		header, row = append(header, task), append(row, terminal.Number(s.Tasks[string(task)]))
	}
	t := newTable(append(header, "Total"))
	t.AppendRow(append(row, terminal.Number(s.Tasks[total])))
	return t
}

func (s *Stats) splitTable() table.Writer {
	t := newTable(table.Row{"dataset", "subset", "split", "records", "turns", "replies", "examples", "families"}, 0, 1, 2, 7)
	var sums [4]int64
	row := func(dataset, subset, split string, counts [4]int64, families []string) {
		cells := table.Row{terminal.Escape(dataset), terminal.Escape(subset), terminal.Escape(split)}
		for _, n := range counts {
			cells = append(cells, terminal.Number(n))
		}
		t.AppendRow(append(cells, strings.Join(families, " ")))
	}
	for _, split := range s.Splits {
		counts := [4]int64{split.Records, split.Turns, split.Replies}
		var families []string
		for _, task := range unified.Tasks() {
			if n := split.Examples[task]; n > 0 {
				counts[3] += n
				families = append(families, string(task))
			}
		}
		for i, n := range counts {
			sums[i] += n
		}
		row(split.Dataset, split.Subset, split.Split, counts, families)
	}
	row("total", "", "", sums, nil)
	return t
}
