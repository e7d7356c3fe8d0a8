package fbdialog

import (
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/internal/fbformat"
	"github.com/babizoo/babizoo/adapters/internal/tsv"
	"github.com/babizoo/babizoo/unified"
)

// parser reads what stands before an episode's turns, and leaves those to the general format.
type parser struct {
	format fbformat.Parser
}

// Parse reads one episode.
func (p parser) Parse(episode adapters.Block, sink adapters.Sink) error {
	first := episode.Lines[0]
	hasHeading := first.ID == adapters.HeadingID
	if hasHeading {
		p.format.Domains = []string{strings.Trim(first.Text, "# ")}
		episode.Lines = episode.Lines[1:]
	}

	facts := slices.IndexFunc(episode.Lines, func(line adapters.Line) bool { return line.ID > 0 || line.Width() > 1 })
	if facts < 0 {
		return unified.Errorf(first.Number, "cut-off",
			"the episode has nothing but a domain or knowledge: is it cut off?")
	}
	// A single line with the ID 0, under no heading, is just the first of an episode that counts from 0.
	if facts > 1 || (facts == 1 && hasHeading) {
		text := strings.Join(tsv.Texts(episode.Lines[:facts]), "\n")
		sink.Record().Knowledge = &unified.Knowledge{Type: "text", Text: &text}
		episode.Lines = episode.Lines[facts:]
	}

	if err := tsv.Renumber(episode.Lines, sink); err != nil {
		return err
	}
	return p.format.Parse(episode, sink)
}

func writeEpisode(w *tsv.Writer, record *unified.Record) {
	if len(record.Domain) > 0 {
		w.Line("#" + record.Domain[0] + "#")
	}
	if record.Knowledge != nil && record.Knowledge.Text != nil {
		for fact := range strings.SplitSeq(*record.Knowledge.Text, "\n") {
			w.Line("0 " + fact)
		}
	}
	fbformat.WriteEpisode(w, record)
}
