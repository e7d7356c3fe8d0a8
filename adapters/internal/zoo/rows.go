package zoo

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/rawjson"
	"github.com/babizoo/babizoo/unified"
)

// columns are the names that a CSV file's header must have, in any order and case.
type columns []string

// maxTitleRows is how many rows may stand above a header, such as a title or Excel's "sep=;".
const maxTitleRows = 3

// claim is the function claim for a CSV file with the columns. Its delimiter becomes the match's Note.
func (c columns) claim(head []byte, marks *regexp.Regexp) (adapters.Match, bool) {
	for _, delimiter := range ",;\t|" {
		rows := 0
		for row, err := range adapterkit.CSVRows(bytes.NewReader(head), delimiter) {
			if err != nil || rows > maxTitleRows {
				break
			}
			if c.areIn(row.Cells) {
				m := claim(head, marks)
				m.Note = string(delimiter)
				return m, true
			}
			rows++
		}
	}
	return adapters.Match{}, false
}

func (c columns) areIn(cells []string) bool {
	for _, name := range c {
		if !slices.ContainsFunc(cells, func(cell string) bool { return strings.EqualFold(cell, name) }) {
			return false
		}
	}
	return true
}

// keysOf returns the cells of a header as keys: each of the columns in its own spelling, and no key twice.
func (c columns) keysOf(header []string) []string {
	keys := make([]string, len(header))
	isTaken := map[string]bool{}
	for i, key := range header {
		if known := slices.IndexFunc(c, func(name string) bool { return strings.EqualFold(name, key) }); known >= 0 {
			key = c[known]
		}
		if isTaken[key] {
			key = fmt.Sprintf("%s_%d", key, i+1)
		}
		isTaken[key] = true
		keys[i] = key
	}
	return keys
}

// rows returns each row of a CSV file as an object whose keys are the header's.
func (f *file) rows(c columns) values {
	return func(yield func(*value, error) bool) {
		var header adapterkit.Row
		var keys []string
		for row, err := range adapterkit.CSVRows(f.Text, rune(f.Note[0])) {
			f.rowText = row.Text
			switch {
			case err != nil:
				yield(nil, err)
			case keys == nil && c.areIn(row.Cells):
				header = row
				keys = c.keysOf(row.Cells)
			case keys == nil || slices.Equal(row.Cells, header.Cells):
				warning := unified.Warningf(row.Line, "title",
					"the row %.60q is a title or a header, and is not read", row.Text)
				f.send(adapters.Item{Warnings: []unified.Finding{warning}})
			case !yield(rowValue(keys, row), nil):
				return
			}
		}
	}
}

// rowValue returns a row as an object. Spreadsheets pad rows and headers with empty cells, which are left out.
func rowValue(keys []string, row adapterkit.Row) *value {
	var object adapterkit.Object
	for i := range max(len(keys), len(row.Cells)) {
		hasKey := i < len(keys)
		isNamed := hasKey && strings.Trim(keys[i], "_0123456789") != ""
		hasCell := i < len(row.Cells)
		isFilled := hasCell && row.Cells[i] != ""
		switch {
		case (isFilled && !hasKey) || (isNamed && !hasCell):
			row.Err = cmp.Or[error](row.Err, unified.Errorf(row.Line, "fields",
				"the row has %d cells, but the header has %d", len(row.Cells), len(keys)))
		case isNamed || isFilled:
			object = append(object, adapterkit.Member{Key: keys[i], Value: rawjson.Quote(row.Cells[i])})
		}
	}
	if row.Err == nil {
		row.Text = string(object.JSON())
	}
	return adapterkit.ParseValue(row.Chunk)
}
