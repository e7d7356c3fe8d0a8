package table

import (
	"bytes"
	"encoding/json"
	"iter"
	"slices"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/rawjson"
	"github.com/babizoo/babizoo/unified"
)

// keysOf returns the keys of a file's first objects, which stand for its header.
func keysOf(sample adapterkit.JSONSample) []string {
	var keys []string
	isKnown := map[string]bool{}
	for _, object := range sample.Objects {
		for _, member := range object {
			if !isKnown[member.Key] {
				isKnown[member.Key] = true
				keys = append(keys, member.Key)
			}
		}
	}
	return keys
}

// openJSON sets the file's columns, and returns its rows.
func (f *file) openJSON() (iter.Seq2[row, error], error) {
	sample, _ := adapterkit.SampleJSON(f.head)
	keys := keysOf(sample)
	firstLine := 1 + bytes.Count(f.head[:len(f.head)-len(sample.Text)], []byte("\n"))
	if f.highestNumber > 0 {
		return nil, unified.Errorf(firstLine, "columns",
			"babizoo.yaml gives the columns by number, but those of this file have names: %s", showNames(keys))
	}
	// The first objects need not have every column that babizoo.yaml names, so one of them is enough.
	if hasNone := len(f.columns.missingFrom(keys)) == len(f.columns.names()); hasNone {
		if err := f.useHeader(keys, firstLine); err != nil {
			return nil, err
		}
	}

	chunks := adapterkit.Lines(f.text)
	if f.match.Layout == adapters.JSON {
		chunks = f.jsonChunks(bytes.HasPrefix(sample.Text, []byte("[")))
	}
	return func(yield func(row, error) bool) {
		unseen := f.columns
		for chunk, err := range chunks {
			if !yield(f.newJSONRow(chunk, &unseen), err) || err != nil {
				return
			}
		}
		if missing := unseen.names(); len(missing) > 0 {
			yield(row{}, unified.Errorf(firstLine, "columns", "no row has a value for the columns %q", missing))
		}
	}, nil
}

func (f *file) jsonChunks(isList bool) iter.Seq2[adapterkit.Chunk, error] {
	pointer := ""
	if isList {
		pointer = "/*"
	}
	return func(yield func(adapterkit.Chunk, error) bool) {
		for item, err := range adapterkit.JSONItems(f.text, pointer) {
			if !yield(item.Chunk, err) {
				return
			}
		}
	}
}

// newJSONRow gives the values of an object to their fields. It clears those fields in unseen.
func (f *file) newJSONRow(chunk adapterkit.Chunk, unseen *columns) row {
	r := row{Chunk: chunk}
	if r.Err != nil {
		return r
	}
	var object adapterkit.Object
	object, r.Err = adapterkit.ParseObject(chunk.Text, chunk.Line)
	if r.Err != nil {
		return r
	}

	for field, name := range f.columns {
		isNamed := func(member adapterkit.Member) bool { return name != "" && sameName(member.Key, name) }
		i := slices.IndexFunc(object, isNamed)
		if i < 0 {
			continue
		}
		unseen[field] = ""
		if slices.ContainsFunc(object[i+1:], isNamed) {
			r.Err = twiceError(r.Line, name)
		}

		var isFlat bool
		r.cells[field], isFlat = cellText(object[i].Value)
		if !isFlat && field != int(candidatesField) {
			r.Err = unified.Errorf(r.Line, "fields",
				"%q must be a text or a number, and is %.40s", object[i].Key, object[i].Value)
		}
	}

	// Parquet does not tell a null from an absent key, so neither does the extra.
	taken := f.columns.names()
	r.others = slices.DeleteFunc(object, func(member adapterkit.Member) bool {
		return hasName(taken, member.Key) || string(member.Value) == "null"
	})
	return r
}

// cellText returns a value as a cell would have it. A number keeps its digits.
func cellText(value json.RawMessage) (text string, isFlat bool) {
	if text, isText := rawjson.Unquote(value); isText {
		return text, true
	}
	text = string(value)
	if text == "null" {
		return "", true
	}
	return text, text[0] != '[' && text[0] != '{'
}
