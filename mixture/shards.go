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

// defaultShardBytes is how much text a shard gets if the options do not give the number of shards.
const defaultShardBytes = 256 << 20

// splitLayout says how many rows and shards a split has. There are no more shards than rows.
type splitLayout struct {
	name   string
	rows   int64
	shards int64
}

func newSplitLayout(name string, rows, size int64) splitLayout {
	return splitLayout{name: name, rows: rows, shards: min(1+size/defaultShardBytes, rows)}
}

// shardWriter cuts the rows of each split into staged shards that differ by one row at most.
type shardWriter[T any] struct {
	folder  *publish.Folder
	rowType rowType[T]
	isJSONL bool
	// splits are those that are not finished yet, and index is that of the first one's next shard.
	splits []splitLayout
	index  int64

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
	if len(w.splits) > 0 {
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
	split := w.splits[0]
	format := table.Parquet
	if w.isJSONL {
		format = table.JSONL
	}
	entry := corpus.File{
		Path:  fmt.Sprintf("%s/%s-%05d.%s", layout.MixtureData, split.name, w.index, format),
		Kind:  corpus.KindSequences,
		Split: split.name,
	}
	current, err := publish.BeginTable[T](ctx, w.folder, entry, w.rowType.unused...)
	if err != nil {
		return err
	}
	w.current = current

	w.rowsLeft = split.rows / split.shards
	if w.index < split.rows%split.shards { // The first shards take the rows that are left over.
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

	w.index++
	if w.index == w.splits[0].shards {
		w.splits = w.splits[1:]
		w.index = 0
	}
	return nil
}

// abort discards the open shard, if there is one.
func (w *shardWriter[T]) abort() {
	if w.current != nil {
		w.current.Abort()
	}
}
