package stats

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/babizoo/babizoo/internal/base/human"
)

// formulaStarts are the characters that make a spreadsheet run a cell as a formula, with their full-width forms.
const formulaStarts = "=+-@\t\r\n＝＋－＠"

func (s *Stats) writeCSV(out io.Writer) error {
	g := s.csvGrid()
	records := [][]string{g.Header}
	for _, row := range g.Rows {
		records = append(records, escapeCells(row, escapeCSV))
	}
	return csv.NewWriter(out).WriteAll(records)
}

// csvGrid returns the one table that the file holds.
func (s *Stats) csvGrid() grid {
	if s.Leaks != nil {
		return csvLeakGrid(s.Leaks)
	}

	columns := append(s.nameColumns(),
		textColumn("covers", csvCoversCell),
		textColumn("roles", func(s *Split) string { return s.describeRoles(digits) }),
		textColumn("top_answer", csvTopAnswerCell),
	)
	rows := s.rows()
	g := newGrid("", rows, columns)

	// Every split has the same figures, so an empty one gives their names.
	for _, f := range new(Split).figures() {
		g.Header = append(g.Header, f.name)
	}
	for i := range rows {
		for _, f := range rows[i].figures() {
			g.Rows[i] = append(g.Rows[i], f.text())
		}
	}
	return g
}

func csvCoversCell(s *Split) string {
	if s.Covers == nil {
		return s.Split
	}
	return strings.Join(s.Covers, " ")
}

func csvTopAnswerCell(s *Split) string {
	if len(s.Answers) == 0 {
		return ""
	}
	return s.Answers[0].Text
}

func csvLeakGrid(leaks []Leak) grid {
	g := grid{Header: []string{
		"a.dataset", "a.subset", "a.split", "a.examples", "a.of", "a.sample",
		"b.dataset", "b.subset", "b.split", "b.examples", "b.of", "b.sample",
	}}
	for _, leak := range leaks {
		g.Rows = append(g.Rows, append(csvSideCells(leak.A), csvSideCells(leak.B)...))
	}
	return g
}

func csvSideCells(side Side) []string {
	return []string{side.Dataset, side.Subset, side.Split, digits(side.Examples), digits(side.Of), side.Sample}
}

// digits formats a number without the commas that human.Number adds.
func digits(n int64) string {
	return strconv.FormatInt(n, 10)
}

// escapeCSV makes control characters visible, and puts a ' before a cell that looks like a formula. Quoting is left
// to encoding/csv.
func escapeCSV(cell string) string {
	cell = human.Escape(cell)
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(cell, " "))
	if strings.ContainsRune(formulaStarts, first) {
		return "'" + cell
	}
	return cell
}
