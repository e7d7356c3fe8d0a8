package stats

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/babizoo/babizoo/internal/base/human"
)

const (
	screenWidth = 100
	// A long table repeats its header, and only a short one has the details of its rows below it.
	screenRows, detailedRows = 40, 12
)

// writeTerminal puts the longest tables first, so that the findings are on the screen at the end.
func (s *Stats) writeTerminal(out *strings.Builder) {
	rows, unit := s.shown()
	paragraph(out, "", "Counts per "+unit+", "+s.over()+":")
	names := s.nameColumns()
	if len(names) == 1 || names[0].head != "dataset" {
		draw(out, newGrid("", rows, names, s.countColumns()))
	} else {
		for start, end := 0, 0; start < len(rows); start = end {
			for end < len(rows) && rows[end].Dataset == rows[start].Dataset {
				end++
			}
			g := newGrid("", rows[start:end], names[1:], s.countColumns())
			g.Header[0] = rows[start].Dataset
			draw(out, g)
		}
	}
	paragraph(out, "", "In all: "+joinSizes(s.sizes())+".")
	if out.WriteString("\n"); s.full() {
		legend := legend
		if !s.hasRecords() { // and so no baselines
			legend, _, _ = strings.Cut(legend, " majority")
		}
		if len(rows) > detailedRows {
			paragraph(out, "", fmt.Sprintf("%s For tokens, lengths and answers, get down to %d rows with --select or --by, or choose another --format.", legend, detailedRows))
		} else {
			paragraph(out, "", legend)
		}
		for i := 0; i < len(rows) && len(rows) <= detailedRows; i++ {
			s.writeDetails(out, &rows[i])
		}
		out.WriteString("\n")
	}
	for _, g := range s.taskGrids(s.presentTasks()) {
		paragraph(out, "", g.Caption+":")
		for _, band := range bands(g) {
			draw(out, band)
		}
	}
	if len(s.Findings) > 0 {
		out.WriteString("Findings:\n")
	}
	for _, f := range s.Findings {
		paragraph(out, fmt.Sprintf("  %-12s", f.Kind), f.Message)
	}
	if s.Leaks != nil {
		out.WriteString("\n")
		paragraph(out, "", human.Count(len(s.Leaks), "pair")+" of splits with data in common, "+s.over())
	}
	for _, l := range s.Leaks {
		out.WriteString("\n")
		paragraph(out, "", fmt.Sprintf("%s of %s (%s) in %s", human.Number(l.A.Examples), l.A.name(), human.Percent(l.A.Examples, l.A.Of), l.B.name()))
		paragraph(out, "  e.g. ", l.A.Sample+" = "+l.B.Sample)
	}
}

// paragraph wraps a text to the screen, after a label that its further lines are indented by.
func paragraph(out *strings.Builder, label, words string) {
	for line := range strings.SplitSeq(text.WrapSoft(oneLine(words), screenWidth-len(label)), "\n") {
		out.WriteString(strings.TrimRight(label+line, " ") + "\n")
		label = strings.Repeat(" ", len(label))
	}
}

func joinSizes(sizes []sized) string {
	var words []string
	for _, size := range sizes {
		words = append(words, size.Label+" "+size.Text)
	}
	return strings.Join(words, ", ")
}

func oneLine(words string) string { return strings.ReplaceAll(human.OneLine(words), "\t", `\t`) }

func (s *Stats) writeDetails(out *strings.Builder, row *Split) {
	out.WriteString("\n")
	if row.Split == "" {
		paragraph(out, "", row.name()+", over the splits "+strings.Join(row.Covers, ", "))
	} else {
		paragraph(out, "", row.name())
	}
	detail := func(label, words string) {
		if words != "" {
			paragraph(out, fmt.Sprintf("  %-13s", label), words)
		}
	}
	detail("turns", roleWords(row, human.Number))
	words := fmt.Sprintf("%s (%s), %s distinct", human.Number(row.Tokens), s.Tokenizer, human.Number(row.Vocabulary))
	if row.HeldOut != nil {
		words += ", " + unseenColumn.cell(row) + " unseen in train"
	}
	detail("tokens", words)
	detail("prompts", row.Prompts.words())
	detail("completions", row.Completions.words())
	detail("candidates", row.Candidates.words())
	var answers []string
	for _, a := range row.Answers {
		answers = append(answers, a.words(row, 30))
	}
	detail("answers", strings.Join(answers, ", "))
}

