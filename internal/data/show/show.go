// Package show writes a record and its examples for people to read.
package show

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

const (
	indent = "    "
	// A prompt repeats the dialog above it, so a long one is shown by its start and its end.
	firstLines, lastLines = 2, 6
	widestNote            = 160
)

// JSON writes the record as one line, in the form of the record schema.
func JSON(out io.Writer, r *unified.Record) error {
	w := unified.NewJSONLWriter(out)
	if err := w.Write(r); err != nil {
		return err
	}
	return w.Close()
}

// Text writes the record, turn by turn, and then its examples.
func Text(out io.Writer, r *unified.Record, linearizer *linearize.Linearizer) error {
	var text strings.Builder
	text.WriteString(r.ID)
	if r.Source != nil {
		fmt.Fprintf(&text, "  (%s:%d)", r.Source.File, r.Source.Line)
	}
	text.WriteString("\n")
	bare := *r
	bare.ID, bare.Dataset, bare.Subset, bare.Split, bare.Source, bare.Dialog = "", "", "", "", nil, nil
	if r.Knowledge != nil && r.Knowledge.Text != nil {
		bare.Knowledge = nil
	}
	text.WriteString(notes("  ", bare))
	if bare.Knowledge != r.Knowledge {
		text.WriteString("  knowledge:\n" + block(indent, indent, *r.Knowledge.Text))
	}
	text.WriteString("\n")
	for i, turn := range r.Dialog {
		label := fmt.Sprintf("%3d %-9s ", i, strings.Join(turn.Roles, ","))
		margin := strings.Repeat(" ", len(label))
		text.WriteString(block(label, margin, turn.Utterance))
		turn.LineID = 0
		text.WriteString(notes(margin+"· ", turn))
	}
	for example, err := range linearizer.Examples(r) {
		if err != nil {
			return err
		}
		fmt.Fprintf(&text, "\n  example %s\n%s%s", example.ID, block(indent, indent, shorten(example.Prompt)), block(indent+"=> ", indent, example.Completion))
	}
	_, err := io.WriteString(out, human.Escape(text.String()))
	return err
}

func block(first, others, text string) string {
	return strings.TrimRight(first+strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+others), " ") + "\n"
}

func shorten(prompt string) string {
	lines := strings.Split(strings.TrimSuffix(prompt, "\n"), "\n")
	hidden := len(lines) - firstLines - lastLines
	if hidden < 2 {
		return prompt
	}
	return fmt.Sprintf("%s\n(%d more lines)\n%s", strings.Join(lines[:firstLines], "\n"), hidden, strings.Join(lines[len(lines)-lastLines:], "\n"))
}

// notes lists the fields of a record or a turn that are not shown otherwise. Short ones share a line.
func notes(margin string, value any) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return margin + err.Error() + "\n"
	}
	var lines []string
	in := jsontext.NewDecoder(&text)
	for _, err := in.ReadToken(); err == nil && in.PeekKind() == '"'; {
		token, _ := in.ReadToken() // the text is our own
		key := token.String()
		var member jsontext.Value
		if member, err = in.ReadValue(); key == "dialog" || key == "roles" || key == "utterance" {
			continue
		}
		note := key + "=" + string(member)
		if runes := []rune(note); len(runes) > widestNote {
			note = string(runes[:widestNote]) + "…"
		}
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(note) < 100 {
			lines[last] += " " + note
		} else {
			lines = append(lines, margin+note)
		}
	}
	if lines == nil {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}
