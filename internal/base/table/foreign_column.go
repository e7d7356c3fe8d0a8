package table

import (
	"errors"
	"fmt"
	"slices"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/babizoo/babizoo/internal/base/table/internal/arrowfile"
)

// batchLevelsFor returns how many levels of a foreign column are decoded at once. Decoded texts only point into their
// page or their dictionary, except in the one encoding that builds each from the text before.
func batchLevelsFor(encodings []parquet.Encoding) int {
	if slices.Contains(encodings, parquet.Encodings.DeltaByteArray) {
		return 1
	}
	return 256
}

// foreignColumn reads a column of a foreign file's row group, a batch at a time.
type foreignColumn struct {
	reader      file.ColumnChunkReader
	batchLevels int

	// What is left of the batch.
	defs, reps []int16
	// nextValue returns the batch's next value that is not null, as JSON. It makes that only on demand, since a whole
	// batch can be many copies of one large text.
	nextValue func() ([]byte, error)
}

// hasNext reports whether the column has another value or null. If so, its levels are defs[0] and reps[0].
func (c *foreignColumn) hasNext() (bool, error) {
	if len(c.defs) == 0 && c.reader.HasNext() {
		if err := c.readBatch(); err != nil {
			return false, err
		}
	}
	if err := c.reader.Err(); err != nil {
		return false, err
	}
	return len(c.defs) > 0, nil
}

// need is hasNext for a column that must not have ended.
func (c *foreignColumn) need() error {
	more, err := c.hasNext()
	if err != nil {
		return err
	}
	if !more {
		return errors.New("a column ends before its row group does")
	}
	return nil
}

// checkEnded is hasNext for a column that must have ended.
func (c *foreignColumn) checkEnded() error {
	more, err := c.hasNext()
	if err != nil {
		return err
	}
	if more {
		return errors.New("a column goes on after its row group ends")
	}
	return nil
}

// skipNull moves past the next pair of levels.
func (c *foreignColumn) skipNull() error {
	if err := c.need(); err != nil {
		return err
	}
	c.defs = c.defs[1:]
	c.reps = c.reps[1:]
	return nil
}

// takeValue returns the next value, and moves past it and its levels.
func (c *foreignColumn) takeValue() ([]byte, error) {
	if err := c.need(); err != nil {
		return nil, err
	}
	value, err := c.nextValue()
	if err != nil {
		return nil, c.withPath(err)
	}
	c.defs = c.defs[1:]
	c.reps = c.reps[1:]
	return value, nil
}

func (c *foreignColumn) readBatch() error {
	format := valueFormat{logical: c.reader.Descriptor().LogicalType()}
	switch reader := c.reader.(type) {
	case *file.BooleanColumnChunkReader:
		return readAsJSON(c, reader.ReadBatchInPage, format.boolean)
	case *file.Int32ColumnChunkReader:
		return readAsJSON(c, reader.ReadBatchInPage, format.int32)
	case *file.Int64ColumnChunkReader:
		return readAsJSON(c, reader.ReadBatchInPage, format.int64)
	case *file.Int96ColumnChunkReader:
		return readAsJSON(c, reader.ReadBatchInPage, format.timestamp)
	case *file.Float32ColumnChunkReader:
		return readAsJSON(c, reader.ReadBatchInPage, format.float32)
	case *file.Float64ColumnChunkReader:
		return readAsJSON(c, reader.ReadBatchInPage, format.float64)
	case *file.ByteArrayColumnChunkReader:
		return readAsJSON(c, reader.ReadBatchInPage, format.bytes)
	case *file.FixedLenByteArrayColumnChunkReader:
		return readAsJSON(c, reader.ReadBatchInPage, format.fixedBytes)
	default:
		return errors.New("a column is of no known type")
	}
}

// readAsJSON reads the next batch of a column whose values are of type V.
func readAsJSON[V any](c *foreignColumn, read arrowfile.ReadBatch[V], toJSON func(V) ([]byte, error)) error {
	values := make([]V, c.batchLevels)
	defs := make([]int16, c.batchLevels)
	reps := make([]int16, c.batchLevels)
	levels, count, err := read(int64(c.batchLevels), values, defs, reps)
	if err != nil {
		return c.withPath(err)
	}

	c.defs = defs[:levels]
	c.reps = reps[:levels]
	values = values[:count]
	c.nextValue = func() ([]byte, error) {
		value := values[0]
		values = values[1:]
		return toJSON(value)
	}
	return nil
}

func (c *foreignColumn) withPath(err error) error {
	return fmt.Errorf("the column %s: %w", c.reader.Descriptor().Path(), err)
}
