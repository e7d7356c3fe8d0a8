package tasktalk

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/babizoo/babizoo/unified"
)

// WriteSource writes a log of one split.
func (adapter) WriteSource(out io.Writer, records iter.Seq[*unified.Record]) error {
	isFirst := true
	for record := range records {
		game, err := encodeGame(record)
		if err != nil {
			return err
		}

		before := ","
		if isFirst {
			key := strings.Replace(record.Split, "validation", "val", 1)
			before = fmt.Sprintf("{%q: [", key)
			isFirst = false
		}
		if _, err := fmt.Fprintf(out, "%s%s", before, game); err != nil {
			return err
		}
	}
	_, err := io.WriteString(out, "]}\n")
	return err
}

// encodeGame is the inverse of episode.Talk.Fill. It takes the chat from the dialog, and all else from the extra.
func encodeGame(record *unified.Record) ([]byte, error) {
	const closingTurns = 2 // the guess and the truth

	game := map[string]any{}
	decoder := json.NewDecoder(bytes.NewReader(record.Extra))
	decoder.UseNumber()
	if err := decoder.Decode(&game); err != nil || len(record.Dialog) < closingTurns {
		return nil, unified.Errorf(0, "fields", "%s is not an episode of Task & Talk", record.ID)
	}

	var chat []string
	for _, turn := range record.Dialog[:len(record.Dialog)-closingTurns] {
		chat = append(chat, turn.Utterance)
	}
	game["chat"] = chat
	return json.Marshal(game)
}
