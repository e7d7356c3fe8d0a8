package input

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/table"
)

// readParquet has any writer's file of records judged, and later read, as JSONL.
func (u *unpacker) readParquet(ctx context.Context, f *File, stream io.Reader) error {
	file, size, err := u.openWhole(ctx, f, stream)
	if err != nil {
		return err
	}
	defer file.Close()
	u.files = append(u.files, f)
	var done int64
	_, names, err := table.Describe(file, size)
	if err == nil && !slices.Contains(names, "dialog") && !slices.Contains(names, "locale") {
		f.Ignored = "a Parquet file that holds no records: it has no column \"dialog\""
		return nil
	}
	if err == nil {
		f.Rows, err = u.spool(ctx, func(out io.Writer) (err error) {
			done, err = table.ToJSONL(out, file, size)
			done++
			return err
		})
	}
	if fault.IsIO(err) || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	}
	if err != nil {
		f.Fault = f.Errorf("parquet", "the Parquet file is damaged or cut off (%v)", err)
		f.Fault.Line = int(done)
		return nil
	}
	rows, err := u.Store.Open(ctx, f.Rows)
	if err != nil {
		return err
	}
	defer rows.Close()
	head, err := io.ReadAll(io.LimitReader(rows, headBytes))
	if err == nil {
		u.judge(f, decodeHead(head))
	}
	return err
}
