package pipeline

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/stats"
	"github.com/babizoo/babizoo/unified"
)

// receipt is all that the commit needs to know of a part's work.
type receipt struct {
	shard     corpus.File // of records, or of a resource
	sequences corpus.File
	census    []corpus.File
	counts    stats.Split
	coverage  Coverage
	budget    linearize.Tally
	findings  tally
	rejects   corpus.File // the part's share of rejects.jsonl
	ids       []idPlace   // when validating
	reused    bool
	rejected  int
}

func (j *job) planAndWork(ctx context.Context, sources []string) (*plan, []*receipt, error) {
	p, err := j.plan(ctx, sources)
	if err != nil {
		return nil, nil, err
	}
	var total int64
	for _, part := range p.parts {
		total += part.size()
	}
	j.meter.add(0, total)
	receipts, err := parallel.Map(ctx, j.Workers, p.parts, j.work)
	return p, receipts, err
}

// work does one part, unless an earlier run has. Doing it again gives the same files.
func (j *job) work(ctx context.Context, p part) (*receipt, error) {
	if !j.validating {
		if r, err := j.recall(ctx, p); r != nil || err != nil {
			j.meter.add(p.size(), 0)
			return r, err
		}
	}
	r := &receipt{findings: tally{keepAll: j.validating}}
	var err error
	if p.holdsRecords() {
		err = j.workRecords(ctx, p, r)
	} else {
		err = j.workResource(ctx, p, r)
	}
	if changed := j.checkUnchanged(ctx, p.source); changed != nil {
		return nil, changed
	}
	finding, ofData := errors.AsType[*unified.Finding](err)
	if ofData && finding.File == "" {
		finding.File = p.file.Shown
	}
	switch {
	case j.validating && ofData:
		for _, f := range findingsIn(err) {
			f.File = cmp.Or(f.File, finding.File)
			r.findings.add(Reported{Finding: f})
		}
		return r, nil
	case j.validating || err != nil:
		return r, err
	}
	return r, j.remember(ctx, p, r)
}

// stage consumes a part's records, which it must not change or keep. It takes all, unless it fails.
type stage func(context.Context, iter.Seq[*unified.Record]) error

// workRecords has one goroutine parse and check, and one for each stage.
func (j *job) workRecords(ctx context.Context, p part, r *receipt) error {
	stages := j.stages(p, r)
	group, ctx := errgroup.WithContext(ctx)
	queues := make([]chan *batch, len(stages))
	for i, run := range stages {
		queues[i] = make(chan *batch, queuedBatches)
		group.Go(func() error { return run(ctx, records(ctx, queues[i])) })
	}
	group.Go(func() error {
		err := j.readRecords(ctx, p, r, func(b *batch) error {
			b.readers.Store(int32(len(queues)))
			for _, queue := range queues {
				select {
				case queue <- b:
				case <-ctx.Done():
					return ctx.Err()
				}
			}
			return nil
		})
		for i := 0; i < len(queues) && err == nil; i++ { // after an error, the context stops the stages
			close(queues[i])
		}
		return err
	})
	return group.Wait()
}

const (
	queuedBatches = 4
	batchRecords  = 256
	batchTurns    = 1024
	batchBytes    = 1 << 20 // of source text
)

// batch is the unit that passes between goroutines. A turn is a large struct, so the records of a batch
// take theirs from one reused array.
type batch struct {
	records []unified.Record
	sources []unified.Source
	turns   []unified.Turn
	readers atomic.Int32
}

var batches = sync.Pool{New: func() any {
	return &batch{
		records: make([]unified.Record, 0, batchRecords),
		sources: make([]unified.Source, batchRecords),
		turns:   make([]unified.Turn, 0, batchTurns),
	}
}}

func newBatch() *batch {
	b := batches.Get().(*batch)
	b.records, b.turns = b.records[:0], b.turns[:0]
	return b
}

func (b *batch) full() bool { return len(b.records) == batchRecords || len(b.turns) > batchTurns*3/4 }

// records yields the records of the queue's batches, until it is closed or the context ends.
func records(ctx context.Context, queue <-chan *batch) iter.Seq[*unified.Record] {
	return func(yield func(*unified.Record) bool) {
		for {
			var b *batch
			select {
			case b = <-queue:
			case <-ctx.Done():
			}
			if b == nil {
				return
			}
			for i := range b.records {
				if !yield(&b.records[i]) {
					return
				}
			}
			if b.readers.Add(-1) == 0 {
				batches.Put(b)
			}
		}
	}
}

// put stages a file, or only runs fill when validating. A shard without rows stays out of the manifest.
func (j *job) put(ctx context.Context, entry corpus.File, fill func(io.Writer) (int64, error)) (corpus.File, error) {
	if j.validating {
		_, err := fill(io.Discard)
		return corpus.File{}, err
	}
	return j.folder.Stage(ctx, entry, fill)
}
