package spill

import (
	"context"
	"encoding/binary"
	"fmt"
	"iter"
	"slices"
	"sync"
)

const (
	defaultBuckets    = 256
	defaultBatchBytes = 16 << 20
	// bucketBlockBytes is the size at which a bucket's values are compressed and written.
	bucketBlockBytes = 64 << 10
)

// Scatter puts values in order when each comes with its position, and every position is used once. That takes no
// sorting and no merging, so unlike a Sorter it keeps any number of goroutines busy, in adding and in reading.
//
// Each value goes to the bucket for its range of positions. Buckets are read a few at a time, as a Batch. One that is
// too large for that is first scattered over buckets of its own. The caller must close a Scatter.
type Scatter struct {
	store   *blockStore
	buckets []*bucket
	// first is the lowest position, and width the number of positions in each bucket but the last.
	first  int64
	width  int64
	limits scatterLimits

	blocks   *sync.Pool // of *[]byte, for open blocks
	contents *sync.Pool // of *[]byte, for batches
}

// scatterLimits are constant, but for tests.
type scatterLimits struct {
	buckets int64
	// A batch takes no more buckets once it has batchBytes. A bucket of over twice as many is scattered again.
	batchBytes int64
}

// bucket holds the values of a range of positions, in no order. In a block, each has its position before it.
type bucket struct {
	first int64
	count int64

	mutex   sync.Mutex
	open    *[]byte // the block that is not written yet, or nil
	written []storedBlock
	bytes   int64 // of all blocks, before compression
}

// NewScatter returns a Scatter for the positions from 0 to count-1. Its files are in the given folder or, for "", in
// $TMPDIR.
func NewScatter(folder string, count int64) *Scatter {
	empty := Scatter{
		store:    &blockStore{folder: folder},
		limits:   scatterLimits{buckets: defaultBuckets, batchBytes: defaultBatchBytes},
		blocks:   &sync.Pool{New: func() any { return new([]byte) }},
		contents: &sync.Pool{New: func() any { return new([]byte) }},
	}
	return empty.forRange(0, count)
}

// forRange returns an empty Scatter for other positions, which shares the store.
func (s *Scatter) forRange(first, count int64) *Scatter {
	other := *s
	other.first = first
	other.width = (count + s.limits.buckets - 1) / s.limits.buckets
	other.buckets = nil
	for start := int64(0); start < count; start += other.width {
		other.buckets = append(other.buckets, &bucket{first: first + start, count: min(other.width, count-start)})
	}
	return &other
}

// Close frees the files.
func (s *Scatter) Close() { s.store.close() }

// Add adds a copy of the value. It is safe for concurrent use.
func (s *Scatter) Add(position int64, value []byte) error {
	b := s.buckets[(position-s.first)/s.width]

	b.mutex.Lock()
	if b.open == nil {
		b.open = s.blocks.Get().(*[]byte)
	}
	block := b.open
	*block = binary.AppendUvarint(*block, uint64(position))
	*block = appendValue(*block, value)
	isFull := len(*block) >= bucketBlockBytes
	if isFull {
		b.open = nil
	}
	b.mutex.Unlock()

	if !isFull {
		return nil
	}
	return s.writeBlock(b, block)
}

// writeBlock writes a block that is no longer the bucket's open one.
func (s *Scatter) writeBlock(b *bucket, block *[]byte) error {
	place, err := s.store.write(*block)

	b.mutex.Lock()
	b.written = append(b.written, place)
	b.bytes += int64(len(*block))
	b.mutex.Unlock()

	// With a huge value's memory in every bucket, little would be left.
	if cap(*block) <= 4*bucketBlockBytes {
		*block = (*block)[:0]
		s.blocks.Put(block)
	}
	return err
}

