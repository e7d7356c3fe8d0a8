package tokenize

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/internal/data/tokenized"
)

// makeRows encodes and packs a part's examples, and gives each row to write. The receipt has no file.
func (j *job) makeRows(ctx context.Context, p part, write func(*tokenized.Row) error) (*receipt, error) {
	done := new(receipt)
	rows := newPacker(j.Pack, func(row *tokenized.Row) error {
		done.Totals.AddRow(row)
		return write(row)
	})
	err := parallel.Stream(ctx, j.Workers, j.source.batches(ctx, p.shards), j.encodeBatch, func(b *encodedBatch) error {
		done.Notes.add(b.notes)
		j.countDone(int64(len(b.examples)))
		return rows.addAll(b.examples)
	})
	if err != nil {
		return nil, err
	}
	return done, rows.flush()
}

// writeParquet stages a part's file.
func (j *job) writeParquet(ctx context.Context, folder *publish.Folder, p part) (*receipt, error) {
	if j.Pack > 0 {
		return writeParquetAs(ctx, j, folder, p, func(r *tokenized.Row) *tokenized.Row { return r })
	}
	return writeParquetAs(ctx, j, folder, p, (*tokenized.Row).AsExample)
}

func writeParquetAs[T any](
	ctx context.Context, j *job, folder *publish.Folder, p part, convert func(*tokenized.Row) *T,
) (*receipt, error) {
	entry := corpus.File{
		Path:  fmt.Sprintf("%s/%s-%05d.parquet", layout.MixtureData, p.split, p.number),
		Kind:  layout.FileTokens,
		Split: p.split,
	}
	table, err := publish.BeginTable[T](ctx, folder, entry)
	if err != nil {
		return nil, err
	}
	defer table.Abort()

	done, err := j.makeRows(ctx, p, func(row *tokenized.Row) error { return table.Write(convert(row)) })
	if err != nil {
		return nil, err
	}
	done.File, err = table.Close()
	return done, err
}

// writeParquetSplit stages a file for each of a split's parts that Work has not done.
func (j *job) writeParquetSplit(ctx context.Context, parts []part) error {
	for _, p := range parts {
		done, err := j.loadReceipt(ctx, p)
		if done == nil && err == nil {
			done, err = j.writeParquet(ctx, j.folder, p)
		}
		if err != nil {
			return err
		}
		j.files = append(j.files, done.File)
		j.summary.add(p.split, done)
	}
	return nil
}

// writeMegatronSplit stages the two files of a split. It writes the .bin as the rows come, and the .idx at the end.
func (j *job) writeMegatronSplit(ctx context.Context, parts []part) error {
	const bufferBytes = 1 << 20
	split := parts[0].split
	index := tokenized.NewIndex(j.model.Tokenizer.Size())

	entry := corpus.File{Path: split + ".bin", Kind: layout.FileTokens, Split: split}
	bin, err := j.folder.Stage(ctx, entry, func(out io.Writer) (rows int64, err error) {
		buffer := bufio.NewWriterSize(out, bufferBytes)
		write := func(row *tokenized.Row) error {
			_, err := buffer.Write(index.AppendRow(buffer.AvailableBuffer(), row))
			return err
		}
		for _, p := range parts {
			done, err := j.readOrMakeRows(ctx, p, write)
			if err != nil {
				return 0, err
			}
			rows += done.Totals.Rows
			j.summary.add(split, done)
		}
		return rows, buffer.Flush()
	})
	if err != nil {
		return err
	}

	entry = corpus.File{Path: tokenized.IndexPath(split), Kind: layout.FileIndex, Split: split}
	idx, err := j.folder.Stage(ctx, entry, func(out io.Writer) (int64, error) { return bin.Rows, index.Write(out) })
	j.files = append(j.files, bin, idx)
	return err
}

// readOrMakeRows is makeRows, but reads the rows from the part's file if Work has left one.
func (j *job) readOrMakeRows(ctx context.Context, p part, write func(*tokenized.Row) error) (*receipt, error) {
	done, err := j.loadReceipt(ctx, p)
	if err != nil {
		return nil, err
	}
	if done == nil {
		return j.makeRows(ctx, p, write)
	}

	in, err := store.Any().Open(ctx, j.folder.Location(done.File.Path))
	if err != nil {
		return nil, err
	}
	defer in.Close()
	for row, err := range j.settings().ReadParquet(in, done.File.Bytes) {
		if err != nil {
			return nil, err
		}
		if err := write(row); err != nil {
			return nil, err
		}
	}
	return done, nil
}
