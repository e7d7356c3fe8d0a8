// Package show writes records with their examples, and training rows, for people to read.
package show

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

const indent = "    "

// A prompt repeats the dialog above it, so of a long one only the first and last lines are shown.
const (
	promptHeadLines = 2
	promptTailLines = 6
	// minHiddenLines is 2 because the notice of what is hidden takes a line too.
	minHiddenLines = 2
)

// JSON writes the record as one line, in the form of the record schema.
func JSON(out io.Writer, r *unified.Record) error {
	w := unified.NewJSONLWriter(out)
	if err := w.Write(r); err != nil {
		return err
	}
	return w.Close()
}

// Text writes the record, turn by turn, and then its examples. Control characters are escaped.
func Text(out io.Writer, r *unified.Record, linearizer *linearize.Linearizer) error {
	var text strings.Builder
	writeHeader(&text, r)
	text.WriteString("\n")
	width := roleWidth(r)
	for i, turn := range r.Dialog {
		writeTurn(&text, i, turn, width)
	}
	for example, err := range linearizer.Examples(r) {
		if finding := findings.As(err); finding != nil && finding.Rule == "limit" {
			text.WriteString("\n  (the record's later examples are too long to show)\n")
			break
		}
		if err != nil {
			return err
		}
		text.WriteString("\n")
		writeExample(&text, example)
	}
	_, err := io.WriteString(out, human.Escape(text.String()))
	return err
}

// writeHeader writes all of the record but its dialog.
func writeHeader(out *strings.Builder, r *unified.Record) {
	out.WriteString(r.ID)
	if r.Source != nil {
		fmt.Fprintf(out, "  (%s:%d)", r.Source.File, r.Source.Line)
	}
	out.WriteString("\n")

	// Clearing a field leaves it out of the JSON, and so out of the list. The id has the dataset,
	// subset and split in it.
	rest := *r
	rest.ID = ""
	rest.Dataset = ""
	rest.Subset = ""
	rest.Split = ""
	rest.Source = nil
	rest.Dialog = nil
	hasKnowledgeText := r.Knowledge != nil && r.Knowledge.Text != nil
	if hasKnowledgeText {
		rest.Knowledge = nil
	}
	writeFields(out, "  ", rest)

	if hasKnowledgeText {
		out.WriteString("  knowledge:\n")
		writeBlock(out, indent, indent, *r.Knowledge.Text)
	}
}

// roleWidth returns the width of the column of roles. INSTRUCTION is the only one of ours that needs more than usual.
func roleWidth(r *unified.Record) int {
	const usual = 9
	if slices.ContainsFunc(r.Dialog, func(turn unified.Turn) bool { return turn.Has(unified.Instruction) }) {
		return len(unified.Instruction)
	}
	return usual
}

func writeTurn(out *strings.Builder, index int, turn unified.Turn, width int) {
	label := fmt.Sprintf("%3d %-*s ", index, width, strings.Join(turn.Roles, ","))
	margin := strings.Repeat(" ", len(label))
	writeBlock(out, label, margin, turn.Utterance)

	turn.LineID = 0 // nearly every turn has one, and it would double the number of lines
	writeFields(out, margin+"· ", turn)
}

func writeExample(out *strings.Builder, example linearize.Example) {
	out.WriteString("  example " + example.ID + "\n")
	writeBlock(out, indent, indent, shortenPrompt(example.Prompt))
	writeBlock(out, indent+"=> ", indent, example.Completion)
}

// writeBlock writes a text with one prefix before its first line, and another before each later line.
func writeBlock(out *strings.Builder, firstPrefix, laterPrefix, text string) {
	text = strings.TrimSuffix(text, "\n")
	prefix := firstPrefix
	for line := range strings.SplitSeq(text, "\n") {
		if line == "" {
			prefix = strings.TrimRight(prefix, " ")
		}
		out.WriteString(prefix + line + "\n")
		prefix = laterPrefix
	}
}

func shortenPrompt(prompt string) string {
	lines := strings.Split(strings.TrimSuffix(prompt, "\n"), "\n")
	hidden := len(lines) - promptHeadLines - promptTailLines
	if hidden < minHiddenLines {
		return prompt
	}
	head := strings.Join(lines[:promptHeadLines], "\n")
	tail := strings.Join(lines[len(lines)-promptTailLines:], "\n")
	return fmt.Sprintf("%s\n(%d more lines)\n%s", head, hidden, tail)
}
