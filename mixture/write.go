package mixture

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/spill"
	"github.com/babizoo/babizoo/internal/data/mixed"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/unified"
)

// write puts the drawn rows in the order of their positions, and publishes them.
func (m *mixer) write(ctx context.Context, positions *spill.Lists, folder *publish.Folder) error {
	dropped, err := m.dropped.stage(ctx, folder)
	if err != nil {
		return err
	}

	rows := spill.NewScatter(m.sortFolder(), m.plan.Rows+m.plan.Validation)
	defer rows.Close()
	shards, err := m.scatterRows(ctx, positions, rows)
	if err != nil {
		return err
	}
	m.cache.Close() // This frees its disk space for the shards.

	w := shardWriter{folder: folder, rowType: m.rowType, fileFormat: m.fileFormat(), shards: shards}
	files, err := w.writeAll(ctx, m.options.Workers, rows)
	if err != nil {
		return err
	}

	manifest, err := m.manifest(append(files, dropped))
	if err != nil {
		return err
	}
	card := &publish.Card{Details: "## Plan\n\n" + m.plan.markdown()}
	if m.options.JSONL {
		card.Columns = mixed.JSONLColumns(m.rowType.columns())
	}
	return folder.Finish(ctx, manifest, card)
}

// scatterRows adds each row of the mixture to rows, packed. It returns the shards that they need.
func (m *mixer) scatterRows(ctx context.Context, positions *spill.Lists, rows *spill.Scatter) ([]shardLayout, error) {
	progress := m.newProgress(1)
	var trainBytes, validationBytes atomic.Int64
	err := parallel.Each(ctx, m.options.Workers, m.sourceShards, func(ctx context.Context, s *sourceShard) error {
		var inTrain, inValidation int64
		err := m.eachDrawnRow(ctx, s, positions, func(packed []byte, position int64) error {
			if position < m.plan.Rows {
				inTrain += int64(len(packed))
			} else {
				inValidation += int64(len(packed))
			}
			return rows.Add(position, packed)
		})
		trainBytes.Add(inTrain)
		validationBytes.Add(inValidation)
		progress.add(s.Bytes)
		return err
	})
	return m.layOutShards(trainBytes.Load(), validationBytes.Load()), err
}

// errNoMoreDrawn stops the reading of a shard after its last drawn row.
var errNoMoreDrawn = errors.New("no further row of the shard was drawn")

// eachDrawnRow calls visit for each row of a shard, once for each position that the row has in the mixture.
func (m *mixer) eachDrawnRow(
	ctx context.Context, s *sourceShard, positions *spill.Lists, visit func(packed []byte, position int64) error,
) error {
	p := rowPicker{nextItem: positions.Read(s.index), visit: visit}
	err := p.advance()
	if err == nil {
		err = m.eachPackedRow(ctx, s, p.offer)
	}
	if errors.Is(err, errNoMoreDrawn) {
		return nil
	}
	if err != nil {
		return err
	}
	return fmt.Errorf("%s has fewer examples than it had for the plan", s.Path)
}

// eachPackedRow calls visit for each row of a shard. If the cache had no room for them, it makes them again.
func (m *mixer) eachPackedRow(ctx context.Context, s *sourceShard, visit func(packed []byte) error) error {
	if !s.cached.IsLost() {
		return s.cached.Each(ctx, visit)
	}

	rows := newRowMaker(&m.recipe, s.source.linearizer, s.source.Name)
	var packed []byte
	return s.eachRecord(ctx, func(record *unified.Record) error {
		return rows.each(record, func(r *row) error {
			packed = m.rowType.pack(packed[:0], r)
			return visit(packed)
		})
	})
}

// rowPicker goes through a shard's rows and its list of positions side by side.
type rowPicker struct {
	nextItem func() (spill.Pair, error)
	visit    func(packed []byte, position int64) error

	// number is that of the shard's next row.
	number uint64
	// wanted is the number of the next drawn row, and position is where it goes.
	wanted   uint64
	position int64
}

// offer takes the shard's next row. It returns errNoMoreDrawn once it has visited all the drawn rows.
func (p *rowPicker) offer(packed []byte) error {
	for p.wanted == p.number {
		if err := p.visit(packed, p.position); err != nil {
			return err
		}
		if err := p.advance(); err != nil {
			return err
		}
	}
	p.number++
	return nil
}

// advance reads the next item of the list of positions.
func (p *rowPicker) advance() error {
	item, err := p.nextItem()
	if errors.Is(err, io.EOF) {
		return errNoMoreDrawn
	}
	if err != nil {
		return err
	}
	p.wanted = item[0]
	p.position = int64(item[1])
	return nil
}
