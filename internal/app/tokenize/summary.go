package tokenize

import (
	"fmt"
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

// add counts the next part.
func (s *Summary) add(split string, done *receipt) {
	if len(s.splits) == 0 || s.splits[len(s.splits)-1].name != split {
		s.splits = append(s.splits, splitTotals{name: split})
	}
	s.splits[len(s.splits)-1].Add(done.Totals)
	s.notes.add(done.Notes)
}

// notes counts what is unusual about some examples. The fields are exported for the JSON of a receipt.
type notes struct {
	SpeltTokens   int64
	UnknownTokens int64
	// Problems has the examples that each thing to warn of was met in.
	Problems map[string]occurrences
}

type occurrences struct {
	Examples int64
	FirstID  string
}

// templateDrops starts the problem of a chat that loses something.
const templateDrops = "the chat template drops "

func (n *notes) addRow(id string, encoded pretrained.Encoded, takesLoss bool) {
	n.SpeltTokens += int64(encoded.SpeltTokens)
	once := occurrences{Examples: 1, FirstID: id}
	for _, dropped := range encoded.Dropped {
		n.addProblem(templateDrops+dropped, once)
	}
	if encoded.LacksEnd {
		n.addProblem("the chat template writes no end token after a reply", once)
	}
	if !takesLoss {
		n.addProblem("no token takes loss", once)
	}
}

func (n *notes) addProblem(problem string, later occurrences) {
	if n.Problems == nil {
		n.Problems = map[string]occurrences{}
	}
	if earlier, isKnown := n.Problems[problem]; isKnown {
		later = occurrences{Examples: earlier.Examples + later.Examples, FirstID: earlier.FirstID}
	}
	n.Problems[problem] = later
}

func (n *notes) add(later notes) {
	n.SpeltTokens += later.SpeltTokens
	n.UnknownTokens += later.UnknownTokens
	for problem, met := range later.Problems {
		n.addProblem(problem, met)
	}
}

// Warnings returns a line for each kind of thing that the user may not expect.
func (s *Summary) Warnings() []string {
	var warnings []string
	for problem, met := range s.notes.Problems {
		warning := fmt.Sprintf("%s in %s, such as %s", problem, human.Count(met.Examples, "example"), met.FirstID)
		if problem == templateDrops+chattemplate.DroppedSystem {
			warning += "; " + chattemplate.SystemAdvice
		}
		warnings = append(warnings, warning)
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
	if count := s.notes.SpeltTokens; count > 0 {
		fmt.Fprintf(&text, "Encoded as plain text: %s that the text spells.\n", human.Count(count, "special token"))
	}
	if count := s.notes.UnknownTokens; count > 0 {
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
