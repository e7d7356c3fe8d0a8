// Package fbformat reads and writes ParlAI's general form of dialog file, in which several datasets come:
//
//	ID text<tab>labels<tab>reward<tab>candidates
//
// All but the text is optional. The items of a list are joined by |, and a newline is written as \n. In the files of
// Mem2Seq and its successors, a Python list of the reply's entities stands in the place of the reward.
package fbformat

import (
	"cmp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/tsv"
	"github.com/babizoo/babizoo/unified"
)

// Name is the format's name in a record's source.
const Name = "fbdialog"

const (
	maxFields = 4
	// entitiesKey is the key of a reply's entities in its extra.
	entitiesKey = "entities"
)

// Fits reports whether a line can be of this format.
func Fits(line adapters.Line) bool {
	_, err := parseReward(line)
	return err == nil && line.Width() <= maxFields
}

func hasEntities(line adapters.Line) bool {
	return strings.HasPrefix(line.Field(2), "[") && strings.HasSuffix(line.Field(2), "]")
}

func parseReward(line adapters.Line) (*float64, error) {
	if hasEntities(line) {
		return nil, nil
	}
	return tsv.ParseReward(line)
}

// ReplyTask returns the family that the user has chosen for the replies of a general format, or else DCRG.
func ReplyTask(m adapters.Match) (unified.Task, error) {
	task := cmp.Or(m.Settings.Task, unified.TaskDCRG)
	if possible := adapterkit.ReplyTasks(); !slices.Contains(possible, task) {
		return "", adapterkit.Usagef("--as-task %s needs annotations that %s files do not have; they can be read as %v",
			task, m.Format, possible)
	}
	return task, nil
}

// Parser reads episodes. Its fields say what the format itself does not.
type Parser struct {
	Task    unified.Task // the family of which each reply is an example
	Locale  string
	Domains []string
}

// Parse reads one episode. A line with labels is a user's turn and its reply, and a line without is narration.
func (p Parser) Parse(episode adapters.Block, sink adapters.Sink) error {
	dialog := adapterkit.NewBuilder(sink.Record())
	err := adapterkit.EachLine(episode.Lines, func(line adapters.Line) error {
		return p.addLine(dialog, line, sink)
	})
	if err != nil {
		return err
	}
	dialog.Finish(p.Locale, p.Domains...)
	return nil
}

func (p Parser) addLine(dialog *adapterkit.Builder, line adapters.Line, sink adapters.Sink) error {
	if line.Width() > maxFields {
		return unified.Errorf(line.Number, "fields",
			"the line has more fields than this format's four: text, labels, reward and candidates")
	}
	text := unescape(line.Field(0))
	labels := unescape(line.Field(1))
	candidates := unescape(line.Field(3))
	reward, err := parseReward(line)
	if err != nil {
		return err
	}
	tsv.WarnIfEmpty(line, sink)

	// The reward and the candidates go on the last turn of the line.
	var last *unified.Turn
	if labels == "" {
		last = dialog.Add(unified.Narrator, text, line.ID)
	} else {
		dialog.Add(unified.User, text, line.ID)
		last = dialog.Add(unified.System, labels, line.ID)
		tsv.SetLabels(dialog, last, p.Task)
	}
	last.Reward = reward
	if hasEntities(line) {
		tsv.Keep(last, entitiesKey, line.Field(2))
	}
	if candidates != "" {
		last.Candidates = tsv.SplitList(candidates)
	}
	return nil
}

// WriteEpisode adds the lines of one record. It is meant for tsv.WriteRecords.
func WriteEpisode(w *tsv.Writer, record *unified.Record) {
	for turn, reply := range tsv.Exchanges(record) {
		last := turn
		labels := ""
		if reply != nil {
			last = reply
			labels = tsv.Labels(reply)
		}

		fields := []string{
			escape(turn.Utterance),
			escape(labels),
			cmp.Or(tsv.FormatReward(last.Reward), tsv.Kept(last, entitiesKey)),
			escape(strings.Join(last.Candidates, tsv.ListSeparator)),
		}
		width := adapters.Line{Fields: fields}.Width()
		w.NumberedLine(fields[:width]...)
	}
}

func escape(text string) string {
	return strings.ReplaceAll(text, "\n", `\n`)
}

func unescape(field string) string {
	return strings.ReplaceAll(field, `\n`, "\n")
}
