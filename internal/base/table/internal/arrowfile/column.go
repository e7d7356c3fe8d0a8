package arrowfile

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
)

const (
	// batchLevels is how many levels are decoded at once.
	batchLevels = 4096
	// maxReserved limits what a damaged footer can make Decode allocate, in levels.
	maxReserved = 1 << 22
)

// Column is one decoded column of a row group.
type Column struct {
	// Defs and Reps are the definition and repetition levels: one of each for every value and every null.
	Defs, Reps []int16

	// The values, without the nulls. Only the slice for the column's type is used.
	Texts  []string
	Ints   []int64
	Floats []float64
}

// batch is where Arrow decodes to. Most columns have no value at all, so they share these and get no room of their own.
type batch struct {
	defs, reps [batchLevels]int16
	texts      [batchLevels]parquet.ByteArray
	ints       [batchLevels]int64
	floats     [batchLevels]float64
}

// batches is only a cache: no result depends on it.
var batches = sync.Pool{New: func() any { return new(batch) }}

// Decode appends the levels and values of the column with the given index.
func (c *Column) Decode(group *file.RowGroupReader, index int) error {
	chunk, err := group.MetaData().ColumnChunk(index)
	if err != nil {
		return err
	}
	levels := int(max(0, min(chunk.NumValues(), maxReserved)))
	c.Defs = slices.Grow(c.Defs, levels)
	c.Reps = slices.Grow(c.Reps, levels)

	reader, err := group.Column(index)
	if err != nil {
		return err
	}
	err = c.decodeAll(reader)
	return errors.Join(err, reader.Err(), reader.Close())
}

// Reset empties the column and keeps its buffers. Texts that were taken from it stay valid.
func (c *Column) Reset() {
	clear(c.Texts) // so that the garbage collector can free their bytes
	c.Defs = c.Defs[:0]
	c.Reps = c.Reps[:0]
	c.Texts = c.Texts[:0]
	c.Ints = c.Ints[:0]
	c.Floats = c.Floats[:0]
}

func (c *Column) decodeAll(reader file.ColumnChunkReader) error {
	b := batches.Get().(*batch)
	defer batches.Put(b)
	// Arrow does not write levels that the file does not store, such as those of repetition outside any list.
	clear(b.defs[:])
	clear(b.reps[:])

	for reader.HasNext() {
		if err := c.decodeNext(reader, b); err != nil {
			return err
		}
	}
	return nil
}

func (c *Column) decodeNext(reader file.ColumnChunkReader, b *batch) error {
	switch reader := reader.(type) {
	case *file.ByteArrayColumnChunkReader:
		texts, err := decodeBatch(c, b, b.texts[:], reader.ReadBatchInPage)
		c.Texts = appendCopies(withRoom(c, c.Texts, len(texts)), texts)
		clear(texts) // They point into a page.
		return err
	case *file.Int64ColumnChunkReader:
		ints, err := decodeBatch(c, b, b.ints[:], reader.ReadBatchInPage)
		c.Ints = append(withRoom(c, c.Ints, len(ints)), ints...)
		return err
	case *file.Float64ColumnChunkReader:
		floats, err := decodeBatch(c, b, b.floats[:], reader.ReadBatchInPage)
		c.Floats = append(withRoom(c, c.Floats, len(floats)), floats...)
		return err
	default:
		return fmt.Errorf("its type is %s, which babizoo does not write", reader.Type())
	}
}

// ReadBatch is the method ReadBatchInPage of Arrow's column readers. It returns how many levels and how many values
// it has stored. Texts point into the reader's buffers, and are valid until it is used again.
type ReadBatch[V any] func(limit int64, values []V, defs, reps []int16) (levels int64, count int, err error)

// decodeBatch appends one batch of levels to c, and returns its values, which lie in the buffer.
func decodeBatch[V any](c *Column, b *batch, buffer []V, read ReadBatch[V]) ([]V, error) {
	levels, count, err := read(batchLevels, buffer, b.defs[:], b.reps[:])
	if err != nil {
		return nil, err
	}
	if levels == 0 {
		return nil, io.ErrUnexpectedEOF
	}
	c.Defs = append(c.Defs, b.defs[:levels]...)
	c.Reps = append(c.Reps, b.reps[:levels]...)
	return buffer[:count], nil
}

// withRoom makes room for more values of a column. It expects the levels to come to have as many as those so far.
func withRoom[V any](c *Column, values []V, more int) []V {
	needed := len(values) + more
	if needed <= cap(values) {
		return values
	}
	expected := int(int64(needed) * int64(cap(c.Defs)) / int64(len(c.Defs)))
	return slices.Grow(values, max(expected, 2*len(values))-len(values))
}

// appendCopies copies the texts out of Arrow's page buffers, which it reuses, into one new allocation.
func appendCopies(copies []string, texts []parquet.ByteArray) []string {
	size := 0
	for _, text := range texts {
		size += len(text)
	}
	var all strings.Builder
	all.Grow(size)
	for _, text := range texts {
		all.Write(text)
	}

	rest := all.String()
	for _, text := range texts {
		copies = append(copies, rest[:len(text)])
		rest = rest[len(text):]
	}
	return copies
}
