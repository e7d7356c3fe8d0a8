package stats

import (
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/babizoo/babizoo/internal/base/human"
)

// This file fits paragraphs and tables to a terminal's screen, and escapes their texts.

const (
	screenWidth = 100
	// rowsPerPage is the number of rows after which a long table repeats its header.
	rowsPerPage = 40
	// maxBandNameWidth is the most room that a band reserves for the names of its rows. Longer names may wrap.
	maxBandNameWidth = screenWidth / 3

	// Columns are separated by wideGap if the table fits the screen with it, and otherwise by narrowGap.
	wideGap   = "  "
	narrowGap = " "
)

func writeParagraph(out *strings.Builder, paragraph string) {
	writeLabeled(out, "", paragraph)
}

// writeLabeled writes a label, and a paragraph that is wrapped to the room on the label's right.
func writeLabeled(out *strings.Builder, label, paragraph string) {
	wrapped := text.WrapSoft(oneLine(paragraph), screenWidth-len(label))
	margin := label
	for line := range strings.SplitSeq(wrapped, "\n") {
		out.WriteString(strings.TrimRight(margin+line, " ") + "\n")
		margin = strings.Repeat(" ", len(label))
	}
}

// cutIntoBands cuts a table of numbers into several that each fit the screen, and that each repeat its first column.
func cutIntoBands(g grid) []grid {
	widths := columnWidths(g)
	var bands []grid
	for start := 1; start < len(widths); {
		used := min(widths[0], maxBandNameWidth)
		end := start
		for end < len(widths) && used+len(narrowGap)+widths[end] <= screenWidth {
			used += len(narrowGap) + widths[end]
			end++
		}
		bands = append(bands, g.band(start, end))
		start = end
	}
	return bands
}

// writeTable writes a table without a frame. If it is too wide, its longest texts wrap.
func writeTable(out *strings.Builder, g grid) {
	widths := columnWidths(g)
	style := human.Frameless()
	style.Box.PaddingRight = wideGap
	if tableWidth(widths, wideGap) > screenWidth {
		style.Box.PaddingRight = narrowGap
		shrinkToScreen(widths, g.IsText)
	}

	for _, page := range cutIntoPages(g.Rows) {
		w := table.NewWriter()
		w.SetStyle(style)
		w.SuppressTrailingSpaces()
		w.SetColumnConfigs(columnConfigs(widths, g.IsText))
		w.AppendHeader(tableRow(g.Header))
		for _, row := range page {
			w.AppendRow(tableRow(row))
		}
		out.WriteString(w.Render() + "\n\n")
	}
}

// columnWidths returns how much room each column needs on the screen, where some characters are two wide.
func columnWidths(g grid) []int {
	widths := make([]int, len(g.Header))
	for _, row := range append([][]string{g.Header}, g.Rows...) {
		for i, cell := range row {
			widths[i] = max(widths[i], text.StringWidthWithoutEscSequences(oneLine(cell)))
		}
	}
	return widths
}

func tableWidth(widths []int, gap string) int {
	total := len(gap) * (len(widths) - 1)
	for _, width := range widths {
		total += width
	}
	return total
}

// shrinkToScreen narrows the widest text column, one character at a time, until the table fits. The first column
// is always text. Numbers keep their width, since a wrapped number would be misread.
func shrinkToScreen(widths []int, isText []bool) {
	excess := tableWidth(widths, narrowGap) - screenWidth
	for range excess {
		widest := 0
		for i, width := range widths {
			if isText[i] && width > widths[widest] {
				widest = i
			}
		}
		widths[widest] = max(widths[widest]-1, 1)
	}
}

// cutIntoPages cuts the rows after about rowsPerPage. Rows with the same first cell, such as the splits of one
// subset, stay on one page.
func cutIntoPages(rows [][]string) [][][]string {
	var pages [][][]string
	for len(rows) > 0 {
		end := min(rowsPerPage, len(rows))
		for end < len(rows) && rows[end][0] == rows[end-1][0] {
			end++
		}
		pages = append(pages, rows[:end])
		rows = rows[end:]
	}
	return pages
}

// columnConfigs fixes the columns' widths, so that all pages of a table line up.
func columnConfigs(widths []int, isText []bool) []table.ColumnConfig {
	configs := make([]table.ColumnConfig, len(widths))
	for i, width := range widths {
		align := text.AlignRight
		if isText[i] {
			align = text.AlignLeft
		}
		configs[i] = table.ColumnConfig{
			Number:      i + 1,
			WidthMin:    width,
			WidthMax:    width,
			Align:       align,
			AlignHeader: align,
		}
	}
	return configs
}

func tableRow(cells []string) table.Row {
	row := make(table.Row, len(cells))
	for i, cell := range cells {
		row[i] = oneLine(cell)
	}
	return row
}
