package worker

import (
	"context"
	"io"
	"iter"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/pipeline/internal/plan"
)

// copyResource stages a shard of a stored resource as it is.
func (t *task) copyResource(ctx context.Context) error {
	t.Meter.Add(t.part.Size())
	if t.Folder == nil {
		return nil
	}
	var err error
	t.receipt.Shard, err = t.Folder.Stage(ctx, t.part.ResourceEntry(), func(out io.Writer) (int64, error) {
		return t.part.Shard.Rows, t.part.Corpus().Copy(ctx, out, t.part.Shard)
	})
	return err
}

// parseResource reads a part of a resource's text, and stages its rows.
func (t *task) parseResource(ctx context.Context) error {
	blocks, err := t.openBlocks(ctx, t.part)
	if err != nil {
		return err
	}
	defer blocks.close()

	switch {
	case t.Folder == nil:
		return copyRows(ctx, blocks, discard[struct{}]{}, new([]struct{}))
	case t.part.Shape == adapters.List:
		return stageRows(ctx, blocks, &blocks.sink.entries)
	case t.part.Shape == adapters.Triples:
		return stageRows(ctx, blocks, &blocks.sink.triples)
	}
	return stageRows(ctx, blocks, &blocks.sink.documents)
}

// stageRows writes a resource's shard. parsed is the sink's list of rows of the resource's shape.
func stageRows[T any](ctx context.Context, blocks *blockReader, parsed *[]T) error {
	out, err := publish.BeginTable[T](ctx, blocks.Folder, blocks.part.ResourceEntry())
	if err != nil {
		return err
	}
	defer out.Abort()

	if err := copyRows(ctx, blocks, out, parsed); err != nil {
		return err
	}
	blocks.receipt.Shard, err = out.Close()
	return err
}

type rowWriter[T any] interface {
	Write(row *T) error
}

// discard is a rowWriter that keeps nothing.
type discard[T any] struct{}

func (discard[T]) Write(*T) error { return nil }

// copyRows parses every block, and writes the rows that each leaves in parsed.
func copyRows[T any](ctx context.Context, blocks *blockReader, out rowWriter[T], parsed *[]T) error {
	for blocks.next() {
		faults, err := blocks.parse()
		if err != nil {
			return err
		}
		if len(faults) == 0 {
			faults = blocks.sink.checkResourceText()
		}
		accepted, err := blocks.accept(ctx, faults)
		if err != nil {
			return err
		}
		if !accepted {
			continue
		}

		rows := *parsed
		for i := range rows {
			if err := out.Write(&rows[i]); err != nil {
				return err
			}
		}
	}
	return blocks.finish()
}

// Resources returns the resources that go with a source, as its adapter sees them. A file is opened each time that
// its blocks are ranged over.
func Resources(ctx context.Context, source *plan.Source) adapters.Resources {
	resources := adapters.Resources{}
	for role, needs := range source.Needs {
		for _, need := range needs {
			resources[role] = append(resources[role], adapters.Resource{Name: need.Name, Blocks: blocksOf(ctx, need)})
		}
	}
	return resources
}

// blocksOf yields the sound blocks of a resource. The faulty ones are reported by the resource's own parts.
func blocksOf(ctx context.Context, need plan.Need) iter.Seq2[adapters.Block, error] {
	return func(yield func(adapters.Block, error) bool) {
		in, err := store.Any().Open(ctx, need.File.Text)
		if err != nil {
			yield(adapters.Block{}, err)
			return
		}
		defer in.Close()

		scanner := scan.New(in, need.Match, scan.Position{Line: 1})
		for scanner.Scan() {
			block, err := scanner.Block()
			if err != nil {
				continue
			}
			if !yield(block, nil) {
				return
			}
		}
		if err := scanner.Err(); err != nil {
			yield(adapters.Block{}, err)
		}
	}
}
