package mixture

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/shape"
	"github.com/babizoo/babizoo/internal/base/spill"
	"github.com/babizoo/babizoo/internal/base/table"
	"github.com/babizoo/babizoo/internal/base/version"
	"github.com/babizoo/babizoo/internal/data/mixed"
	"github.com/babizoo/babizoo/internal/data/publish"
)

const shardBytes = 256 << 20

func (m *mixer) write(ctx context.Context, folder *publish.Folder) error {
	if m.recipe.Format == "chat" {
		return write(ctx, m, folder, func(r *row) *corpus.MixedChat { return &r.chat }, "prompt", "completion")
	}
	return write(ctx, m, folder, func(r *row) *mixed.Seq { return &r.seq })
}

// write reads the pieces again, sorts the drawn rows by their positions, and publishes them.
func write[T any](ctx context.Context, m *mixer, folder *publish.Folder, pick func(*row) *T, unused ...string) error {
	wanted, err := m.interleave(ctx)
	if err != nil {
		return err
	}
	defer wanted.Close()
	m.done, m.total = 0, 0
	for _, p := range m.pieces {
		m.total += p.Bytes
	}
	var sorted spill.Sorter
	defer sorted.Close()
	var size atomic.Int64
	node := shape.Of[T]().Without(unused...)
	err = parallel.Each(ctx, m.Workers, m.pieces, func(ctx context.Context, p *piece) error {
		defer m.advance(p.Bytes)
		var packed []byte
		return m.gather(ctx, p, wanted.Read(p.number), func(r *row, position uint64) error {
			packed = shape.Pack(node, packed[:0], pick(r))
			size.Add(int64(len(packed)))
			return sorted.Add(spill.Key{position}, packed)
		})
	})
	if err != nil {
		return err
	}
	manifest, err := m.manifest()
	if err != nil {
		return err
	}
	shards := cmp.Or(int64(m.Shards), min(1+size.Load()/shardBytes, m.plan.Rows))
	if manifest.Files, err = writeShards[T](ctx, m, folder, &sorted, shards, unused); err != nil {
		return err
	}
	if !m.JSONL { // Parquet tells its own columns
		node = nil
	}
	readme, err := folder.Stage(ctx, corpus.File{Path: "README.md", Kind: corpus.KindCard}, func(out io.Writer) (int64, error) {
		text, err := publish.RenderCard(manifest, node)
		if err == nil {
			_, err = fmt.Fprintf(out, "%s\n## Plan\n\n%s", text, m.plan.markdown())
		}
		return 0, err
	})
	if err != nil {
		return err
	}
	manifest.Files = slices.Insert(manifest.Files, 0, readme)
	return folder.Commit(ctx, manifest)
}

// gather gives each row of a piece once for each time that it was drawn.
func (m *mixer) gather(ctx context.Context, p *piece, next func() (spill.Pair, error), give func(r *row, position uint64) error) error {
	draw, err := next()
	if err != nil {
		return unlessEOF(err)
	}
	into, number := new(row), uint64(0)
	into.seq.Source, into.chat.Source = p.source.Name, p.source.Name
	for record, err := range p.of.Read(ctx, p.File) {
		if err != nil {
			return err
		}
		for r, err := range m.rows(p.source.linearizer, record, into) {
			for err == nil && draw[0] == number {
				if err = give(r, draw[1]); err == nil {
					draw, err = next()
				}
			}
			if number++; err != nil {
				return unlessEOF(err)
			}
		}
	}
	return fmt.Errorf("%s has fewer examples than it had for the plan", p.Path)
}

func unlessEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// writeShards cuts the sorted rows into files, of which the first ones take the rows left over.
func writeShards[T any](ctx context.Context, m *mixer, folder *publish.Folder, sorted *spill.Sorter, shards int64, unused []string) (files []corpus.File, _ error) {
	const batchRows, batchBytes = 1024, 1 << 20
	node, errStopped := shape.Of[T]().Without(unused...), errors.New("stopped")
	var failure error
	next, stop := iter.Pull(func(yield func([]T) bool) {
		var batch []T
		size := 0
		failure = sorted.Each(ctx, func(_ spill.Key, packed []byte) error {
			batch = append(batch, *new(T))
			shape.Unpack(node, packed, &batch[len(batch)-1])
			if size += len(packed); len(batch) < batchRows && size < batchBytes {
				return nil
			}
			if !yield(batch) {
				return errStopped
			}
			batch, size = batch[:0], 0
			return nil
		})
		if failure == nil {
			yield(batch)
		}
	})
	defer stop()
	format := "parquet"
	if m.JSONL {
		format = "jsonl"
	}
	var batch []T
	for i := range shards {
		entry := corpus.File{Path: fmt.Sprintf("data/train-%05d.%s", i, format), Kind: corpus.KindSequences, Split: train}
		f, err := folder.Stage(ctx, entry, func(out io.Writer) (int64, error) {
			return table.WriteRows(ctx, out, format, func(write func(*T) error) error {
				for range (m.plan.Rows + shards - 1 - i) / shards {
					if len(batch) == 0 {
						if batch, _ = next(); len(batch) == 0 {
							return cmp.Or(failure, io.ErrUnexpectedEOF)
						}
					}
					if err := write(&batch[0]); err != nil {
						return err
					}
					batch = batch[1:]
				}
				return nil
			}, unused...)
		})
		if err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	return files, nil
}

// manifest returns the manifest without its files.
func (m *mixer) manifest() (_ *corpus.Manifest, err error) {
	manifest := &corpus.Manifest{
		FormatVersion: corpus.FormatVersion, Tool: "babizoo", ToolVersion: version.Number, Kind: mixed.Kind,
		Options: map[string]string{"format": m.recipe.Format}, Seed: &m.recipe.Seed, Datasets: []corpus.Dataset{},
	}
	if m.JSONL {
		manifest.Options["jsonl"] = "true"
	}
	if m.Shards > 0 {
		manifest.Options["shards"] = strconv.Itoa(m.Shards)
	}
	for _, c := range m.corpora {
		manifest.Inputs = append(manifest.Inputs, c.manifest)
	}
	recipe := m.recipe
	recipe.Sources, recipe.Against = slices.Clone(recipe.Sources), slices.Clone(recipe.Against)
	for i, s := range m.sources {
		recipe.Sources[i].Name, recipe.Sources[i].Corpus = s.Name, portable(recipe.Sources[i].Corpus)
		for _, d := range s.datasets {
			if !slices.Contains(manifest.Datasets, d) {
				manifest.Datasets = append(manifest.Datasets, d)
			}
		}
	}
	for i := range recipe.Against {
		recipe.Against[i].Corpus = portable(recipe.Against[i].Corpus)
	}
	slices.SortStableFunc(manifest.Datasets, func(a, b corpus.Dataset) int { return cmp.Compare(a.Name, b.Name) })
	if manifest.Recipe, err = json.Marshal(recipe); err == nil {
		manifest.Plan, err = json.Marshal(m.plan)
	}
	return manifest, err
}
