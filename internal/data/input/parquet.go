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

// readParquet copies a Parquet file of records, from any writer, to the spool as JSONL. From then on it is
// recognised and read as any JSONL file is.
func (u *unpacker) readParquet(ctx context.Context, file *File, stream io.Reader) error {
	in, size, err := u.openByRange(ctx, file, stream)
	if err != nil {
		return err
	}
	defer in.Close()
	u.noteLocation(file)

	failedRow, err := u.spoolRows(ctx, file, in, size)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if fault.IsIO(err) {
		return err
	}
	switch {
	case findings.As(err) != nil: // the limit on expansion, which is that of the outermost file
		return err
	case errors.Is(err, table.ErrRowTooLong):
		file.Fault = file.Errorf("limit", "%v", err)
		file.Fault.Line = failedRow
	case err != nil:
		file.Fault = file.Errorf("parquet", "the Parquet file is damaged or cut off (%v)", err)
		file.Fault.Line = failedRow
	}
	if !file.Readable() {
		return u.emit(file, nil)
	}

	head, err := u.finder.Head(ctx, file)
	if err != nil {
		return err
	}
	return u.emit(file, head)
}

// spoolRows sets the file's Rows, or ignores a file that holds no records. With an error it returns the number of
// the row that could not be read, from 1, or 0 if the footer could not.
func (u *unpacker) spoolRows(ctx context.Context, file *File, in io.ReaderAt, size int64) (int, error) {
	_, columns, err := table.Describe(in, size)
	if err != nil {
		return 0, err
	}
	if !slices.Contains(columns, "dialog") && !slices.Contains(columns, "locale") {
		file.Ignored = `a Parquet file that holds no records: it has no column "dialog"`
		return 0, nil
	}

	var goodRows int64
	file.Rows, err = u.finder.spool(ctx, func(out io.Writer) error {
		var err error
		goodRows, err = table.ToJSONL(unpackedWriter{out: out, expansion: u.expansion}, in, size)
		return err
	})
	return int(goodRows) + 1, err
}
