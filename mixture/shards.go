package mixture

import (
	"context"
	"fmt"
	"io"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/shape"
	"github.com/babizoo/babizoo/internal/base/spill"
	"github.com/babizoo/babizoo/internal/base/table"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/publish"
)

// shardWriter cuts a mixture's rows into staged shards that differ by one row at most.
type shardWriter[T any] struct {
	folder  *publish.Folder
	rowType rowType[T]
	isJSONL bool
	// rows and shards are how many of each there will be. There are no more shards than rows.
	rows   int64
	shards int64

	finished []corpus.File
	// current is the open shard, or nil. It has room for rowsLeft more rows.
	current  *publish.Table[T]
	rowsLeft int64
}

// writeAll writes the packed rows in order, and returns the shards' entries for the manifest.
func (w *shardWriter[T]) writeAll(ctx context.Context, sorted *spill.Sorter) ([]corpus.File, error) {
	defer w.abort()

	var row, empty T
	err := sorted.Each(ctx, func(_ spill.Key, packed []byte) error {
		row = empty
		shape.Unpack(w.rowType.columns, packed, &row)
		return w.write(ctx, &row)
	})
	if err != nil {
		return nil, err
	}
	if int64(len(w.finished)) != w.shards {
		return nil, fmt.Errorf("sorting the mixture's rows: %w", io.ErrUnexpectedEOF)
	}
	return w.finished, nil
}

func (w *shardWriter[T]) write(ctx context.Context, row *T) error {
	if w.current == nil {
		if err := w.beginShard(ctx); err != nil {
			return err
		}
	}
	if err := w.current.Write(row); err != nil {
		return err
	}
	w.rowsLeft--
	if w.rowsLeft == 0 {
		return w.finishShard(ctx)
	}
	return nil
}

func (w *shardWriter[T]) beginShard(ctx context.Context) error {
	index := int64(len(w.finished))
	format := table.Parquet
	if w.isJSONL {
		format = table.JSONL
	}
	entry := corpus.File{
		Path:  fmt.Sprintf("%s/%s-%05d.%s", layout.MixtureData, trainSplit, index, format),
		Kind:  corpus.KindSequences,
		Split: trainSplit,
	}
	current, err := publish.BeginTable[T](ctx, w.folder, entry, w.rowType.unused...)
	if err != nil {
		return err
	}
	w.current = current

	w.rowsLeft = w.rows / w.shards
	if index < w.rows%w.shards { // The first shards take the rows that are left over.
		w.rowsLeft++
	}
	return nil
}

func (w *shardWriter[T]) finishShard(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	file, err := w.current.Close()
	if err != nil {
		return err
	}
	w.finished = append(w.finished, file)
	w.current = nil
	return nil
}

// abort discards the open shard, if there is one.
func (w *shardWriter[T]) abort() {
	if w.current != nil {
		w.current.Abort()
	}
}
