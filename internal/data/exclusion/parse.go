package exclusion

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// eachID calls add for each id of a list. With an error, it returns the line at fault.
func eachID(text string, add func(id string)) (line int, err error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	switch start := strings.TrimSpace(text); {
	case strings.HasPrefix(start, "{"):
		return eachIDOfJSONL(text, add)
	case strings.HasPrefix(start, "["):
		return 1, eachIDOfJSON(text, add)
	}
	return eachIDOfTable(text, add)
}

// isID reports whether a text has the parts of dataset/subset/split/N, or those and a task with its number.
func isID(text string) bool {
	slashes := strings.Count(text, "/")
	return slashes == 3 || slashes == 5
}

func eachIDOfJSON(text string, add func(id string)) error {
	var items []json.RawMessage
	if err := json.Unmarshal([]byte(text), &items); err != nil {
		return fmt.Errorf("it is no JSON list: %w", err)
	}
	for i, item := range items {
		id, err := idOfJSON(item)
		if err != nil {
			return fmt.Errorf("item %d of the list: %w", i+1, err)
		}
		add(id)
	}
	return nil
}

// idOfJSON returns the id that a JSON value is, or that it has as an object.
func idOfJSON(value []byte) (string, error) {
	var row struct {
		ID       string `json:"id"`
		RecordID string `json:"record_id"`
	}
	var target any = &row
	if bytes.HasPrefix(value, []byte(`"`)) {
		target = &row.ID
	}
	if json.Unmarshal(value, target) != nil {
		return "", errors.New(`it is no JSON object with a text under "id" or "record_id"`)
	}

	id := cmp.Or(row.ID, row.RecordID)
	if !isID(id) {
		return "", notAnID(id)
	}
	return id, nil
}

func notAnID(text string) error {
	return fmt.Errorf("%.60q is no id; one is like babi/en-qa1/train/7, or babi/en-qa1/train/7/MRC/0", text)
}

func eachIDOfJSONL(text string, add func(id string)) (line int, err error) {
	for object := range strings.Lines(text) {
		line++
		if strings.TrimSpace(object) == "" {
			continue
		}
		id, err := idOfJSON([]byte(object))
		if err != nil {
			return line, err
		}
		add(id)
	}
	return line, nil
}

// eachIDOfTable reads the column that a header names. A plain list is a table of one column.
func eachIDOfTable(text string, add func(id string)) (line int, err error) {
	rows := csv.NewReader(strings.NewReader(text))
	rows.Comma = delimiterOf(text)
	rows.FieldsPerRecord = -1

	column := -1 // until a header names one
	for isFirst := true; ; {
		cells, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return line, nil
		}
		if syntax, isSyntax := errors.AsType[*csv.ParseError](err); isSyntax {
			return syntax.StartLine, fmt.Errorf("%w; write one id on each line, or CSV", syntax.Err)
		}
		line, _ = rows.FieldPos(0)
		if isBlank(strings.Join(cells, "")) {
			continue
		}

		if isFirst {
			isFirst = false
			column = columnOfIDs(cells)
			if column >= 0 {
				continue
			}
		}
		id, err := idOfRow(cells, column)
		if err != nil {
			return line, err
		}
		add(id)
	}
}

// idOfRow returns the id in a column or, for -1, in the row's only cell.
func idOfRow(cells []string, column int) (string, error) {
	if column < 0 {
		cells = slices.DeleteFunc(cells, isBlank)
		if len(cells) > 1 {
			return "", errors.New("a table of several columns needs a header with id or record_id")
		}
		column = 0
	}

	var id string
	if column < len(cells) {
		id = strings.TrimSpace(cells[column])
	}
	if !isID(id) {
		return "", notAnID(id)
	}
	return id, nil
}

func isBlank(cell string) bool { return strings.TrimSpace(cell) == "" }

// delimiterOf returns the first delimiter of the first line that has text.
func delimiterOf(text string) rune {
	first, _, _ := strings.Cut(strings.TrimLeft(text, " \n"), "\n")
	if i := strings.IndexAny(first, ",;\t"); i >= 0 {
		return rune(first[i])
	}
	return ','
}

// columnOfIDs returns the index of a header's column of ids, or -1 if the cells are no header.
func columnOfIDs(cells []string) int {
	for _, name := range []string{"id", "record_id"} {
		i := slices.IndexFunc(cells, func(cell string) bool { return strings.EqualFold(strings.TrimSpace(cell), name) })
		if i >= 0 {
			return i
		}
	}
	return -1
}