// Batches yields all positions in order, as batches. It may be called once, after the last Add. Where one batch ends
// and the next begins depends only on the values.
func (s *Scatter) Batches(ctx context.Context) iter.Seq2[*Batch, error] {
	return func(yield func(*Batch, error) bool) {
		if _, err := s.yieldBatches(ctx, yield); err != nil {
			yield(nil, err)
		}
	}
}

// yieldBatches reports whether yield wants more.
func (s *Scatter) yieldBatches(ctx context.Context, yield func(*Batch, error) bool) (bool, error) {
	if err := s.writeOpenBlocks(); err != nil {
		return false, err
	}
	for rest := s.buckets; len(rest) > 0; {
		if !s.isTooLarge(rest[0]) {
			batch := s.firstBatch(rest)
			if !yield(batch, nil) {
				return false, nil
			}
			rest = rest[len(batch.buckets):]
			continue
		}

		finer, err := s.scatterAgain(ctx, rest[0])
		if err != nil {
			return false, err
		}
		if wantsMore, err := finer.yieldBatches(ctx, yield); !wantsMore {
			return false, err
		}
		rest = rest[1:]
	}
	return true, nil
}

func (s *Scatter) writeOpenBlocks() error {
	for _, b := range s.buckets {
		if b.open == nil {
			continue
		}
		if err := s.writeBlock(b, b.open); err != nil {
			return err
		}
		b.open = nil
	}
	return nil
}

func (s *Scatter) isTooLarge(b *bucket) bool { return b.bytes > 2*s.limits.batchBytes && b.count > 1 }

// firstBatch returns a batch of the first of some buckets, and of as many after it as fit.
func (s *Scatter) firstBatch(buckets []*bucket) *Batch {
	batch := &Batch{First: buckets[0].first, scatter: s}
	for i, b := range buckets {
		if i > 0 && batch.bytes+b.bytes > s.limits.batchBytes {
			break
		}
		batch.buckets = buckets[:i+1]
		batch.count += b.count
		batch.bytes += b.bytes
	}
	return batch
}

func (s *Scatter) scatterAgain(ctx context.Context, b *bucket) (*Scatter, error) {
	finer := s.forRange(b.first, b.count)
	var block []byte
	for _, place := range b.written {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var err error
		block, err = s.store.appendBlock(block[:0], place)
		if err != nil {
			return nil, err
		}
		for position, value := range placedValues(block) {
			if err := finer.Add(position, value); err != nil {
				return nil, err
			}
		}
	}
	return finer, nil
}

// placedValues yields each value of a bucket's block, with its position.
func placedValues(block []byte) iter.Seq2[int64, []byte] {
	return func(yield func(int64, []byte) bool) {
		for len(block) > 0 {
			position, size := binary.Uvarint(block)
			var value []byte
			value, block = cutValue(block[size:])
			if !yield(int64(position), value) {
				return
			}
		}
	}
}

// Batch is a range of a Scatter's positions whose values fit in memory.
type Batch struct {
	// First is its lowest position.
	First int64

	scatter *Scatter
	buckets []*bucket
	count   int64
	bytes   int64
}

// Load reads the values, and calls use with them in order. They are only valid until it returns. Several batches can be
// loaded at once.
func (b *Batch) Load(use func(values [][]byte) error) error {
	buffer := b.scatter.contents.Get().(*[]byte)
	defer b.scatter.contents.Put(buffer)

	content := slices.Grow((*buffer)[:0], int(b.bytes))
	*buffer = content

	values := make([][]byte, b.count)
	for _, each := range b.buckets {
		for _, place := range each.written {
			start := len(content)
			var err error
			content, err = b.scatter.store.appendBlock(content, place)
			if err != nil {
				return err
			}
			for position, value := range placedValues(content[start:]) {
				values[position-b.First] = value
			}
		}
	}
	if missing := slices.IndexFunc(values, func(value []byte) bool { return value == nil }); missing >= 0 {
		return fmt.Errorf("spill: no value was added for the position %d", b.First+int64(missing))
	}
	return use(values)
}
