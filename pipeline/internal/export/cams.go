package export

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/unified"
)

// CAMS writes the files of the public converter from dialog bAbI to the Conversation Analysis Modelling
// Schema: its JSON, or its plain text.
type CAMS struct {
	Text          bool
	UtteranceOnly bool // plain text without the speakers
}

// The converter's names, which its users' scripts depend on.
var (
	camsTasks = map[string]string{
		"dialog_babi/task1": "task1_API_calls", "dialog_babi/task2": "task2_API_refine", "dialog_babi/task3": "task3_options",
		"dialog_babi/task4": "task4_phone_address", "dialog_babi/task5": "task5_full_dialogs", "dialog_babi/task6": "task6_dstc2",
	}
	camsSplits = map[string]string{"validation": "eval", "test_oov": "test_OOV"}
)

// camsNames returns a file's stem, and the start of its dialogues' ids.
func camsNames(shard corpus.File) (stem, prefix string) {
	task, known := camsTasks[shard.Dataset+"/"+shard.Subset]
	if !known {
		stem = shard.Dataset + "_" + shard.Subset + "_" + shard.Split
		return stem, stem
	}
	split := cmp.Or(camsSplits[shard.Split], shard.Split)
	return "babi_" + task + "_" + split, shard.Subset + "_" + strings.TrimPrefix(split, "test_")
}

type camsDialogue struct {
	ID         string      `json:"dialogue_id"`
	Count      int         `json:"num_utterances"`
	Utterances []utterance `json:"utterances"`
	Scenario   struct {
		ID    string   `json:"db_id"`
		Type  string   `json:"db_type"`
		Task  string   `json:"task"`
		Items []string `json:"items"`
	} `json:"scenario"`
}

// Refuses implements Format.
func (CAMS) Refuses(corpus.File, *unified.Record) string { return "" }

// Write implements Format.
func (f CAMS) Write(ctx context.Context, s *Subset) error {
	t, err := newTranscriber(ctx, s)
	if err != nil {
		return err
	}
	for shards := range s.splits() {
		stem, _ := camsNames(shards[0])
		write, name := t.writeJSON, stem+".json"
		if f.Text {
			write, name = t.textWriter(f.UtteranceOnly), stem+".txt"
		}
		var records int64
		for _, shard := range shards {
			records += shard.Rows
		}
		if err := s.Put(entry(shards[0], corpus.KindText, name), func(out io.Writer) (int64, error) { return records, write(out, s, shards, records) }); err != nil {
			return err
		}
	}
	return nil
}

func (t *transcriber) textWriter(utteranceOnly bool) func(io.Writer, *Subset, []corpus.File, int64) error {
	oneLine := strings.NewReplacer("\n", `\n`, "\r", `\r`)
	return func(out io.Writer, s *Subset, shards []corpus.File, _ int64) error {
		return each(s.Records(shards...), func(r *unified.Record) error {
			var text strings.Builder
			for _, u := range t.utterances(r) {
				if !utteranceOnly {
					text.WriteString(u.Speaker + "|")
				}
				text.WriteString(oneLine.Replace(u.Text) + "\n")
			}
			_, err := io.WriteString(out, text.String()+"\n")
			return err
		})
	}
}

// writeJSON writes what Python's json.dump does with indent=4, a dialogue at a time.
func (t *transcriber) writeJSON(out io.Writer, s *Subset, shards []corpus.File, records int64) error {
	const step, margin = "    ", "        "
	stem, prefix := camsNames(shards[0])
	var text bytes.Buffer
	fmt.Fprintf(&text, "{\n    \"dataset\": %q,\n    \"num_dialogues\": %d,\n    \"dialogues\": [", stem, records)
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(margin, step)
	n := 0
	err := each(s.Records(shards...), func(r *unified.Record) error {
		if n++; n > 1 {
			text.WriteByte(',')
		}
		d := camsDialogue{ID: fmt.Sprint(prefix, "_", n), Utterances: t.utterances(r)}
		topic := strings.Join(r.Domain, ", ")
		if t.booking {
			topic = "restaurant booking"
		}
		d.Count, d.Scenario.ID, d.Scenario.Type, d.Scenario.Task, d.Scenario.Items = len(d.Utterances), d.ID, topic, topic, []string{}
		text.WriteString("\n" + margin)
		if err := encoder.Encode(d); err != nil {
			return err
		}
		text.Truncate(text.Len() - len("\n"))
		_, err := text.WriteTo(out)
		return err
	})
	if err == nil {
		_, err = io.WriteString(out, "\n"+step+"]\n}")
	}
	return err
}
