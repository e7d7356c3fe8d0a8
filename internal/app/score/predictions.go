package score

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"

	json "github.com/go-json-experiment/json"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/shape"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/unified"
)

// headBytes is how much of a file is read to tell JSON from JSON lines.
const headBytes = 64 << 10

// prediction is a row of the user's file.
type prediction struct {
	ID string `json:"id"`
	// Replies has the best reply first. A prediction that is one string becomes a list of one.
	Replies []string `json:"replies"`
	Line    int      `json:"line"`
	// Ranked is not nil if the row gave a list. It stands for a bool, which shape.Pack cannot store.
	Ranked *int `json:"ranked,omitzero"`
}

// readPredictions calls add for each valid row of the named file, and notes the other rows in s.badRows.
func (s *scorer) readPredictions(ctx context.Context, name string, add func(*prediction) error) error {
	spool, err := os.MkdirTemp("", "babizoo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(spool)

	text, shown, err := openInput(ctx, name, spool, s.options)
	s.fileName = shown
	if err != nil {
		return err
	}
	defer text.Close()

	layout, err := detectLayout(text)
	if err != nil {
		return err
	}
	rows := scan.New(text, adapters.Match{Layout: layout}, scan.Position{Line: 1})
	return s.scanPredictions(rows, add)
}

// detectLayout tells JSON lines from a JSON list or an indented object, by the first line that is not blank.
func detectLayout(text io.ReaderAt) (adapters.Layout, error) {
	head := make([]byte, headBytes)
	size, err := text.ReadAt(head, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return 0, err
	}
	head = bytes.TrimPrefix(head[:size], []byte("\ufeff"))

	firstLine, _, _ := bytes.Cut(bytes.TrimSpace(head), []byte("\n"))
	isList := bytes.HasPrefix(firstLine, []byte("["))
	isIndentedObject := string(bytes.TrimSpace(firstLine)) == "{"
	if isList || isIndentedObject {
		return adapters.JSON, nil
	}
	return adapters.JSONL, nil
}

func (s *scorer) scanPredictions(rows *scan.Scanner, add func(*prediction) error) error {
	for rows.Scan() {
		p, err := currentPrediction(rows)
		if finding := findings.As(err); finding != nil {
			s.badRows.add(finding)
			continue
		}
		if err != nil {
			return err
		}
		if err := add(p); err != nil {
			return err
		}
	}
	if err := rows.Err(); err != nil {
		return err
	}
	return rows.Unclosed()
}

// currentPrediction parses the row that the scanner is at.
func currentPrediction(rows *scan.Scanner) (*prediction, error) {
	block, err := rows.Block()
	if err != nil {
		return nil, err
	}
	return parsePrediction(block.Lines[0])
}

func parsePrediction(line adapters.Line) (*prediction, error) {
	var value any
	if err := json.Unmarshal([]byte(line.Text), &value); err != nil {
		return nil, unified.Errorf(line.Number, "json", "%s", shape.SyntaxMessage(err))
	}
	row, _ := value.(map[string]any)
	id, _ := row["id"].(string)
	if id == "" {
		return nil, unified.Errorf(line.Number, "prediction",
			`a row must be an object whose "id" is that of an example, such as "babi/en-qa1/test/0/MRC/0"`)
	}

	p := &prediction{ID: id, Line: line.Number}
	items, isList := row["prediction"].([]any)
	if isList {
		p.Ranked = new(0)
	} else {
		items = []any{row["prediction"]}
	}
	for _, item := range items {
		reply, ok := item.(string)
		if !ok {
			return nil, unified.Errorf(line.Number, "prediction",
				`a row needs a "prediction" that is a string, or a list of strings with the best first`)
		}
		p.Replies = append(p.Replies, reply)
	}
	return p, nil
}
