package input

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/table"
	"github.com/babizoo/babizoo/internal/data/findings"
)

const parquetMagic = "PAR1"

// readParquet copies a Parquet file, from any writer, to the spool as JSONL. From then on it is recognised and read
// as any JSONL file is.
func (u *unpacker) readParquet(ctx context.Context, file *File, stream io.Reader) error {
	in, size, err := u.openByRange(ctx, file, stream)
	if err != nil {
		return err
	}
	defer in.Close()
	u.noteLocation(file)

	_, columns, err := table.Describe(in, size)
	if err != nil {
		if err := blameParquet(ctx, file, 0, err); err != nil {
			return err
		}
		return u.emit(Entry{File: file})
	}
	if !slices.Contains(columns, "dialog") && !slices.Contains(columns, "locale") {
		return u.readOtherTable(ctx, file, in, size)
	}

	if err := u.spoolRows(ctx, file, in, size); err != nil {
		return err
	}
	if !file.Readable() {
		return u.emit(Entry{File: file})
	}
	head, err := u.finder.Head(ctx, file)
	if err != nil {
		return err
	}
	return u.emit(Entry{File: file, Head: head})
}

// readOtherTable shows the caller the first rows of a file, and copies all of them only if that wants the file.
func (u *unpacker) readOtherTable(ctx context.Context, file *File, in io.ReaderAt, size int64) error {
	var head headWriter
	_, err := table.ToJSONL(&head, in, size)
	if fault.IsIO(err) {
		return err
	}
	// A fault in a later row is left for spoolRows to meet again.
	if err != nil && len(head) == 0 {
		file.Ignored = "a Parquet file whose first row cannot be read: " + err.Error()
		return u.emit(Entry{File: file})
	}

	file.IsOtherTable = true
	if err := u.emit(Entry{File: file, Head: newHead(head, err == nil)}); err != nil || !file.Readable() {
		return err
	}
	return u.spoolRows(ctx, file, in, size)
}

// headWriter keeps the first rows of a file, and fails once it has enough. Each write is a row, and the first may be
// longer than a head usually is.
type headWriter []byte

func (h *headWriter) Write(p []byte) (int, error) {
	room := max(headBytes-len(*h), 0)
	if len(*h) == 0 {
		room = maxHeadBytes
	}
	n := min(len(p), room)
	*h = append(*h, p[:n]...)
	if n < len(p) {
		return n, io.ErrShortWrite
	}
	return n, nil
}

// spoolRows sets the file's Rows, or else its Fault.
func (u *unpacker) spoolRows(ctx context.Context, file *File, in io.ReaderAt, size int64) error {
	var goodRows int64
	var err error
	file.Rows, err = u.finder.spool(ctx, func(out io.Writer) error {
		var err error
		goodRows, err = table.ToJSONL(unpackedWriter{out: out, expansion: u.expansion}, in, size)
		return err
	})
	return blameParquet(ctx, file, int(goodRows)+1, err)
}

// blameParquet makes an error the file's Fault, at a row from 1, or at 0 for the footer. It returns an error that is
// not the fault of this file alone.
func blameParquet(ctx context.Context, file *File, row int, err error) error {
	_, isSound := errors.AsType[table.UnreadableError](err)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err == nil || fault.IsIO(err):
		return err
	case findings.As(err) != nil: // the limit on expansion, which is that of the outermost file
		return err
	case errors.Is(err, table.ErrRowTooLong):
		file.Fault = file.Errorf("limit", "%v", err)
	case isSound:
		file.Fault = file.Errorf("parquet", "babizoo cannot read this Parquet file: %v", err)
	default:
		file.Fault = file.Errorf("parquet", "the Parquet file is damaged or cut off (%v)", err)
	}
	file.Fault.Line = row
	return nil
}
