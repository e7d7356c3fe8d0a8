// Package fbformat reads and writes ParlAI's general form of dialog file, which several datasets come in:
//
//	ID text<tab>labels<tab>reward<tab>candidates
//
// All but the text is optional, lists are joined by |, and a newline is written \n.
package fbformat

import (
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/unified"
)

// Name is the format's name in a record's source.
const Name = "fbdialog"

const fields = 4

// Fits reports whether a line can be of this format.
func Fits(line adapters.Line) bool {
	_, err := adapterkit.Reward(line)
	return err == nil && line.Width() <= fields
}

// Read adds the block's turns to the sink's record. A line with labels is a user's turn and a reply
// that is an example of the task; a line without is narration.
func Read(b adapters.Block, sink adapters.Sink, task unified.Task) error {
	r := sink.Record()
	return adapterkit.EachLine(b.Lines, func(line adapters.Line) error {
		if line.Width() > fields {
			return unified.Errorf(line.Number, "fields", "the line has more fields than this format's four: text, labels, reward and candidates")
		}
		reward, err := adapterkit.Reward(line)
		if err != nil {
			return err
		}
		adapterkit.WarnIfEmpty(line, sink)
		var last *unified.Turn
		if text, labels := unescape(line.Fields[0]), unescape(line.Field(1)); labels == "" {
			last = adapterkit.Add(r, unified.Narrator, line, text)
		} else {
			adapterkit.Add(r, unified.User, line, text)
			last = adapterkit.Add(r, unified.System, line, labels)
			answers := slices.DeleteFunc(splitList(labels), func(label string) bool { return label == "" })
			if len(answers) == 0 {
				answers = []string{labels}
			}
			adapterkit.Gold(last, task, answers...)
		}
		last.Reward = reward
		if candidates := line.Field(3); candidates != "" {
			last.Candidates = splitList(unescape(candidates))
		}
		return nil
	})
}

func unescape(field string) string { return strings.ReplaceAll(field, `\n`, "\n") }

func splitList(field string) []string {
	items := strings.Split(field, "|")
	for i, item := range items {
		items[i] = strings.Trim(item, " ")
	}
	return items
}

// Write writes records in this format.
func Write(out io.Writer, records iter.Seq[*unified.Record]) error {
	return adapterkit.Write(out, records, Render)
}

// Render adds one record's lines to text.
func Render(text *adapterkit.Text, r *unified.Record) {
	for turn, reply := range adapterkit.Exchanges(r) {
		last, labels := turn, ""
		if reply != nil {
			last, labels = reply, reply.Utterance
		}
		line := adapters.Line{Fields: []string{turn.Utterance, labels, adapterkit.RewardText(last), strings.Join(last.Candidates, "|")}}
		for i, field := range line.Fields {
			line.Fields[i] = strings.ReplaceAll(field, "\n", `\n`)
		}
		text.Line(line.Fields[:line.Width()]...)
	}
}
