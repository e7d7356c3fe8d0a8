package table

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/babizoo/babizoo/internal/base/jsonio"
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
	format := newValueFormat(c.reader.Descriptor())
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

// valueFormat turns a column's values into JSON, with a method for each of Parquet's physical types. Of the logical
// types, which say what such a value means, it knows only the decimal.
type valueFormat struct {
	isDecimal bool
	scale     int32 // how many of a decimal's digits come after the point
}

func newValueFormat(column *schema.Column) valueFormat {
	decimal, ok := column.LogicalType().(schema.DecimalLogicalType)
	if !ok {
		return valueFormat{}
	}
	return valueFormat{isDecimal: true, scale: decimal.Scale()}
}

func (valueFormat) boolean(value bool) ([]byte, error) {
	return strconv.AppendBool(nil, value), nil
}

func (f valueFormat) int32(value int32) ([]byte, error) {
	return f.int64(int64(value))
}

func (f valueFormat) int64(value int64) ([]byte, error) {
	return f.scaled(strconv.AppendInt(nil, value, 10)), nil
}

// scaled adds a decimal's exponent to its digits: 125 with a scale of 2 becomes 125e-2.
func (f valueFormat) scaled(digits []byte) []byte {
	if !f.isDecimal {
		return digits
	}
	return fmt.Appendf(digits, "e-%d", f.scale)
}

func (valueFormat) timestamp(value parquet.Int96) ([]byte, error) {
	return value.ToTime().MarshalJSON()
}

func (valueFormat) float32(value float32) ([]byte, error) {
	return floatJSON(float64(value), 32), nil
}

func (valueFormat) float64(value float64) ([]byte, error) {
	return floatJSON(value, 64), nil
}

func floatJSON(value float64, bits int) []byte {
	if math.IsNaN(value) { // pandas writes NaN for a missing value
		return []byte(jsonNull)
	}
	return strconv.AppendFloat(nil, value, 'g', -1, bits)
}

func (f valueFormat) bytes(value parquet.ByteArray) ([]byte, error) {
	if len(value) > jsonio.MaxLineBytes {
		return nil, ErrRowTooLong
	}
	if !f.isDecimal {
		return jsontext.AppendQuote(nil, value)
	}

	// The digits are a big-endian integer in two's complement.
	const signBit = 0x80
	digits := new(big.Int).SetBytes(value)
	if len(value) > 0 && value[0]&signBit != 0 {
		modulus := new(big.Int).Lsh(big.NewInt(1), uint(8*len(value)))
		digits.Sub(digits, modulus)
	}
	return f.scaled(digits.Append(nil, 10)), nil
}

func (f valueFormat) fixedBytes(value parquet.FixedLenByteArray) ([]byte, error) {
	return f.bytes(parquet.ByteArray(value))
}
