package export

import (
	"bytes"
	"cmp"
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

// The converter's names for subsets and splits, which its users' scripts depend on.
var (
	camsTasks = map[string]string{
		"dialog_babi/task1": "task1_API_calls",
		"dialog_babi/task2": "task2_API_refine",
		"dialog_babi/task3": "task3_options",
		"dialog_babi/task4": "task4_phone_address",
		"dialog_babi/task5": "task5_full_dialogs",
		"dialog_babi/task6": "task6_dstc2",
	}
	camsSplits = map[string]string{
		"validation": "eval",
		"test_oov":   "test_OOV",
	}
)

var escapeLineBreaks = strings.NewReplacer("\n", `\n`, "\r", `\r`)

// camsFile describes the file of one split.
type camsFile struct {
	stem      string // the file's name without its extension
	idPrefix  string // the start of each dialogue's id
	dialogues int64
}

type camsDialogue struct {
	ID         string       `json:"dialogue_id"`
	Count      int          `json:"num_utterances"`
	Utterances []utterance  `json:"utterances"`
	Scenario   camsScenario `json:"scenario"`
}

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
	task, known := camsTasks[first.Dataset+"/"+first.Subset]
	if !known {
		file.stem = first.Dataset + "_" + first.Subset + "_" + first.Split
		file.idPrefix = file.stem
		return file
	}
	split := cmp.Or(camsSplits[first.Split], first.Split)
	file.stem = "babi_" + task + "_" + split
	file.idPrefix = first.Subset + "_" + strings.TrimPrefix(split, "test_")
	return file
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
