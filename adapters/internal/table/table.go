// Package table reads tables: CSV and TSV as spreadsheets save them, and JSON objects with flat keys.
//
//	question,answer,topic
//	When do you open?,At nine.,hours
//
// A row is a question with its reply, or else one turn. Neighbouring rows can make one dialog. A babizoo.yaml says
// which column holds what, unless the header has a pair of names that we know. Other columns go to the extra.
package table

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
)

const (
	// headBytes is how much of a file is searched for its header.
	headBytes = 64 << 10
	// maxHeadBytes is how far that may go for the keys of a first object that is longer.
	maxHeadBytes = 16 << 20
)

// New returns the adapter of the dataset "table".
func New() adapters.Adapter {
	return adapter{}
}

type adapter struct {
	adapterkit.NoParser
}

func (adapter) Describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "table",
		Description: "Any table of questions and answers, or of turns, as CSV, TSV, JSONL or Parquet",
		License:     "that of the files given",
		Subsets:     "the file's name without its split, or --subset",
		Fallback:    true,
	}
}

// file is a table that is being read.
type file struct {
	path  string
	match adapters.Match
	text  io.Reader
	head  []byte
	settings
	emit func(adapters.Item) error
}

// ReadRecords implements adapters.RecordReader.
func (adapter) ReadRecords(
	_ context.Context, m adapters.Match, in adapters.Input, emit func(adapters.Item) error,
) error {
	s, err := parseSettings(m.Settings.Table)
	if err != nil {
		return err
	}
	text, head, err := peekHead(in.Text, m.Layout != adapters.Lines)
	if err != nil {
		return err
	}

	f := &file{path: in.Path, match: m, text: text, head: head, settings: s, emit: emit}
	open := f.openJSON
	if m.Layout == adapters.Lines {
		open = f.openCSV
	}
	rows, err := open()
	if err != nil {
		return err
	}
	if err := f.checkTask(); err != nil {
		return err
	}
	return f.emitRecords(rows)
}

// peekHead returns the start of a file, and a reader of all of it.
func peekHead(in io.Reader, isJSON bool) (io.Reader, []byte, error) {
	const growth = 4
	for size := headBytes; ; size *= growth {
		text := bufio.NewReaderSize(in, size)
		head, err := text.Peek(size)
		if errors.Is(err, io.EOF) {
			return text, head, nil
		}
		if err != nil || !isJSON || size >= maxHeadBytes || !endsInFirstObject(head) {
			return text, head, err
		}
		in = text
	}
}

func endsInFirstObject(head []byte) bool {
	first := bytes.NewReader(bytes.TrimLeft(head, "[ \t\r\n"))
	return errors.Is(json.NewDecoder(first).Decode(new(struct{})), io.ErrUnexpectedEOF)
}