// words gives the percentiles, and the histogram as a line of bars.
func (l Lengths) words() string {
	if len(l.Histogram) == 0 {
		return ""
	}
	bars, line := []rune("▁▂▃▄▅▆▇█"), []rune{}
	bins, tallest := dense(l.Histogram)
	for _, bin := range bins {
		if bin.Examples == 0 {
			line = append(line, '_')
		} else {
			line = append(line, bars[bin.Examples*int64(len(bars)-1)/tallest])
		}
	}
	return fmt.Sprintf("min %d, p50 %d, p90 %d, p99 %d, max %d tokens: %d %s %d",
		l.Min, l.P50, l.P90, l.P99, l.Max, bins[0].From, string(line), bins[len(bins)-1].To)
}

// dense adds up bins in any order, fills the gaps between them with empty ones, and finds the largest count.
func dense(sparse []Bin) (bins []Bin, tallest int64) {
	sparse = slices.SortedFunc(slices.Values(sparse), func(a, b Bin) int { return a.From - b.From })
	for _, bin := range sparse {
		if bins == nil {
			bins = []Bin{{From: bin.From, To: bin.To}}
		}
		for to := bins[len(bins)-1].To; to < bin.From; to = 2*to + 1 {
			bins = append(bins, Bin{From: to + 1, To: 2*to + 1})
		}
		bins[len(bins)-1].Examples += bin.Examples
		tallest = max(tallest, bins[len(bins)-1].Examples)
	}
	return bins, tallest
}

// widths returns the columns' widths, and the table's with one space between them.
func (g grid) widths() (widths []int, sum int) {
	widths = make([]int, len(g.Header))
	for _, row := range append([][]string{g.Header}, g.Rows...) {
		for i, cell := range row {
			widths[i] = max(widths[i], text.StringWidthWithoutEscSequences(oneLine(cell)))
		}
	}
	for _, width := range widths {
		sum += width + 1
	}
	return widths, sum - 1
}

// bands cuts a table that is too wide into several, each with its first column.
func bands(g grid) (all []grid) {
	widths, _ := g.widths()
	for start, end := 1, 1; start < len(widths); start = end {
		for used := min(widths[0], screenWidth/3); end < len(widths) && used+1+widths[end] <= screenWidth; end++ {
			used += 1 + widths[end]
		}
		band := grid{Header: slices.Concat(g.Header[:1], g.Header[start:end]), Words: slices.Concat(g.Words[:1], g.Words[start:end])}
		for _, row := range g.Rows {
			band.Rows = append(band.Rows, slices.Concat(row[:1], row[start:end]))
		}
		all = append(all, band)
	}
	return all
}

// draw writes a table without a frame. Where it is too wide, its longest names wrap.
func draw(out *strings.Builder, g grid) {
	widths, sum := g.widths()
	gap := " "
	if sum+len(widths)-1 <= screenWidth {
		gap = "  "
	}
	for ; sum > screenWidth; sum-- {
		widest := 0
		for i, width := range widths {
			if g.Words[i] && width > widths[widest] {
				widest = i
			}
		}
		widths[widest] = max(widths[widest]-1, 1)
	}
	style := human.Frameless()
	style.Box.PaddingRight = gap
	var columns []table.ColumnConfig
	for i, width := range widths {
		c := table.ColumnConfig{Number: i + 1, WidthMin: width, WidthMax: width, Align: text.AlignRight, AlignHeader: text.AlignRight}
		if g.Words[i] {
			c.Align, c.AlignHeader = text.AlignLeft, text.AlignLeft
		}
		columns = append(columns, c)
	}
	cells := func(texts []string) (row table.Row) {
		for _, cell := range texts {
			row = append(row, oneLine(cell))
		}
		return row
	}
	for start, end := 0, 0; start < len(g.Rows); start = end {
		t := table.NewWriter()
		t.SetStyle(style)
		t.SuppressTrailingSpaces()
		t.SetColumnConfigs(columns)
		t.AppendHeader(cells(g.Header))
		// The rows of one subset stay together.
		for ; end < len(g.Rows) && (end-start < screenRows || g.Rows[end][0] == g.Rows[end-1][0]); end++ {
			t.AppendRow(cells(g.Rows[end]))
		}
		out.WriteString(t.Render() + "\n\n")
	}
}
