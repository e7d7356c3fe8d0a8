package mixture

import (
	"context"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/shape"
	"github.com/babizoo/babizoo/internal/base/table"
	"github.com/babizoo/babizoo/internal/data/publish"
)

// rowType hides the Go type in which a format's rows are stored. Between the survey and the shards, rows are packed.
type rowType interface {
	columns() *shape.Node
	// pack appends a row to the buffer.
	pack(buffer []byte, r *row) []byte
	// encode turns packed rows into a batch for a shard, which is Parquet or JSONL.
	encode(packed [][]byte, fileFormat string) (*table.Batch, error)
	beginShard(ctx context.Context, folder *publish.Folder, entry corpus.File) (openShard, error)
}

// openShard is a publish.Table of any type.
type openShard interface {
	WriteBatch(b *table.Batch) error
	Close() (corpus.File, error)
	Abort()
}

func rowTypeOf(r *Recipe) rowType {
	switch r.Format {
	case formatChat:
		unused := []string{"prompt", "completion"}
		if r.PromptCompletion {
			unused = []string{"messages"}
		}
		return newStoredAs(func(r *row) *corpus.MixedChat { return &r.chat }, unused...)
	case formatConversation:
		return newStoredAs(func(r *row) *corpus.MixedConversation { return &r.conversation })
	}
	return newStoredAs(func(r *row) *corpus.MixedExample { return &r.example })
}

// storedAs is the rowType of rows that are stored as a T.
type storedAs[T any] struct {
	// of returns a row as a T.
	of func(*row) *T
	// unused lists the fields of T that get no column, and node describes the others.
	unused []string
	node   *shape.Node
}

func newStoredAs[T any](of func(*row) *T, unused ...string) *storedAs[T] {
	return &storedAs[T]{of: of, unused: unused, node: shape.Of[T]().Without(unused...)}
}

func (t *storedAs[T]) columns() *shape.Node { return t.node }

func (t *storedAs[T]) pack(buffer []byte, r *row) []byte { return shape.Pack(t.node, buffer, t.of(r)) }

func (t *storedAs[T]) encode(packed [][]byte, fileFormat string) (*table.Batch, error) {
	rows := func(yield func(*T) bool) {
		var unpacked, empty T
		for _, next := range packed {
			unpacked = empty
			shape.UnpackInPlace(t.node, next, &unpacked)
			if !yield(&unpacked) {
				return
			}
		}
	}
	return publish.Encode(rows, fileFormat, t.unused...)
}

func (t *storedAs[T]) beginShard(ctx context.Context, folder *publish.Folder, entry corpus.File) (openShard, error) {
	return publish.BeginTable[T](ctx, folder, entry, t.unused...)
}
