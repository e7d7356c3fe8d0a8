package mixture

import (
	"fmt"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/human"
)

// Plan says what a mixture holds. The manifest schema describes each field.
type Plan struct {
	Rows int64 `json:"rows"`
	// Tokens, here and in a Part, is 0 unless the recipe has Tokens or a Tokenizer.
	Tokens   int64    `json:"tokens,omitzero"`
	Sources  []Part   `json:"sources"`
	Warnings []string `json:"warnings,omitzero"`
}

// Part is what a source gives to a mixture.
type Part struct {
	Name string `json:"name"`
	// Examples is the sum of the next four: those that are dropped, for three reasons, and the others.
	Examples     int64 `json:"examples"`
	Unfit        int64 `json:"unfit"`
	Contaminated int64 `json:"contaminated"`
	Duplicates   int64 `json:"duplicates"`
	Available    int64 `json:"available"`

	Taken   int64   `json:"taken"`
	Tokens  int64   `json:"tokens,omitzero"`
	Share   float64 `json:"share"`
	Epochs  float64 `json:"epochs"`
	License string  `json:"license"`
}

func (p *Part) dropped() int64 { return p.Unfit + p.Contaminated + p.Duplicates }

func (p *Part) whyDropped() string {
	var reasons []string
	for i, count := range []int64{p.Contaminated, p.Duplicates, p.Unfit} {
		if count > 0 {
			reasons = append(reasons, human.Number(count)+[...]string{" contaminated", " repeated", " over max_tokens"}[i])
		}
	}
	return strings.Join(reasons, ", ")
}

func (p *Plan) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

func (m *mixer) finishPlan() error {
	p, r := m.plan, &m.recipe
	for _, s := range m.sources {
		p.Rows, p.Tokens = p.Rows+s.Taken, p.Tokens+s.Tokens
	}
	switch {
	case p.Rows == 0:
		return r.origin.errorf(at("tokens"), "no source's share is enough for one example")
	case int64(m.Shards) > p.Rows:
		return fault.Usagef("--shards %d is more than the mixture's %s", m.Shards, human.Count(p.Rows, "row"))
	}
	for i, s := range m.sources {
		s.Share, s.Epochs = float64(m.weigh(s.Taken, s.Tokens))/float64(m.weigh(p.Rows, p.Tokens)), float64(s.Taken)/float64(s.Available)
		if weight := r.Sources[i].Weight; s.Taken > s.Available {
			p.warn("%s repeats: %s from %s; max_epochs makes that an error", s.Name, human.Count(s.Taken, "row"), human.Count(s.Available, "example"))
		} else if s.Taken == 0 && (weight == nil || *weight > 0) {
			p.warn("the share of %s is too small for one row", s.Name)
		}
		p.Sources = append(p.Sources, *s.Part)
	}
	if m.Shards > 0 && p.Rows%int64(m.Shards) != 0 {
		p.warn("%s do not divide by %d, so the shards differ by one row", human.Count(p.Rows, "row"), m.Shards)
	}
	return nil
}

// table returns the plan with its texts escaped.
func (p *Plan) table(escape func(string) string) table.Writer {
	t := table.NewWriter()
	t.AppendHeader(table.Row{"source", "examples", "dropped", "available", "taken", "tokens", "share", "epochs", "licence"})
	for _, s := range p.Sources {
		t.AppendRow(table.Row{
			escape(s.Name), human.Number(s.Examples), human.Number(s.dropped()), human.Number(s.Available), human.Number(s.Taken),
			human.Number(s.Tokens), fmt.Sprintf("%.1f%%", 100*s.Share), fmt.Sprintf("%.2f", s.Epochs), escape(s.License),
		})
	}
	var columns []table.ColumnConfig
	for number := 2; number <= 8; number++ {
		columns = append(columns, table.ColumnConfig{Number: number, Align: text.AlignRight, AlignHeader: text.AlignRight, Hidden: number == 6 && p.Tokens == 0})
	}
	t.SetColumnConfigs(columns)
	t.SetStyle(human.Frameless())
	t.SuppressTrailingSpaces()
	return t
}

// notes says what the table has no room for.
func (p *Plan) notes(escape func(string) string) (lines []string) {
	for _, s := range p.Sources {
		if s.dropped() > 0 {
			lines = append(lines, "Dropped from "+escape(s.Name)+": "+s.whyDropped()+".")
		}
	}
	total := "In all: " + human.Count(p.Rows, "row")
	if p.Tokens > 0 {
		total += ", " + human.Count(p.Tokens, "token")
	}
	return append(lines, total+".")
}

// String returns the plan as a table for a terminal, without its warnings.
func (p *Plan) String() string {
	return p.table(human.OneLine).Render() + "\n\n" + strings.Join(p.notes(human.OneLine), "\n") + "\n"
}

func (p *Plan) markdown() string {
	// The table escapes its own bars.
	cell := func(text string) string { return strings.ReplaceAll(human.Markdown(text), `\|`, "|") }
	return p.table(cell).RenderMarkdown() + "\n\n- " + strings.Join(p.notes(human.Markdown), "\n- ") + "\n"
}
