package worker

import (
	"context"
	"io"
	"iter"
	"strconv"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/tokens"
	"github.com/babizoo/babizoo/internal/data/exclusion"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/pipeline/internal/census"
	"github.com/babizoo/babizoo/pipeline/internal/plan"
	"github.com/babizoo/babizoo/unified"
)

// Stage is something that a job does with every record.
type Stage interface {
	// Begin starts the stage's work on a part. The stages of a part run at the same time, so each must fill in
	// other fields of the receipt.
	Begin(ctx context.Context, folder *publish.Folder, part plan.Part, receipt *Receipt) (RecordWriter, error)
}

// RecordWriter is a Stage at work on one part.
type RecordWriter interface {
	// Write takes a record, which it must not change or keep.
	Write(*unified.Record) error
	// Close finishes the files, and enters them in the receipt.
	Close() error
	// Abort discards the files that are not finished.
	Abort()
}

// Records is the Stage that writes the records themselves.
type Records struct {
	// Format is table.Parquet or table.JSONL.
	Format string
}

// Begin implements Stage.
func (s Records) Begin(
	ctx context.Context, folder *publish.Folder, part plan.Part, receipt *Receipt,
) (RecordWriter, error) {
	entry := part.Entry(corpus.KindRecords, s.Format)
	entry.Uses = part.Uses()
	shard, err := publish.BeginTable[unified.Record](ctx, folder, entry)
	if err != nil {
		return nil, err
	}
	return recordsWriter{Table: shard, receipt: receipt}, nil
}

type recordsWriter struct {
	*publish.Table[unified.Record]
	receipt *Receipt
}

func (w recordsWriter) Write(record *unified.Record) error {
	return findings.WithRecordID(record, w.Table.Write(record))
}

func (w recordsWriter) Close() error {
	var err error
	w.receipt.Shard, err = w.Table.Close()
	return err
}

// Examples is the Stage that writes sequences in the format seq.
type Examples struct {
	Linearizer *linearize.Linearizer
	// Excluded may be nil.
	Excluded *exclusion.List
	// Format is table.Parquet or table.JSONL.
	Format string
	// Census has the stage write the part's count files too. It is no stage of its own because it counts the
	// examples, which would then be made twice.
	Census bool
}

// Begin implements Stage.
func (s Examples) Begin(
	ctx context.Context, folder *publish.Folder, part plan.Part, receipt *Receipt,
) (RecordWriter, error) {
	shard, err := publish.BeginTable[linearize.Example](ctx, folder, part.Entry(corpus.KindSequences, s.Format))
	if err != nil {
		return nil, err
	}
	linearizer := s.Linearizer.WithTally(&receipt.Budget)
	w := &sequencesWriter[linearize.Example]{
		shard:    shard,
		rowsOf:   linearizer.Examples,
		idOf:     func(row *linearize.Example) string { return row.ID },
		excluded: s.Excluded,
		receipt:  receipt,
	}
	if !s.Census {
		return w, nil
	}

	counter := census.NewCounter(new(tokens.Counter), countFileSaver(ctx, folder, part, receipt))
	w.rowsOf = func(record *unified.Record) iter.Seq2[linearize.Example, error] {
		return counter.Examples(linearizer, record)
	}
	return censusWriter{RecordWriter: w, counter: counter}, nil
}

// countFileSaver stores a part's count files in the work area, and enters them in its receipt.
func countFileSaver(ctx context.Context, folder *publish.Folder, part plan.Part, receipt *Receipt) census.Saver {
	return func(index census.Index, write func(io.Writer) error) error {
		name := part.Entry("census", strconv.Itoa(len(receipt.Census))).Path
		file, err := folder.Scratch(ctx, name, write)
		if err != nil {
			return err
		}
		receipt.Census = append(receipt.Census, CountFile{File: file, Index: index})
		return nil
	}
}

// censusWriter is a writer whose examples pass through a counter.
type censusWriter struct {
	RecordWriter
	counter *census.Counter
}

func (w censusWriter) Close() error {
	if err := w.RecordWriter.Close(); err != nil {
		return err
	}
	return w.counter.Flush()
}

// Chats is the Stage that writes sequences in the format chat.
type Chats struct {
	Linearizer *linearize.Linearizer
	// Excluded may be nil.
	Excluded *exclusion.List
	// Format is table.Parquet or table.JSONL.
	Format string
	// Unused names the fields of a chat that get no column.
	Unused []string
}

// Begin implements Stage.
func (s Chats) Begin(
	ctx context.Context, folder *publish.Folder, part plan.Part, receipt *Receipt,
) (RecordWriter, error) {
	entry := part.Entry(corpus.KindSequences, s.Format)
	shard, err := publish.BeginTable[linearize.Chat](ctx, folder, entry, s.Unused...)
	if err != nil {
		return nil, err
	}
	return &sequencesWriter[linearize.Chat]{
		shard:    shard,
		rowsOf:   s.Linearizer.WithTally(&receipt.Budget).Chats,
		idOf:     func(row *linearize.Chat) string { return row.ID },
		excluded: s.Excluded,
		receipt:  receipt,
	}, nil
}

// Conversations is the Stage that writes sequences in the format conversation.
type Conversations struct {
	Linearizer *linearize.Linearizer
	// Excluded may be nil.
	Excluded *exclusion.List
	// Format is table.Parquet or table.JSONL.
	Format string
}

// Begin implements Stage.
func (s Conversations) Begin(
	ctx context.Context, folder *publish.Folder, part plan.Part, receipt *Receipt,
) (RecordWriter, error) {
	shard, err := publish.BeginTable[linearize.Conversation](ctx, folder, part.Entry(corpus.KindSequences, s.Format))
	if err != nil {
		return nil, err
	}
	return &sequencesWriter[linearize.Conversation]{
		shard:    shard,
		rowsOf:   s.Linearizer.WithTally(&receipt.Budget).Conversations,
		idOf:     func(row *linearize.Conversation) string { return row.ID },
		excluded: s.Excluded,
		receipt:  receipt,
	}, nil
}

// sequencesWriter writes the rows that each record gives.
type sequencesWriter[T any] struct {
	shard    *publish.Table[T]
	rowsOf   func(*unified.Record) iter.Seq2[T, error]
	idOf     func(*T) string
	excluded *exclusion.List // may be nil
	receipt  *Receipt
	// row is the one being written. As a local variable, it would be allocated anew for each row.
	row T
}

func (w *sequencesWriter[T]) Write(record *unified.Record) error {
	for row, err := range w.rowsOf(record) {
		if err != nil {
			return findings.WithRecordID(record, err)
		}
		w.row = row
		if _, isExcluded := w.excluded.Match(w.idOf(&w.row), record.ID); isExcluded {
			w.receipt.Excluded++
			continue
		}
		if err := w.shard.Write(&w.row); err != nil {
			return findings.WithRecordID(record, err)
		}
	}
	return nil
}

func (w *sequencesWriter[T]) Close() error {
	var err error
	w.receipt.Sequences, err = w.shard.Close()
	return err
}

func (w *sequencesWriter[T]) Abort() { w.shard.Abort() }
