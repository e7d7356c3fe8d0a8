package mixture

import (
	"fmt"
	"strings"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/base/license"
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
	// Examples is the sum of the next four fields. Three of them count the dropped examples by reason, and
	// Available counts the others.
	Examples     int64 `json:"examples"`
	Unfit        int64 `json:"unfit"`
	Contaminated int64 `json:"contaminated"`
	Duplicates   int64 `json:"duplicates"`
	Available    int64 `json:"available"`

	// Taken is the number of the source's rows in the mixture.
	Taken  int64 `json:"taken"`
	Tokens int64 `json:"tokens,omitzero"`
	// Share is its fraction of the mixture's rows, or of its tokens if the recipe has Tokens.
	Share float64 `json:"share"`
	// Epochs is Taken divided by Available.
	Epochs  float64 `json:"epochs"`
	License string  `json:"license"`
	// NonCommercial says that a licence rules out commercial use.
	NonCommercial bool `json:"non_commercial,omitzero"`
}

func (p *Part) dropped() int64 { return p.Unfit + p.Contaminated + p.Duplicates }

// whyDropped returns a text such as "3 contaminated, 1 repeated".
func (p *Part) whyDropped() string {
	var reasons []string
	if p.Contaminated > 0 {
		reasons = append(reasons, human.Number(p.Contaminated)+" contaminated")
	}
	if p.Duplicates > 0 {
		reasons = append(reasons, human.Number(p.Duplicates)+" repeated")
	}
	if p.Unfit > 0 {
		reasons = append(reasons, human.Number(p.Unfit)+" over max_tokens")
	}
	return strings.Join(reasons, ", ")
}

func (p *Plan) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

// finishPlan adds up what was drawn, and warns of what the user may not expect.
func (m *mixer) finishPlan() error {
	p := m.plan
	for _, s := range m.sources {
		p.Rows += s.Taken
		p.Tokens += s.Tokens
	}
	if p.Rows == 0 {
		return m.recipe.origin.errorAt(keyPath("tokens"), "no source's share is enough for one example")
	}
	shards := int64(m.options.Shards)
	if shards > p.Rows {
		return fault.Usagef("--shards %d is more than the mixture's %s", shards, human.Count(p.Rows, "row"))
	}

	total := m.recipe.amount(p.Rows, p.Tokens)
	for _, s := range m.sources {
		s.Share = float64(m.recipe.amount(s.Taken, s.Tokens)) / float64(total)
		s.Epochs = float64(s.Taken) / float64(s.Available)
		s.NonCommercial = license.IsNonCommercial(s.License)
		p.Sources = append(p.Sources, s.Part)
		m.warnOfShare(s)
	}
	if shards > 0 && p.Rows%shards != 0 {
		p.warn("%s do not divide by %d, so the shards differ by one row", human.Count(p.Rows, "row"), shards)
	}
	return nil
}

// warnOfShare warns if a source repeats its examples, or gives none though it should.
func (m *mixer) warnOfShare(s *source) {
	weight := m.recipe.Sources[s.index].Weight
	isSwitchedOff := weight != nil && *weight == 0
	switch {
	case s.Taken > s.Available:
		m.plan.warn("%s repeats: %s from %s; max_epochs makes that an error",
			s.Name, human.Count(s.Taken, "row"), human.Count(s.Available, "example"))
	case s.Taken == 0 && !isSwitchedOff:
		m.plan.warn("the share of %s is too small for one row", s.Name)
	}
}
