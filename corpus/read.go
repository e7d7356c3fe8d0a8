package corpus

import (
	"context"
	"io"
	"iter"
	"path"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/base/table"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/unified"
)

// Records yields the selected records in order. Each is the caller's to keep. An error ends the sequence.
func (c *Corpus) Records(ctx context.Context, s Selection) iter.Seq2[*unified.Record, error] {
	shards, err := c.Shards(s)
	if err != nil {
		return failed[unified.Record](err)
	}
	return c.Read(ctx, shards...)
}

// Read yields the records of some of the shards that Shards returned, for reading shards concurrently.
func (c *Corpus) Read(ctx context.Context, shards ...File) iter.Seq2[*unified.Record, error] {
	return readShards(ctx, c, shards, decodeRecords)
}

func decodeRecords(in io.ReaderAt, shard File) iter.Seq2[*unified.Record, error] {
	if shard.isJSONL() {
		return unified.ReadJSONL(io.NewSectionReader(in, 0, shard.Bytes))
	}
	return unified.ReadParquet(in, shard.Bytes)
}

func (f File) isJSONL() bool { return path.Ext(f.Path) == "."+table.JSONL }

// Entries yields a dataset's resource that is a list, such as "candidates".
func (c *Corpus) Entries(ctx context.Context, dataset, resource string) iter.Seq2[*unified.Entry, error] {
	return readResource[unified.Entry](ctx, c, KindList, dataset, resource)
}

// Triples yields a dataset's resource that is a knowledge base.
func (c *Corpus) Triples(ctx context.Context, dataset, resource string) iter.Seq2[*unified.Triple, error] {
	return readResource[unified.Triple](ctx, c, KindTriples, dataset, resource)
}

// Documents yields a dataset's resource that is a collection of texts.
func (c *Corpus) Documents(ctx context.Context, dataset, resource string) iter.Seq2[*unified.Document, error] {
	return readResource[unified.Document](ctx, c, KindDocuments, dataset, resource)
}

func readResource[T any](ctx context.Context, c *Corpus, kind FileKind, dataset, resource string) iter.Seq2[*T, error] {
	var shards []File
	for _, f := range c.Manifest.Files {
		if f.Kind == kind && f.Dataset == dataset && f.Resource == resource {
			shards = append(shards, f)
		}
	}
	if len(shards) == 0 {
		return failed[T](fault.Usagef("%s has no resource %s/%s of the kind %q", c.location, dataset, resource, kind))
	}
	return readShards(ctx, c, shards, decodeResource[T])
}

// decodeResource reads Parquet, which resources are even in a corpus of JSONL.
func decodeResource[T any](in io.ReaderAt, shard File) iter.Seq2[*T, error] {
	return table.Read[T](in, shard.Bytes)
}

// failed returns a sequence that yields only err.
func failed[T any](err error) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) { yield(nil, err) }
}

// decoder yields the rows of a shard that has passed its checksum.
type decoder[T any] func(in io.ReaderAt, shard File) iter.Seq2[*T, error]

// readShards yields the rows of the shards, one shard after another.
func readShards[T any](ctx context.Context, c *Corpus, shards []File, decode decoder[T]) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		for _, shard := range shards {
			if !yieldShard(ctx, c, shard, decode, yield) {
				return
			}
		}
	}
}

// yieldShard yields the rows of one shard, and reports whether the sequence goes on.
func yieldShard[T any](ctx context.Context, c *Corpus, shard File, decode decoder[T], yield func(*T, error) bool) bool {
	in, err := c.openVerified(ctx, shard)
	if err != nil {
		yield(nil, err)
		return false
	}
	defer in.Close()

	for row, err := range decode(in, shard) {
		if err != nil {
			yield(nil, c.blameShard(ctx, shard, err))
			return false
		}
		if !yield(row, nil) {
			return false
		}
	}
	return true
}

// blameShard makes a decoder's error a finding that names the shard, unless a read failed or the context ended.
func (c *Corpus) blameShard(ctx context.Context, shard File, err error) error {
	// A decoder can take a read that was cancelled for damage, or drop the error's type.
	if ctx.Err() != nil {
		return ctx.Err()
	}
	err = findings.BlameParquet(err)
	if finding := findings.As(err); finding != nil {
		finding.File = store.Join(c.location, shard.Path)
	}
	return err
}
