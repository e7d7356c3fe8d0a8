package mixture

import (
	"fmt"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/base/license"
)

// String returns the plan as a table for a terminal, without its warnings.
func (p *Plan) String() string {
	notes := strings.Join(p.notes(human.OneLine), "\n")
	return p.table(human.OneLine).Render() + "\n\n" + notes + "\n"
}

// markdown returns the plan for the dataset card.
func (p *Plan) markdown() string {
	// The table library escapes the bars in a cell itself.
	escapeCell := func(cell string) string { return strings.ReplaceAll(human.Markdown(cell), `\|`, "|") }
	notes := "- " + strings.Join(p.notes(human.Markdown), "\n- ")
	return p.table(escapeCell).RenderMarkdown() + "\n\n" + notes + "\n"
}

// table returns a row for each source. Names and licences go through escape.
func (p *Plan) table(escape func(string) string) table.Writer {
	t := table.NewWriter()
	t.AppendHeader(table.Row{
		"source", "examples", "dropped", "validation", "available", "taken", "tokens", "share", "loss share",
		"epochs", "licence",
	})
	for _, s := range p.Sources {
		t.AppendRow(table.Row{
			escape(s.Name),
			human.Number(s.Examples),
			human.Number(s.dropped()),
			human.Number(s.Validation),
			human.Number(s.Available),
			human.Number(s.Taken),
			human.Number(s.Tokens),
			fmt.Sprintf("%.1f%%", 100*s.Share),
			fmt.Sprintf("%.1f%%", 100*s.LossShare),
			fmt.Sprintf("%.2f", s.Epochs),
			escape(s.License),
		})
	}

	var columns []table.ColumnConfig
	isHidden := map[string]bool{"tokens": p.Tokens == 0, "validation": p.Validation == 0}
	numbers := []string{
		"examples", "dropped", "validation", "available", "taken", "tokens", "share", "loss share", "epochs",
	}
	for _, name := range numbers {
		columns = append(columns, table.ColumnConfig{
			Name:        name,
			Align:       text.AlignRight,
			AlignHeader: text.AlignRight,
			Hidden:      isHidden[name],
		})
	}
	t.SetColumnConfigs(columns)
	t.SetStyle(human.Frameless())
	t.SuppressTrailingSpaces()
	return t
}

// notes returns the lines below the table: why examples were dropped, what max_tokens did, which sources are not for
// commercial use, and the totals.
func (p *Plan) notes(escape func(string) string) []string {
	var lines []string
	for _, s := range p.Sources {
		if s.dropped() > 0 {
			lines = append(lines, "Dropped from "+escape(s.Name)+": "+s.whyDropped()+".")
		}
	}
	for _, s := range p.Sources {
		if s.Shortened > 0 {
			lines = append(lines, fmt.Sprintf("Shortened in %s: %s, of which %s lost support.",
				escape(s.Name), human.Count(s.Shortened, "row"), human.Number(s.LostSupport)))
		}
	}
	for _, s := range p.Sources {
		if s.NonCommercial {
			lines = append(lines, "The source "+escape(s.Name)+" is "+license.NonCommercialMark+".")
		}
	}

	total := "In all: " + human.Count(p.Rows, "row")
	if p.Tokens > 0 {
		total += ", " + human.Count(p.Tokens, "token")
	}
	if p.Validation > 0 {
		total += ", and " + human.Count(p.Validation, "row") + " for validation"
	}
	return append(lines, total+".")
}
