package tokenize

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/internal/base/chattemplate"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/base/pretrained"
	"github.com/babizoo/babizoo/internal/data/tokenized"
	"github.com/babizoo/babizoo/unified"
)

// Summary says what Run wrote.
type Summary struct {
	// FolderWarnings are about the output folder, such as for an edited file that was moved aside.
	FolderWarnings []unified.Finding

	pack   int
	splits []splitTotals
	notes  notes
}

type splitTotals struct {
	name string
	tokenized.Totals
}

// notes counts what is unusual about some examples.
type notes struct {
	speltTokens   int64
	unknownTokens int64
	// problems has the examples that each problem was met in.
	problems map[problem]occurrences
}

// problem is something to warn of.
type problem struct {
	what, advice string
}

type occurrences struct {
	examples int64
	firstID  string
}

func (n *notes) addRow(id string, encoded pretrained.Encoded, takesLoss bool) {
	n.speltTokens += int64(encoded.SpeltTokens)
	once := occurrences{examples: 1, firstID: id}
	for _, dropped := range encoded.Dropped {
		p := problem{what: "the chat template drops " + dropped}
		if dropped == chattemplate.DroppedSystem {
			p.advice = "; " + chattemplate.SystemAdvice
		}
		n.addProblem(p, once)
	}
	if encoded.LacksEnd {
		n.addProblem(problem{what: "the chat template writes no end token after a reply"}, once)
	}
	if !takesLoss {
		n.addProblem(problem{what: "no token takes loss"}, once)
	}
}

func (n *notes) addProblem(p problem, later occurrences) {
	if n.problems == nil {
		n.problems = map[problem]occurrences{}
	}
	if earlier, isKnown := n.problems[p]; isKnown {
		later = occurrences{examples: earlier.examples + later.examples, firstID: earlier.firstID}
	}
	n.problems[p] = later
}

func (n *notes) add(later notes) {
	n.speltTokens += later.speltTokens
	n.unknownTokens += later.unknownTokens
	for p, met := range later.problems {
		n.addProblem(p, met)
	}
}

// Warnings returns a line for each kind of thing that the user may not expect.
func (s *Summary) Warnings() []string {
	var warnings []string
	for p, met := range maps.All(s.notes.problems) {
		warnings = append(warnings, fmt.Sprintf("%s in %s, such as %s%s",
			p.what, human.Count(met.examples, "example"), met.firstID, p.advice))
	}
	slices.Sort(warnings)
	return warnings
}

func (s *Summary) totals() tokenized.Totals {
	var all tokenized.Totals
	for _, split := range s.splits {
		all.Add(split.Totals)
	}
	return all
}

// cells returns the table of the splits, with its heading.
func (s *Summary) cells() [][]string {
	rows := [][]string{{"split", "examples", "tokens", "with loss"}}
	if s.pack > 0 {
		rows[0] = append(rows[0], "rows", "fill")
	}
	for _, split := range s.splits {
		row := []string{split.name, human.Number(split.Examples), human.Number(split.Tokens)}
		row = append(row, human.Number(split.LossTokens))
		if s.pack > 0 {
			row = append(row, human.Number(split.Rows), human.Percent(split.Tokens, split.Rows*int64(s.pack)))
		}
		rows = append(rows, row)
	}
	return rows
}

// remarks returns a line for each count that is not 0.
func (s *Summary) remarks() string {
	var text strings.Builder
	if count := s.notes.speltTokens; count > 0 {
		fmt.Fprintf(&text, "Encoded as plain text: %s that the text spells.\n", human.Count(count, "special token"))
	}
	if count := s.notes.unknownTokens; count > 0 {
		fmt.Fprintf(&text, "The vocabulary cannot spell some of the text: %s.\n", human.Count(count, "unknown token"))
	}
	return text.String()
}

// Text returns the summary for a terminal. out is the name of the output folder.
func (s *Summary) Text(out string) string {
	all := s.totals()
	return fmt.Sprintf("%s%sWrote %s: %s, %s.\n", human.Table(1, s.cells()), s.remarks(),
		out, human.Count(all.Rows, "row"), human.Count(all.Tokens, "token"))
}

// describe returns the end of the card.
func (j *job) describe() string {
	var text strings.Builder
	text.WriteString("## Tokens\n\n")
	switch {
	case j.Format == tokenized.Megatron:
		text.WriteString("Each split is a `.bin` and an `.idx` in Megatron's format, with a document for each row.\n")
	case j.Seq2Seq:
		text.WriteString("`input_ids` is the prompt, for an encoder, and `labels` the completion, for a decoder.\n")
	default:
		text.WriteString("`labels` is `input_ids`, with -100 where a token takes no loss. Nothing is shifted.\n")
	}
	if j.Pack > 0 {
		fmt.Fprintf(&text, "A row holds whole examples, and %s at most.\n", human.Count(j.Pack, "token"))
	}
	if j.Pack > 0 && j.Format == tokenized.Parquet {
		text.WriteString("`id` and `seq_lengths` have an entry for each.\n")
	}
	text.WriteString("The ids are those of `tokenizer.json`, which is a copy of the model's, under its own terms.\n")

	fmt.Fprintf(&text, "\n```\n%s%s```\n", human.Table(1, j.summary.cells()), j.summary.remarks())
	for _, warning := range j.summary.Warnings() {
		fmt.Fprintf(&text, "\nWarning: %s.\n", human.Markdown(warning))
	}
	return text.String()
}
