package stats

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/unified"
)

// Markdown, LaTeX and CSV.

// joinCells escapes the cells of a row, and joins them.
func joinCells(cells []string, escape func(string) string, separator string) string {
	escaped := make([]string, len(cells))
	for i, cell := range cells {
		escaped[i] = escape(cell)
	}
	return strings.Join(escaped, separator)
}

func (g grid) alignments(words, numbers string) (all string) {
	for _, isWords := range g.Words {
		if isWords {
			all += words
		} else {
			all += numbers
		}
	}
	return all
}

func (s *Stats) writeMarkdown(out *strings.Builder) {
	section := func(title string, grids ...grid) {
		fmt.Fprintf(out, "## %s\n\n", title)
		for _, g := range grids {
			fmt.Fprintf(out, "%s:\n\n| %s |\n|%s\n", human.Markdown(g.Caption), joinCells(g.Header, human.Markdown, " | "), g.alignments(" --- |", " ---: |"))
			for _, row := range g.Rows {
				fmt.Fprintf(out, "| %s |\n", joinCells(row, human.Markdown, " | "))
			}
			out.WriteString("\n")
		}
	}
	if len(s.Findings) > 0 {
		out.WriteString("## Findings\n\n")
		for _, f := range s.Findings {
			fmt.Fprintf(out, "- **%s**: %s\n", human.Markdown(f.Kind), human.Markdown(f.Message))
		}
		out.WriteString("\n")
	}
	section("Tasks", s.taskGrids(unified.Tasks())...)
	if section("Splits", s.countGrid()); s.full() {
		out.WriteString(legend + "\n\n")
		section("Text", s.textGrid())
	}
	if s.Leaks != nil {
		section("Leaks", s.leakGrid(s.Leaks))
	}
}

// A row that starts with [ or * would be read as an argument of the \\ before it.
var latexEscapes = strings.NewReplacer(
	`\`, `\textbackslash{}`, "&", `\&`, "%", `\%`, "$", `\$`, "#", `\#`, "_", `\_`, "{", `\{`, "}", `\}`, "[", "{[}", "*", "{*}",
	"~", `\textasciitilde{}`, "^", `\textasciicircum{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`, "--", "-{}-")

func latex(text string) string { return latexEscapes.Replace(oneLine(text)) }

// writeLaTeX keeps to what fits a page: the families that have examples, and no answers or sample ids.
func (s *Stats) writeLaTeX(out *strings.Builder) {
	grids := append(s.taskGrids(s.presentTasks()), s.countGrid().without(1))
	if s.full() {
		grids = append(grids, s.textGrid().without(2))
	}
	if s.Leaks != nil {
		grids = append(grids, s.leakGrid(s.Leaks).without(2))
	}
	out.WriteString("% Needs \\usepackage{longtable}.\n")
	for _, g := range grids {
		header := "\\hline\n" + joinCells(g.Header, latex, " & ") + " \\\\\n\\hline\n"
		fmt.Fprintf(out, "{\\scriptsize\\setlength{\\tabcolsep}{3pt}\n\\begin{longtable}{%s}\n\\caption{%s} \\\\\n%s\\endfirsthead\n%s\\endhead\n",
			g.alignments("l", "r"), latex(g.Caption), header, header)
		for _, row := range g.Rows {
			out.WriteString(joinCells(row, latex, " & ") + " \\\\\n")
		}
		out.WriteString("\\hline\n\\end{longtable}}\n\n")
	}
}

// without returns the table less its last n columns.
func (g grid) without(n int) grid {
	end := len(g.Header) - n
	rest := grid{Caption: g.Caption, Header: g.Header[:end], Words: g.Words[:end]}
	for _, row := range g.Rows {
		rest.Rows = append(rest.Rows, row[:end])
	}
	return rest
}

// inert keeps a spreadsheet from taking a cell for a formula.
func inert(cell string) string {
	if trimmed := strings.TrimLeft(cell, " "); trimmed != "" && strings.ContainsRune("=+-@\t\r\n＝＋－＠", []rune(trimmed)[0]) {
		return "'" + cell
	}
	return cell
}

func (s *Stats) writeCSV(out io.Writer) error {
	digits := func(n int64) string { return strconv.FormatInt(n, 10) }
	var g grid
	if s.Leaks != nil {
		for _, side := range []string{"a.", "b."} {
			g.Header = append(g.Header, side+"dataset", side+"subset", side+"split", side+"examples", side+"of", side+"sample")
		}
		for _, l := range s.Leaks {
			var row []string
			for _, side := range []Side{l.A, l.B} {
				row = append(row, side.Dataset, side.Subset, side.Split, digits(side.Examples), digits(side.Of), side.Sample)
			}
			g.Rows = append(g.Rows, row)
		}
	} else {
		rows, _ := s.shown()
		g = newGrid("", rows, s.nameColumns(), []column{
			{head: "covers", cell: func(s *Split) string {
				if s.Covers == nil {
					return s.Split
				}
				return strings.Join(s.Covers, " ")
			}},
			{head: "roles", cell: func(s *Split) string { return roleWords(s, digits) }},
			{head: "top_answer", cell: func(s *Split) string { return append(slices.Clip(s.Answers), Answer{})[0].Text }},
		})
		for _, f := range new(Split).figures() {
			g.Header = append(g.Header, f.name)
		}
		for i := range rows {
			for _, f := range rows[i].figures() {
				g.Rows[i] = append(g.Rows[i], f.text())
			}
		}
	}
	for _, row := range g.Rows {
		for i, cell := range row {
			row[i] = inert(human.Escape(cell))
		}
	}
	return csv.NewWriter(out).WriteAll(append([][]string{g.Header}, g.Rows...))
}
