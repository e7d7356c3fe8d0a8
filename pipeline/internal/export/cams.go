package export

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/jsonio"
	"github.com/babizoo/babizoo/unified"
)

// CAMS writes the same files as the public converter from dialog bAbI to the Conversation Analysis Modelling
// Schema: one for each split, in JSON or in plain text.
type CAMS struct {
	// Text selects plain text in place of JSON.
	Text bool
	// UtteranceOnly leaves the speakers out of the plain text.
	UtteranceOnly bool
}

var escapeLineBreaks = strings.NewReplacer("\n", `\n`, "\r", `\r`)

// camsFile describes the file of one split.
type camsFile struct {
	stem      string // the file's name without its extension
	idPrefix  string // the start of each dialogue's id
	dialogues int64
}

// camsDialogue is a record in a JSON file.
type camsDialogue struct {
	ID         string       `json:"dialogue_id"`
	Count      int          `json:"num_utterances"`
	Utterances []utterance  `json:"utterances"`
	Scenario   camsScenario `json:"scenario"`
}

// camsScenario says what a dialogue is about. Items is always an empty list.
type camsScenario struct {
	ID    string   `json:"db_id"`
	Type  string   `json:"db_type"`
	Task  string   `json:"task"`
	Items []string `json:"items"`
}

// Refuses implements Format. CAMS can express every record.
func (CAMS) Refuses(corpus.File, *unified.Record) string { return "" }

// Write implements Format.
func (f CAMS) Write(ctx context.Context, s *Subset) error {
	t, err := newTranscriber(ctx, s)
	if err != nil {
		return err
	}
	for _, shards := range s.splits() {
		if err := f.writeSplit(ctx, s, shards, t); err != nil {
			return err
		}
	}
	return nil
}

func (f CAMS) writeSplit(ctx context.Context, s *Subset, shards []corpus.File, t *transcriber) error {
	file := newCAMSFile(shards)
	extension := ".json"
	if f.Text {
		extension = ".txt"
	}
	out, err := s.folder.Begin(ctx, s.entry(corpus.KindText, shards[0].Split, file.stem+extension))
	if err != nil {
		return err
	}
	defer out.Abort()

	records := s.records(ctx, shards...)
	if f.Text {
		err = f.writeText(out, records, t)
	} else {
		err = file.writeJSON(out, records, t)
	}
	if err != nil {
		return err
	}
	return s.finishFile(out, file.dialogues)
}

func newCAMSFile(shards []corpus.File) camsFile {
	var file camsFile
	for _, shard := range shards {
		file.dialogues += shard.Rows
	}

	first := shards[0]
	task := camsTaskName(first.Subset)
	if first.Dataset != dialogBabi || task == "" {
		file.stem = first.Dataset + "_" + first.Subset + "_" + first.Split
		file.idPrefix = file.stem
		return file
	}
	split := camsSplitName(first.Split)
	file.stem = "babi_" + task + "_" + split
	file.idPrefix = first.Subset + "_" + strings.TrimPrefix(split, "test_")
	return file
}

// camsTaskName returns the converter's name for a subset of dialog bAbI, or "" if it has none. Its users' scripts
// depend on these names.
func camsTaskName(subset string) string {
	return map[string]string{
		"task1": "task1_API_calls",
		"task2": "task2_API_refine",
		"task3": "task3_options",
		"task4": "task4_phone_address",
		"task5": "task5_full_dialogs",
		"task6": "task6_dstc2",
	}[subset]
}

// camsSplitName returns the converter's name for a split of dialog bAbI.
func camsSplitName(split string) string {
	switch split {
	case "validation":
		return "eval"
	case "test_oov":
		return "test_OOV"
	}
	return split
}

// writeText writes a line for each utterance, and a blank line after each dialogue.
func (f CAMS) writeText(out io.Writer, records iter.Seq2[*unified.Record, error], t *transcriber) error {
	var text bytes.Buffer
	for r, err := range records {
		if err != nil {
			return err
		}
		for _, u := range t.utterances(r) {
			if !f.UtteranceOnly {
				text.WriteString(u.Speaker)
				text.WriteByte('|')
			}
			text.WriteString(escapeLineBreaks.Replace(u.Text))
			text.WriteByte('\n')
		}
		text.WriteByte('\n')
		if _, err := text.WriteTo(out); err != nil {
			return err
		}
	}
	return nil
}

// writeJSON writes the layout of Python's json.dump with indent=4. The outer object is written as text, so that
// only one dialogue is in memory at a time.
func (file camsFile) writeJSON(out io.Writer, records iter.Seq2[*unified.Record, error], t *transcriber) error {
	const (
		header         = "{\n    \"dataset\": %q,\n    \"num_dialogues\": %d,\n    \"dialogues\": ["
		footer         = "\n    ]\n}"
		indent         = "    "
		dialogueIndent = indent + indent
	)
	var text bytes.Buffer
	fmt.Fprintf(&text, header, file.stem, file.dialogues)
	encoder := jsonio.NewEncoder(&text)
	encoder.SetIndent(dialogueIndent, indent)

	number := 0
	for r, err := range records {
		if err != nil {
			return err
		}
		number++
		if number > 1 {
			text.WriteByte(',')
		}
		text.WriteString("\n" + dialogueIndent)

		id := fmt.Sprintf("%s_%d", file.idPrefix, number)
		if err := encoder.Encode(newCAMSDialogue(id, r, t)); err != nil {
			return err
		}
		text.Truncate(text.Len() - len("\n")) // a comma may have to follow on the same line
		if _, err := text.WriteTo(out); err != nil {
			return err
		}
	}
	_, err := io.WriteString(out, footer)
	return err
}

func newCAMSDialogue(id string, r *unified.Record, t *transcriber) camsDialogue {
	topic := strings.Join(r.Domain, ", ")
	if t.isDialogBabi {
		topic = "restaurant booking"
	}
	utterances := t.utterances(r)
	return camsDialogue{
		ID:         id,
		Count:      len(utterances),
		Utterances: utterances,
		Scenario:   camsScenario{ID: id, Type: topic, Task: topic, Items: []string{}},
	}
}
