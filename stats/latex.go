package stats

import (
	"fmt"
	"strings"
)

// latexTable takes the columns' alignments, the caption, the header row and the other rows. A longtable has one
// header for its first page and one for the later pages.
const latexTable = `{\scriptsize\setlength{\tabcolsep}{3pt}
\begin{longtable}{%[1]s}
\caption{%[2]s} \\
\hline
%[3]s\hline
\endfirsthead
\hline
%[3]s\hline
\endhead
%[4]s\hline
\end{longtable}}

`

var latexEscaper = strings.NewReplacer(
	`\`, `\textbackslash{}`,
	"&", `\&`,
	"%", `\%`,
	"$", `\$`,
	"#", `\#`,
	"_", `\_`,
	"{", `\{`,
	"}", `\}`,
	"~", `\textasciitilde{}`,
	"^", `\textasciicircum{}`,
	"<", `\textless{}`,
	">", `\textgreater{}`,
	"|", `\textbar{}`,
	// At the start of a row, these two would be read as an argument of the \\ that ends the row before.
	"[", "{[}",
	"*", "{*}",
	// Two hyphens would become a dash.
	"--", "-{}-",
)

// writeLaTeX writes the tables. So that they fit a page, it leaves out the families without examples, and the
// widest columns.
func (s *Stats) writeLaTeX(out *strings.Builder) {
	out.WriteString(`% Needs \usepackage{longtable}.` + "\n")
	for _, g := range s.taskGrids(s.presentTasks()) {
		writeLaTeXTable(out, g)
	}
	writeLaTeXTable(out, s.countGrid().withoutColumns(familiesHeading))
	if s.hasAllFigures() {
		writeLaTeXTable(out, s.tokenGrid().withoutColumns(candidatesHeading, topAnswerHeading))
	}
	if s.Leaks != nil {
		writeLaTeXTable(out, s.leakGrid(s.Leaks).withoutColumns(sampleHeading, otherSampleHeading))
	}
}

func writeLaTeXTable(out *strings.Builder, g grid) {
	var rows strings.Builder
	for _, row := range g.Rows {
		rows.WriteString(latexRow(row))
	}
	fmt.Fprintf(out, latexTable, g.alignments("l", "r"), escapeLaTeX(g.Caption), latexRow(g.Header), rows.String())
}

func latexRow(cells []string) string {
	return strings.Join(escapeCells(cells, escapeLaTeX), " & ") + ` \\` + "\n"
}

func escapeLaTeX(text string) string {
	return latexEscaper.Replace(oneLine(text))
}
