package stats

import (
	"fmt"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/internal/base/human"
)

// This file says what the format "table" shows. How that is fitted to the screen is in screen.go.

const (
	// maxDetailedRows is the most rows that a table can have and still be followed by the details of each.
	maxDetailedRows = 12
	// maxListedAnswerRunes is how much of each answer the details show.
	maxListedAnswerRunes = 30
)

// writeTerminal puts the longest tables first, so that the findings are still on the screen at the end.
func (s *Stats) writeTerminal(out *strings.Builder) {
	s.writeCounts(out)
	s.writeSizes(out)
	if s.hasAllFigures() {
		s.writeLegendAndDetails(out)
	}
	s.writeTaskTables(out)
	s.writeFindings(out)
	if s.Leaks != nil {
		s.writeLeaks(out)
	}
}

// writeCounts writes the main table. If the rows are named by a dataset and more, each dataset gets a table of its
// own with its name in the header, which saves a column.
func (s *Stats) writeCounts(out *strings.Builder) {
	writeParagraph(out, s.countCaption()+":")

	names := s.nameColumns()
	tablePerDataset := len(names) > 1 && names[0].heading == datasetHeading
	columns := slices.Concat(names, s.countColumns())
	if !tablePerDataset {
		writeTable(out, newGrid("", s.rows(), columns))
		return
	}
	for _, rows := range cutByDataset(s.rows()) {
		g := newGrid("", rows, columns[1:])
		g.Header[0] = rows[0].Dataset
		writeTable(out, g)
	}
}

// cutByDataset cuts the rows wherever the dataset changes.
func cutByDataset(rows []Split) [][]Split {
	var datasets [][]Split
	for len(rows) > 0 {
		end := 1
		for end < len(rows) && rows[end].Dataset == rows[0].Dataset {
			end++
		}
		datasets = append(datasets, rows[:end])
		rows = rows[end:]
	}
	return datasets
}

func (s *Stats) writeSizes(out *strings.Builder) {
	var phrases []string
	for _, size := range s.sizes() {
		phrases = append(phrases, size.Label+" "+size.Text)
	}
	writeParagraph(out, "In all: "+strings.Join(phrases, ", ")+".")
	out.WriteString("\n")
}

func (s *Stats) writeLegendAndDetails(out *strings.Builder) {
	text := legend
	if !s.hasRecords() {
		text = overlapLegend // a mixture has no baselines
	}

	rows := s.rows()
	if len(rows) > maxDetailedRows {
		advice := fmt.Sprintf("For tokens, lengths and answers, get down to %d rows with --select or --by, "+
			"or choose another --format.", maxDetailedRows)
		writeParagraph(out, text+" "+advice)
		out.WriteString("\n")
		return
	}

	writeParagraph(out, text)
	out.WriteString("\n")
	for i := range rows {
		s.writeDetails(out, &rows[i])
		out.WriteString("\n")
	}
}

// writeDetails writes the figures of a row that the main table has no room for.
func (s *Stats) writeDetails(out *strings.Builder, row *Split) {
	title := row.name()
	if row.Split == "" {
		title += ", " + scope(row.Covers)
	}
	writeParagraph(out, title)

	tokens := fmt.Sprintf("%s (%s), %s distinct", human.Number(row.Tokens), s.Tokenizer, human.Number(row.Vocabulary))
	if row.HeldOut != nil {
		tokens += ", " + unseenCell(row) + " unseen in train"
	}
	var answers []string
	for _, answer := range row.Answers {
		answers = append(answers, row.describeAnswer(answer, maxListedAnswerRunes))
	}

	details := []labeledText{
		{Label: "turns", Text: row.describeRoles(human.Number)},
		{Label: "tokens", Text: tokens},
		{Label: "prompts", Text: row.Prompts.describe()},
		{Label: "completions", Text: row.Completions.describe()},
		{Label: "candidates", Text: row.Candidates.describe()},
		{Label: "answers", Text: strings.Join(answers, ", ")},
	}
	for _, detail := range details {
		if detail.Text != "" {
			writeLabeled(out, fmt.Sprintf("  %-13s", detail.Label), detail.Text)
		}
	}
}

// describe returns the percentiles and a sparkline of the histogram, or "" if there are no lengths.
func (l Lengths) describe() string {
	if len(l.Histogram) == 0 {
		return ""
	}
	return fmt.Sprintf("min %d, p50 %d, p90 %d, p99 %d, max %d tokens: %s",
		l.Min, l.P50, l.P90, l.P99, l.Max, newHistogram(l.Histogram).sparkline())
}

func (s *Stats) writeTaskTables(out *strings.Builder) {
	for _, g := range s.taskGrids(s.presentTasks()) {
		writeParagraph(out, g.Caption+":")
		for _, band := range cutIntoBands(g) {
			writeTable(out, band)
		}
	}
}

func (s *Stats) writeFindings(out *strings.Builder) {
	if len(s.Findings) == 0 {
		return
	}
	out.WriteString("Findings:\n")
	for _, finding := range s.Findings {
		writeLabeled(out, fmt.Sprintf("  %-12s", finding.Kind), finding.Message)
	}
}

func (s *Stats) writeLeaks(out *strings.Builder) {
	out.WriteString("\n")
	pairs := human.Count(int64(len(s.Leaks))+s.MoreLeaks, "pair")
	writeParagraph(out, pairs+" of splits with data in common, "+s.matchedScope())
	for _, leak := range s.Leaks {
		out.WriteString("\n")
		writeParagraph(out, fmt.Sprintf("%s of %s (%s) in %s",
			human.Number(leak.A.Examples), leak.A.name(), human.Percent(leak.A.Examples, leak.A.Of), leak.B.name()))
		writeLabeled(out, "  e.g. ", leak.A.Sample+" = "+leak.B.Sample)
	}
	if s.MoreLeaks > 0 {
		out.WriteString("\n")
		writeParagraph(out, "and "+human.Count(s.MoreLeaks, "more pair")+", which --select can narrow down")
	}
}
