package mixture

import (
	"context"
	"fmt"
	"sort"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/spill"
	"github.com/babizoo/babizoo/internal/base/table"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/publish"
)

// defaultShardBytes is how much text a shard gets if the options do not give the number of shards.
const defaultShardBytes = 256 << 20

// shardLayout is a shard of the mixture that is yet to be written.
type shardLayout struct {
	entry corpus.File
	// end is the position after its last row. It starts where the shard before it ends.
	end int64
}

func (m *mixer) fileFormat() string {
	if m.options.JSONL {
		return table.JSONL
	}
	return table.Parquet
}

// layOutShards returns the shards of both splits, given the splits' sizes.
func (m *mixer) layOutShards(trainBytes, validationBytes int64) []shardLayout {
	trainShards := defaultShardCount(m.plan.Rows, trainBytes)
	if m.options.Shards > 0 {
		trainShards = int64(m.options.Shards)
	}
	validationShards := defaultShardCount(m.plan.Validation, validationBytes)

	train := m.cutSplit(trainSplit, 0, m.plan.Rows, trainShards)
	return append(train, m.cutSplit(validationSplit, m.plan.Rows, m.plan.Validation, validationShards)...)
}

func defaultShardCount(rows, bytes int64) int64 { return min(1+bytes/defaultShardBytes, rows) }

// cutSplit cuts the rows from a first position on into shards that differ by one row at most.
func (m *mixer) cutSplit(split string, first, rows, count int64) []shardLayout {
	shards := make([]shardLayout, count)
	end := first
	for i := range count {
		end += rows / count
		if i < rows%count { // The first shards take the rows that are left over.
			end++
		}
		entry := corpus.File{
			Path:  fmt.Sprintf("%s/%s-%05d.%s", layout.MixtureData, split, i, m.fileFormat()),
			Kind:  corpus.KindSequences,
			Split: split,
		}
		shards[i] = shardLayout{entry: entry, end: end}
	}
	return shards
}

// shardWriter stages the shards. Several goroutines encode the rows, and one writes them in order.
type shardWriter struct {
	folder     *publish.Folder
	rowType    rowType
	fileFormat string
	shards     []shardLayout

	finished []corpus.File
	// current is the shard after the finished ones, or nil if it is not begun. position is that of the next row.
	current  openShard
	position int64
}

// writeAll writes the rows, and returns the shards' entries for the manifest.
func (w *shardWriter) writeAll(ctx context.Context, workers int, rows *spill.Scatter) ([]corpus.File, error) {
	defer w.abort()

	err := parallel.Stream(ctx, workers, rows.Batches(ctx), w.encode, func(pieces []*table.Batch) error {
		for _, piece := range pieces {
			if err := w.write(ctx, piece); err != nil {
				return err
			}
		}
		return nil
	})
	return w.finished, err
}

// encode cuts a batch where shards end, and encodes each piece. It is safe for concurrent use.
func (w *shardWriter) encode(batch *spill.Batch) ([]*table.Batch, error) {
	var pieces []*table.Batch
	err := batch.Load(func(packed [][]byte) error {
		position := batch.First
		shard := sort.Search(len(w.shards), func(i int) bool { return w.shards[i].end > position })
		for ; len(packed) > 0; shard++ {
			count := min(int64(len(packed)), w.shards[shard].end-position)
			piece, err := w.rowType.encode(packed[:count], w.fileFormat)
			if err != nil {
				return err
			}
			pieces = append(pieces, piece)
			packed = packed[count:]
			position += count
		}
		return nil
	})
	return pieces, err
}

// write takes the next rows, which all belong to one shard.
func (w *shardWriter) write(ctx context.Context, piece *table.Batch) error {
	shard := w.shards[len(w.finished)]
	if w.current == nil {
		current, err := w.rowType.beginShard(ctx, w.folder, shard.entry)
		if err != nil {
			return err
		}
		w.current = current
	}
	if err := w.current.WriteBatch(piece); err != nil {
		return err
	}

	w.position += piece.Rows()
	if w.position < shard.end {
		return nil
	}
	return w.finishShard(ctx)
}

func (w *shardWriter) finishShard(ctx context.Context) error {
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
func (w *shardWriter) abort() {
	if w.current != nil {
		w.current.Abort()
	}
}
