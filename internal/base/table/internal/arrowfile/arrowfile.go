// Package arrowfile opens Parquet files with Arrow and decodes their columns. It holds what packages table and
// crosscheck have in common.
package arrowfile

import (
	"errors"
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
)

const (
	// maxPageBytes limits what a damaged page header can make Arrow allocate.
	maxPageBytes = 256 << 20
	// bufferBytes is how much of a column is read from the file at once.
	bufferBytes = 64 << 10
	// batchLevels is how many levels are decoded at once.
	batchLevels = 4096
)

// Open reads the footer of a Parquet file. Call it, and use its result, inside Guard.
func Open(in io.ReaderAt, size int64) (*file.Reader, error) {
	properties := parquet.NewReaderProperties(nil)
	properties.MaxCompressedPageSize = size
	properties.MaxUncompressedPageSize = maxPageBytes

	// Unbuffered, Arrow reads a column of a row group whole, and other writers' row groups can be huge.
	properties.BufferedStreamEnabled = true
	properties.BufferSize = bufferBytes

	return file.NewParquetReader(io.NewSectionReader(in, 0, size), file.WithReadProps(properties))
}

// Guard runs step and turns a panic into an error. Arrow's decoders, and ours, index slices with numbers that
// they read from the file, so a damaged file can make them panic.
func Guard(step func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the Parquet reader failed: %v", cause)
		}
	}()
	return step()
}

// Column is one decoded column of a row group.
type Column struct {
	// Defs and Reps are the definition and repetition levels: one of each for every value and every null.
	Defs, Reps []int16

	// The values, without the nulls. Only the slice for the column's type is used.
	Texts  []parquet.ByteArray
	Ints   []int64
	Floats []float64
}

// Decode appends the levels and values of the column with the given index.
func (c *Column) Decode(group *file.RowGroupReader, index int) error {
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
	for reader.HasNext() {
		var err error
		switch reader := reader.(type) {
		case *file.ByteArrayColumnChunkReader:
			start := len(c.Texts)
			err = decodeBatch(c, &c.Texts, reader.ReadBatchInPage)
			detach(c.Texts[start:])
		case *file.Int64ColumnChunkReader:
			err = decodeBatch(c, &c.Ints, reader.ReadBatchInPage)
		case *file.Float64ColumnChunkReader:
			err = decodeBatch(c, &c.Floats, reader.ReadBatchInPage)
		default:
			err = fmt.Errorf("its type is %s, which babizoo does not write", reader.Type())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ReadBatch is the method ReadBatchInPage of Arrow's column readers. It returns how many levels and how many values
// it has stored. Texts point into the reader's buffers, and are valid until it is used again.
type ReadBatch[V any] func(limit int64, values []V, defs, reps []int16) (levels int64, count int, err error)

// decodeBatch appends one batch of levels to c, and its values to values.
func decodeBatch[V any](c *Column, values *[]V, read ReadBatch[V]) error {
	levelStart := len(c.Defs)
	valueStart := len(*values)
	c.Defs = extend(c.Defs)
	c.Reps = extend(c.Reps)
	*values = extend(*values)

	levels, count, err := read(batchLevels, (*values)[valueStart:], c.Defs[levelStart:], c.Reps[levelStart:])

	c.Defs = c.Defs[:levelStart+int(levels)]
	c.Reps = c.Reps[:levelStart+int(levels)]
	*values = (*values)[:valueStart+count]
	if err != nil {
		return err
	}
	if levels == 0 {
		return io.ErrUnexpectedEOF
	}
	return nil
}

// extend adds room for a batch. The room must be zeroed: Arrow does not write levels that the file does not
// store, such as the repetition levels of a column outside any list.
func extend[V any](s []V) []V {
	return append(s, make([]V, batchLevels)...)
}

// detach copies the texts out of Arrow's page buffers, which it reuses, into one new allocation.
func detach(texts []parquet.ByteArray) {
	size := 0
	for _, text := range texts {
		size += len(text)
	}

	copies := make([]byte, 0, size)
	for i, text := range texts {
		start := len(copies)
		copies = append(copies, text...)
		texts[i] = copies[start:]
	}
}
