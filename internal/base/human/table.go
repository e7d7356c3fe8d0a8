package human

import (
	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

// Table lays out rows without a frame. The first row is the header. The first nameColumns columns are aligned left,
// and the others, which hold numbers, are aligned right.
func Table(nameColumns int, rows [][]string) string {
	w := table.NewWriter()
	w.SetStyle(Frameless())
	w.SuppressTrailingSpaces()

	var numberColumns []table.ColumnConfig
	for i := nameColumns; i < len(rows[0]); i++ {
		numberColumns = append(numberColumns, table.ColumnConfig{Number: i + 1, Align: text.AlignRight})
	}
	w.SetColumnConfigs(numberColumns)

	for _, cells := range rows {
		var row table.Row
		for _, cell := range cells {
			row = append(row, OneLine(cell))
		}
		w.AppendRow(row)
	}
	return w.Render() + "\n"
}

// Frameless returns the style of all our tables: no lines, two spaces between columns, and headers in the case in
// which they are written.
func Frameless() table.Style {
	style := table.StyleDefault
	style.Options = table.Options{}
	style.Format.Header = text.FormatDefault
	style.Box.PaddingLeft = ""
	style.Box.PaddingRight = "  "
	return style
}
