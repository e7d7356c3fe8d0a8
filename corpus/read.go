package corpus

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"iter"
	"path"
	"slices"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/base/table"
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
	return readAll(ctx, c, shards, func(in io.ReaderAt, f File) iter.Seq2[*unified.Record, error] {
		if path.Ext(f.Path) == ".jsonl" {
			return unified.ReadJSONL(io.NewSectionReader(in, 0, f.Bytes))
		}
		return unified.ReadParquet(in, f.Bytes)
	})
}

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
	shards := slices.DeleteFunc(slices.Clone(c.Manifest.Files), func(f File) bool {
		return f.Kind != kind || f.Dataset != dataset || f.Resource != resource
	})
	if len(shards) == 0 {
		return failed[T](fault.Usagef("%s has no resource %s/%s of the kind %q", c.location, dataset, resource, kind))
	}
	return readAll(ctx, c, shards, func(in io.ReaderAt, f File) iter.Seq2[*T, error] { return table.Read[T](in, f.Bytes) })
}

func failed[T any](err error) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) { yield(nil, err) }
}

func readAll[T any](ctx context.Context, c *Corpus, shards []File, rows func(io.ReaderAt, File) iter.Seq2[*T, error]) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		more := true
		for i := 0; i < len(shards) && more; i++ {
			err := c.verified(ctx, shards[i], func(in io.ReaderAt) error {
				for row, err := range rows(in, shards[i]) {
					if _, ofData := errors.AsType[*unified.Finding](err); err != nil && !ofData && !fault.IsIO(err) && ctx.Err() == nil {
						return unified.Errorf(0, "parquet", "%v", err)
					} else if err != nil {
						return err
					}
					if more = yield(row, nil); !more {
						break
					}
				}
				return nil
			})
			if err != nil {
				yield(nil, err)
				return
			}
		}
	}
}

// Copy writes the bytes of one of the manifest's files, once they have passed their checksum.
func (c *Corpus) Copy(ctx context.Context, out io.Writer, f File) error {
	return c.verified(ctx, f, func(in io.ReaderAt) error {
		_, err := io.Copy(out, io.NewSectionReader(in, 0, f.Bytes))
		return err
	})
}

// verified opens a file, checks it, and has read read it.
func (c *Corpus) verified(ctx context.Context, f File, read func(io.ReaderAt) error) error {
	name := store.Join(c.location, f.Path)
	in, err := c.store.Open(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return fileError(name, "missing-shard", "the manifest lists this file, but it is not there")
	}
	if err != nil {
		return err
	}
	defer in.Close()
	hash := sha256.New()
	size, err := io.Copy(hash, in)
	if err != nil {
		return err
	}
	if size != f.Bytes || hex.EncodeToString(hash.Sum(nil)) != f.SHA256 {
		return fileError(name, "checksum", "the file is not the one that the manifest lists: it was changed or damaged")
	}
	err = read(in)
	if finding, ok := errors.AsType[*unified.Finding](err); ok {
		finding.File = name
	}
	return err
}
