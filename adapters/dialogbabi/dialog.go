package dialogbabi

import (
	"errors"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/tsv"
	"github.com/babizoo/babizoo/unified"
)

// parser reads the dialogs of one file.
type parser struct {
	hasProfiles    bool // each dialog starts with a line about its user
	countsFromZero bool
}

// Parse reads one dialog. A line with a reply is an exchange, and any other is a result of a call.
func (p parser) Parse(block adapters.Block, sink adapters.Sink) error {
	if p.countsFromZero {
		if err := tsv.Renumber(block.Lines, sink); err != nil {
			return err
		}
	}
	record := sink.Record()
	dialog := adapterkit.NewBuilder(record)

	lines := block.Lines
	if p.hasProfiles && looksLikeProfile(lines[0]) {
		dialog.Add(unified.Narrator, lines[0].Text, lines[0].ID)
		lines = lines[1:]
	}

	var values slotValues
	var errs []error
	for len(lines) > 0 {
		var err error
		if results := leadingResults(lines); len(results) > 0 {
			err = addResults(dialog, results)
			lines = lines[len(results):]
		} else {
			err = addExchange(dialog, lines[0], &values, sink)
			lines = lines[1:]
		}
		if err != nil {
			errs = append(errs, err)
		}
	}
	if len(errs) > 0 {
		return errors.Join(errs...)
	}

	if last := block.Lines[len(block.Lines)-1]; !hasReply(last) {
		if block.Unterminated {
			return unified.Errorf(last.Number, "cut-off",
				"the file ends in the middle of a call's results: it is cut off")
		}
		sink.Warn(last.Number, "no-reply", "the dialog ends with results that nobody answers; is the file cut off?")
	}

	// A user names the values before the call that shows them, so this has to wait for the dialog's end.
	for i := range record.Dialog {
		if turn := &record.Dialog[i]; turn.Has(unified.User) {
			values.mark(dialog, turn)
		}
	}
	dialog.Finish("en", domain)
	return nil
}

func hasReply(line adapters.Line) bool {
	return line.Width() > 1
}

// leadingResults returns the lines before the first that has a reply.
func leadingResults(lines []adapters.Line) []adapters.Line {
	if end := slices.IndexFunc(lines, hasReply); end >= 0 {
		return lines[:end]
	}
	return lines
}

// addExchange adds a user's turn and its reply. If the reply is a call, its arguments are added to values.
func addExchange(dialog *adapterkit.Builder, line adapters.Line, values *slotValues, sink adapters.Sink) error {
	if err := tsv.RequirePair(line, "user's turn", "reply"); err != nil {
		return err
	}
	c, isCall, err := parseCall(line)
	if err != nil {
		return err
	}
	tsv.WarnIfEmpty(line, sink)

	dialog.Add(unified.User, line.Fields[0], line.ID)
	reply := dialog.Add(unified.System, line.Fields[1], line.ID)
	if strings.Contains(reply.Utterance, tsv.ListSeparator) {
		tsv.SetLabels(dialog, reply, unified.TaskDCRG)
	}
	if !isCall {
		dialog.SetTasks(reply, unified.TaskDCRG)
		return nil
	}

	dialog.SetTasks(reply, unified.TaskDCRG, unified.TaskDST)
	c.annotate(reply)
	if c.isScripted {
		values.add(c)
	}
	return nil
}

func writeDialog(w *tsv.Writer, record *unified.Record) {
	for turn, reply := range tsv.Exchanges(record) {
		if reply != nil {
			w.NumberedLine(turn.Utterance, tsv.Labels(reply))
			continue
		}
		for result := range strings.SplitSeq(turn.Utterance, "\n") {
			w.NumberedLine(result)
		}
	}
	w.BlankLine()
}
