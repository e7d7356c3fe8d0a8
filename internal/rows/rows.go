// Package rows writes a table of any row type, as Parquet or as JSONL.
package rows

import (
	"context"
	"encoding/json"
	"io"

	"github.com/babizoo/babizoo/internal/base/table"
)

// Write writes the rows that produce gives in the format "parquet" or "jsonl", and counts them. The
// unused fields, which no row may have, get no Parquet column.
func Write[T any](ctx context.Context, out io.Writer, format string, produce func(write func(*T) error) error, unused ...string) (count int64, err error) {
	var write func(*T) error
	finish := func() error { return nil }
	if format == "jsonl" {
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		write = func(row *T) error { return encoder.Encode(row) }
	} else {
		w := table.NewWriter[T](out, unused...)
		write, finish = w.Write, w.Close
	}
	err = produce(func(row *T) error {
		count++
		return write(row)
	})
	if err == nil {
		err = ctx.Err() // rows also stop coming when another stage fails
	}
	if err == nil {
		err = finish()
	}
	return count, err
}
