package worker

import (
	"context"
	"unicode/utf8"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/jsonio"
	"github.com/babizoo/babizoo/internal/base/table"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/pipeline/internal/plan"
	"github.com/babizoo/babizoo/unified"
)

// reject is a line of rejects.jsonl.
type reject struct {
	// ID is the one that the record would have had.
	ID string `json:"id,omitzero"`
	unified.Finding
	Text string `json:"text"`
	// Bytes is the text again, in Base64, if it is not UTF-8 and so cannot stand in JSON.
	Bytes []byte `json:"bytes,omitzero"`
}

// rejectFile keeps the blocks that a part leaves out. The file is begun with the first of them.
type rejectFile struct {
	folder *publish.Folder
	part   plan.Part
	file   *publish.Staging
	rows   int64
}

// skip leaves a record or a block out for a fault. name is that of its file as an output may have it, which is without
// the paths of this machine.
func (t *task) skip(ctx context.Context, fault unified.Finding, name, id, text string) error {
	t.receipt.Rejected++
	t.findings.Add(fault)

	row := reject{ID: id, Finding: fault, Text: text}
	row.File = name
	if !utf8.ValidString(text) {
		row.Bytes = []byte(text)
	}
	return t.rejects.add(ctx, row)
}

func (f *rejectFile) add(ctx context.Context, row reject) error {
	if f.file == nil {
		file, err := f.folder.Begin(ctx, f.part.Entry(corpus.KindRejects, table.JSONL))
		if err != nil {
			return err
		}
		f.file = file
	}

	f.rows++
	return jsonio.NewEncoder(f.file).Encode(row)
}

// finish returns the file's entry, which is zero if nothing was rejected.
func (f *rejectFile) finish() (corpus.File, error) {
	if f.file == nil {
		return corpus.File{}, nil
	}
	return f.file.Finish(f.rows)
}

func (f *rejectFile) abort() {
	if f.file != nil {
		f.file.Abort()
	}
}
