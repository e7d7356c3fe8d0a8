package human

import (
	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

// Table lays out a header and its rows without a frame. The first few columns are names, and the others numbers.
func Table(names int, rows [][]string) string {
	t := table.NewWriter()
	var columns []table.ColumnConfig
	for i := names; i < len(rows[0]); i++ {
		columns = append(columns, table.ColumnConfig{Number: i + 1, Align: text.AlignRight, AlignHeader: text.AlignRight})
	}
	for _, cells := range rows {
		var row table.Row
		for _, cell := range cells {
			row = append(row, OneLine(cell))
		}
		t.AppendRow(row)
	}
	t.SetColumnConfigs(columns)
	t.SetStyle(Frameless())
	t.SuppressTrailingSpaces()
	return t.Render() + "\n"
}

// Frameless returns the style of our tables.
func Frameless() table.Style {
	style := table.StyleDefault
	style.Options, style.Format.Header, style.Box.PaddingLeft, style.Box.PaddingRight = table.Options{}, text.FormatDefault, "", "  "
	return style
}
