package tokenize

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/internal/data/tokenized"
)

// shardTokens is the size at which a Parquet file ends. Megatron has one file for each split.
const shardTokens = 1 << 27

// shard is a staged file of rows.
type shard interface {
	write(*tokenized.Row) error
	// finish returns the entries for the manifest.
	finish(context.Context) ([]corpus.File, error)
	abort()
}

// splitWriter stages the files of one split.
type splitWriter struct {
	folder   *publish.Folder
	settings tokenized.Settings
	split    string

	totals   tokenized.Totals
	finished []corpus.File
	// current is the open shard, or nil. It has currentTokens.
	current       shard
	currentTokens int
}

func (w *splitWriter) write(ctx context.Context, row *tokenized.Row) error {
	if w.current == nil {
		current, err := w.beginShard(ctx)
		if err != nil {
			return err
		}
		w.current = current
		w.currentTokens = 0
	}
	if err := w.current.write(row); err != nil {
		return err
	}

	w.totals.AddRow(row)
	w.currentTokens += len(row.InputIDs)
	if w.currentTokens >= shardTokens && w.settings.Format == tokenized.Parquet {
		return w.finishShard(ctx)
	}
	return nil
}

func (w *splitWriter) beginShard(ctx context.Context) (shard, error) {
	entry := corpus.File{Kind: layout.FileTokens, Split: w.split}
	if w.settings.Format == tokenized.Megatron {
		entry.Path = w.split + ".bin"
		bin, err := w.folder.Begin(ctx, entry)
		index := tokenized.NewIndex(w.settings.VocabularySize)
		return &megatronShard{folder: w.folder, bin: bin, buffer: bufio.NewWriterSize(bin, 1<<20), index: index}, err
	}

	entry.Path = fmt.Sprintf("%s/%s-%05d.parquet", layout.MixtureData, w.split, len(w.finished))
	if w.settings.Pack > 0 {
		table, err := publish.BeginTable[tokenized.Row](ctx, w.folder, entry)
		asItIs := func(r *tokenized.Row) *tokenized.Row { return r }
		return parquetShard[tokenized.Row]{table: table, convert: asItIs}, err
	}
	table, err := publish.BeginTable[tokenized.Example](ctx, w.folder, entry)
	return parquetShard[tokenized.Example]{table: table, convert: (*tokenized.Row).AsExample}, err
}

// finishShard ends the open shard, if there is one.
func (w *splitWriter) finishShard(ctx context.Context) error {
	if w.current == nil {
		return nil
	}
	files, err := w.current.finish(ctx)
	if err != nil {
		return err
	}
	w.finished = append(w.finished, files...)
	w.current = nil
	return nil
}

func (w *splitWriter) abort() {
	if w.current != nil {
		w.current.abort()
	}
}

// parquetShard stores rows as a T.
type parquetShard[T any] struct {
	table   *publish.Table[T]
	convert func(*tokenized.Row) *T
}

func (s parquetShard[T]) write(row *tokenized.Row) error { return s.table.Write(s.convert(row)) }

func (s parquetShard[T]) finish(context.Context) ([]corpus.File, error) {
	file, err := s.table.Close()
	return []corpus.File{file}, err
}

func (s parquetShard[T]) abort() { s.table.Abort() }

// megatronShard writes the .bin as the rows come, and the .idx at the end.
type megatronShard struct {
	folder *publish.Folder
	bin    *publish.Staging
	buffer *bufio.Writer
	index  *tokenized.Index
	rows   int64
}

func (s *megatronShard) write(row *tokenized.Row) error {
	s.rows++
	_, err := s.buffer.Write(s.index.AppendRow(s.buffer.AvailableBuffer(), row))
	return err
}

func (s *megatronShard) finish(ctx context.Context) ([]corpus.File, error) {
	if err := s.buffer.Flush(); err != nil {
		return nil, err
	}
	bin, err := s.bin.Finish(s.rows)
	if err != nil {
		return nil, err
	}
	entry := corpus.File{Path: tokenized.IndexPath(bin.Split), Kind: layout.FileIndex, Split: bin.Split}
	index, err := s.folder.Stage(ctx, entry, func(out io.Writer) (int64, error) { return s.rows, s.index.Write(out) })
	return []corpus.File{bin, index}, err
}

func (s *megatronShard) abort() { s.bin.Abort() }
