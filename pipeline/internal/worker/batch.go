package worker

import (
	"sync"
	"sync/atomic"

	"github.com/babizoo/babizoo/unified"
)

const (
	batchRecords = 256
	batchTurns   = 256
	// batchBytes limits the source text of a batch, and so the memory that its strings hold.
	batchBytes = 1 << 20
)

// batch is the unit in which records pass between goroutines. It is reused, since records and turns are large
// structs, and allocating them would keep the garbage collector busy.
type batch struct {
	records []unified.Record
	// sources has a place for the Source of each record.
	sources []unified.Source
	// turns is the array that the records' dialogs lie in. Its length covers the turns that are in use, and all
	// beyond that are blank.
	turns []unified.Turn
	// users counts the goroutines that have not yet released the batch.
	users atomic.Int32
}

var batchPool = sync.Pool{New: func() any {
	return &batch{
		records: make([]unified.Record, 0, batchRecords),
		sources: make([]unified.Source, batchRecords),
		turns:   make([]unified.Turn, 0, batchTurns),
	}
}}

func newBatch() *batch {
	b := batchPool.Get().(*batch)
	clear(b.turns)
	b.turns = b.turns[:0]
	b.records = b.records[:0]
	return b
}

// release says that one user is done with the batch.
func (b *batch) release() {
	if b.users.Add(-1) == 0 {
		batchPool.Put(b)
	}
}

// isFull leaves a quarter of the turns unused, so that the next dialog seldom outgrows the array.
func (b *batch) isFull() bool {
	return len(b.records) == batchRecords || len(b.turns) > batchTurns*3/4
}

// nextRecord returns the place for the next record. The record is not in the batch until keepRecord is called.
func (b *batch) nextRecord() *unified.Record {
	count := len(b.records)
	return &b.records[:count+1][count]
}

// nextSource returns the place for the Source of the next record.
func (b *batch) nextSource() *unified.Source { return &b.sources[len(b.records)] }

func (b *batch) keepRecord() { b.records = b.records[:len(b.records)+1] }

// spareTurns returns an empty dialog whose room is the rest of the array.
func (b *batch) spareTurns() []unified.Turn { return b.turns[len(b.turns):] }

// reserveTurns takes the spare turns that a parser has used out of the room for later records.
//
// The dialog alone does not show which those are. A parser may have dropped turns from either end of it, or moved
// it to another array, and the record may still point into such a turn, as in r.Summary = &last.Utterance.
func (b *batch) reserveTurns(dialog []unified.Turn) {
	spare := b.turns[len(b.turns):cap(b.turns)]
	used := endWithin(spare, dialog)
	for used < len(spare) && !isBlank(&spare[used]) {
		used++
	}
	b.turns = b.turns[:len(b.turns)+used]
}

// endWithin returns the index in array at which the dialog ends, or 0 if it lies in another array.
func endWithin(array, dialog []unified.Turn) int {
	if len(dialog) == 0 {
		return 0
	}
	for start := range array {
		if &array[start] == &dialog[0] {
			return start + len(dialog)
		}
	}
	return 0
}

func isBlank(turn *unified.Turn) bool { return turn.Roles == nil && turn.Utterance == "" }
