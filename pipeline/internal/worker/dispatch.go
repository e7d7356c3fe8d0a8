package worker

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/babizoo/babizoo/pipeline/internal/census"
	"github.com/babizoo/babizoo/pipeline/internal/plan"
	"github.com/babizoo/babizoo/unified"
)

// queuedBatches is how far the reader may be ahead of a stage. Any further, and a batch would have left the processor's
// cache before the stage reads it.
const queuedBatches = 1

// recordSource reads a part's records into a dispatcher, from a text or from a shard.
type recordSource func(context.Context, *dispatcher) error

// runStages has one goroutine read and check the records, and one more for each stage.
func (t *task) runStages(ctx context.Context, read recordSource) error {
	group, ctx := errgroup.WithContext(ctx)
	_, hasKnowledge := t.part.Needs[plan.RoleKnowledge]
	out := &dispatcher{task: t, batch: newBatch(), hasKnowledge: hasKnowledge}
	for _, stage := range t.Stages {
		queue := make(chan *batch, queuedBatches)
		out.queues = append(out.queues, queue)
		group.Go(func() error { return t.runStage(ctx, stage, queue) })
	}

	group.Go(func() error {
		// After an error the queues stay open: the end of the context stops the stages, and they close no shard.
		if err := read(ctx, out); err != nil {
			return err
		}
		return out.close(ctx)
	})
	return group.Wait()
}

func (t *task) runStage(ctx context.Context, stage Stage, queue <-chan *batch) error {
	out, err := stage.Begin(ctx, t.Folder, t.part, t.receipt)
	if err != nil {
		return err
	}
	defer out.Abort()

	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case b, isOpen := <-queue:
			if !isOpen {
				return out.Close()
			}
			if err := writeBatch(out, b); err != nil {
				return err
			}
		}
	}
}

func writeBatch(out RecordWriter, b *batch) error {
	for i := range b.records {
		if err := out.Write(&b.records[i]); err != nil {
			return err
		}
	}
	b.release()
	return nil
}

// dispatcher counts a part's records, and sends them to every stage in batches.
type dispatcher struct {
	task         *task
	queues       []chan *batch
	hasKnowledge bool

	batch     *batch // the one being filled
	textBytes int64  // of the source text of its records
}

// add takes the record that has been put in the place of batch.nextRecord. textBytes is the size of its source
// text, or 0 if that is not known.
func (d *dispatcher) add(ctx context.Context, record *unified.Record, textBytes int64) error {
	receipt := d.task.receipt
	census.Count(&receipt.Counts, record)
	receipt.addLocale(record.Locale)
	if d.hasKnowledge {
		receipt.Coverage.add(record, d.task.part.Settings.Knowledge)
	}

	d.batch.keepRecord()
	d.textBytes += textBytes
	if !d.batch.isFull() && d.textBytes < batchBytes {
		return nil
	}
	if err := d.send(ctx); err != nil {
		return err
	}
	d.batch = newBatch()
	d.textBytes = 0
	return nil
}

func (d *dispatcher) send(ctx context.Context) error {
	// The dispatcher is a user too, so that a job without stages also gives its batches back.
	d.batch.users.Store(int32(len(d.queues) + 1))
	for _, queue := range d.queues {
		select {
		case queue <- d.batch:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	d.batch.release()
	return nil
}

// close sends the last batch, and tells the stages that no more will come.
func (d *dispatcher) close(ctx context.Context) error {
	if err := d.send(ctx); err != nil {
		return err
	}
	for _, queue := range d.queues {
		close(queue)
	}
	return nil
}
