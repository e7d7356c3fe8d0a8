package zoo

import (
	"errors"
	"regexp"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/unified"
)

// meld reads CSV with a row for each turn. The rows of a dialog follow each other:
//
//	Sr No.,Utterance,Speaker,Emotion,Sentiment,Dialogue_ID,Utterance_ID,Season,Episode,StartTime,EndTime
type meld struct{}

func (meld) describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "meld",
		Description: "MELD: scenes from a TV series, with an emotion and a sentiment for each turn",
		License:     "GPL 3.0",
		Citation: "Poria, Hazarika, Majumder, Naik, Cambria and Mihalcea. " +
			"MELD: A Multimodal Multi-Party Dataset for Emotion Recognition in Conversation. 2019",
		Subsets: "default; dyadic",
		// The authors count 1,039 train dialogs, but their file has none with the id 60.
		Counts: counts(defaultSubset, 1_038, 114, 280),
	}
}

func meldColumns() columns {
	return columns{"Utterance", "Speaker", "Emotion", "Sentiment", "Dialogue_ID"}
}

var (
	meldMarks = regexp.MustCompile(`(?i)\bStartTime\b`)
	// speakerList matches what stands between the names of several who speak at once.
	speakerList = regexp.MustCompile(`,? and |, `)
)

func (meld) recognize(name string, head []byte) (adapters.Match, bool) {
	m, ok := meldColumns().claim(head, meldMarks)
	if ok && strings.HasSuffix(baseName(name), "_dya.csv") {
		m.Subset = "dyadic"
	}
	return m, ok
}

func (meld) read(f *file) error {
	const maxRows = 100_000 // as many turns as a record may have

	var rows []meldRow
	var id string
	hasEnded := map[string]bool{}
	for row, err := range f.rows(meldColumns()) {
		if err != nil {
			return err
		}
		// A row that cannot be read is taken for a part of the dialog before it.
		if rowID := filled(row.Get("Dialogue_ID")); row.Err() == nil && rowID != id {
			addMeldDialog(f, id, rows)
			hasEnded[id] = true
			rows = nil
			id = rowID
		}
		if hasEnded[id] {
			row.Failf("dialog-order", "the dialog %.40q has rows further up: sort the file by Dialogue_ID", id)
		}
		if len(rows) == maxRows {
			return unified.Errorf(row.Line(), "limit", "the dialog has more turns than the limit of %d", maxRows)
		}
		if f.emitErr != nil {
			return f.emitErr
		}
		rows = append(rows, meldRow{value: row, text: f.rowText})
	}
	addMeldDialog(f, id, rows)
	return f.emitErr
}

// meldRow is a row with its text, for the case that its dialog is rejected.
type meldRow struct {
	*value
	text string
}

func addMeldDialog(f *file, id string, rows []meldRow) {
	if len(rows) == 0 {
		return
	}

	d := f.newDraft()
	var texts []string
	var errs []error
	for _, row := range rows {
		turn := d.say("", row.Get("Utterance").Text(), unified.TaskER)
		turn.Roles = speakerList.Split(filled(row.Get("Speaker")), -1)
		if len(turn.Roles) > 1 {
			row.Get("Speaker").Keep()
		}
		turn.Emotions = []unified.Emotion{{
			Emotion:   new(filled(row.Get("Emotion"))),
			Sentiment: new(row.Get("Sentiment").Text()),
		}}
		turn.Extra = row.Extra()
		texts = append(texts, row.text)
		errs = append(errs, row.Err())
	}
	d.Extra = adapterkit.Object{textMember("Dialogue_ID", id)}.Extra()
	f.send(d.item(rows[0].Line(), strings.Join(texts, "\n"), errors.Join(errs...)))
}
