package stats

import (
	"slices"
	"strings"
)

// grid is a table whose cells are plain texts. Each format escapes and lays out a grid in its own way. The fields
// are exported for the report's template.
type grid struct {
	Caption string
	Header  []string
	// IsText says which columns hold text, and are aligned left. The others hold numbers, and are aligned right.
	IsText []bool
	Rows   [][]string
}

// column describes one column of a grid whose rows are splits or groups.
type column struct {
	heading string
	isText  bool
	cell    func(*Split) string
}

func newGrid(caption string, rows []Split, columns []column) grid {
	g := grid{Caption: caption, Rows: make([][]string, len(rows))}
	for _, c := range columns {
		g.Header = append(g.Header, c.heading)
		g.IsText = append(g.IsText, c.isText)
		for i := range rows {
			g.Rows[i] = append(g.Rows[i], c.cell(&rows[i]))
		}
	}
	return g
}

// band returns a grid of the first column, which names the rows, and the columns from start up to end.
func (g grid) band(start, end int) grid {
	band := grid{
		Caption: g.Caption,
		Header:  slices.Concat(g.Header[:1], g.Header[start:end]),
		IsText:  slices.Concat(g.IsText[:1], g.IsText[start:end]),
	}
	for _, row := range g.Rows {
		band.Rows = append(band.Rows, slices.Concat(row[:1], row[start:end]))
	}
	return band
}

// withoutColumns returns the grid without the columns that have the given headings.
func (g grid) withoutColumns(headings ...string) grid {
	rest := grid{Caption: g.Caption, Rows: make([][]string, len(g.Rows))}
	for i, heading := range g.Header {
		if slices.Contains(headings, heading) {
			continue
		}
		rest.Header = append(rest.Header, heading)
		rest.IsText = append(rest.IsText, g.IsText[i])
		for j, row := range g.Rows {
			rest.Rows[j] = append(rest.Rows[j], row[i])
		}
	}
	return rest
}

// alignments joins one marker for each column, as Markdown and LaTeX declare how their columns are aligned.
func (g grid) alignments(left, right string) string {
	var markers strings.Builder
	for _, isText := range g.IsText {
		if isText {
			markers.WriteString(left)
		} else {
			markers.WriteString(right)
		}
	}
	return markers.String()
}

func escapeCells(cells []string, escape func(string) string) []string {
	escaped := make([]string, len(cells))
	for i, cell := range cells {
		escaped[i] = escape(cell)
	}
	return escaped
}
