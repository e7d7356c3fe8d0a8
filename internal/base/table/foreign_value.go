package table

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow/float16"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/babizoo/babizoo/internal/base/jsonio"
)

// valueFormat turns a column's values into JSON. It has a method for each of Parquet's physical types, and goes by the
// logical type, which says what such a value means. Dates and times become text, as in ISO 8601.
type valueFormat struct {
	logical schema.LogicalType
}

func (valueFormat) boolean(value bool) ([]byte, error) {
	return strconv.AppendBool(nil, value), nil
}

func (f valueFormat) int32(value int32) ([]byte, error) {
	if f.isUnsigned() {
		return f.int64(int64(uint32(value)))
	}
	return f.int64(int64(value))
}

func (f valueFormat) isUnsigned() bool {
	integer, ok := f.logical.(schema.IntLogicalType)
	return ok && !integer.IsSigned()
}

func (f valueFormat) int64(value int64) ([]byte, error) {
	const (
		clock     = "15:04:05.999999999"
		timestamp = time.DateOnly + "T" + clock
	)
	switch logical := f.logical.(type) {
	case schema.DecimalLogicalType:
		return decimalJSON(big.NewInt(value), logical), nil
	case schema.DateLogicalType:
		return timeJSON(time.Unix(0, 0).UTC().AddDate(0, 0, int(value)), time.DateOnly, false)
	case schema.TimeLogicalType:
		return timeJSON(sinceEpoch(value, logical.TimeUnit()), clock, logical.IsAdjustedToUTC())
	case schema.TimestampLogicalType:
		return timeJSON(sinceEpoch(value, logical.TimeUnit()), timestamp, logical.IsAdjustedToUTC())
	}

	if f.isUnsigned() {
		return strconv.AppendUint(nil, uint64(value), 10), nil
	}
	return strconv.AppendInt(nil, value, 10), nil
}

func sinceEpoch(count int64, unit schema.TimeUnitType) time.Time {
	switch unit {
	case schema.TimeUnitMillis:
		return time.UnixMilli(count)
	case schema.TimeUnitMicros:
		return time.UnixMicro(count)
	default:
		return time.Unix(0, count)
	}
}

// timeJSON ends in Z only where the file says that the time is in UTC.
func timeJSON(moment time.Time, layout string, isUTC bool) ([]byte, error) {
	text := moment.UTC().Format(layout)
	if isUTC {
		text += "Z"
	}
	return jsontext.AppendQuote(nil, text)
}

// decimalJSON puts a decimal's point among its digits: 125 with a scale of 2 becomes 1.25.
func decimalJSON(digits *big.Int, decimal schema.DecimalLogicalType) []byte {
	const maxScale = 76 // that of the widest decimals in use; a damaged file can claim any
	scale := int(decimal.Scale())
	if scale > maxScale {
		return fmt.Appendf(nil, "%se-%d", digits, scale)
	}
	divisor := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return []byte(new(big.Rat).SetFrac(digits, divisor).FloatString(scale))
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
	switch {
	case math.IsNaN(value): // pandas writes NaN for a missing value
		return []byte(jsonNull)
	case math.IsInf(value, 1): // JSON has no number for it
		return []byte(`"Infinity"`)
	case math.IsInf(value, -1):
		return []byte(`"-Infinity"`)
	}
	return strconv.AppendFloat(nil, value, 'g', -1, bits)
}

func (f valueFormat) bytes(value parquet.ByteArray) ([]byte, error) {
	if len(value) > jsonio.MaxLineBytes {
		return nil, ErrRowTooLong
	}

	switch logical := f.logical.(type) {
	case schema.DecimalLogicalType:
		return decimalJSON(signedInteger(value), logical), nil
	case schema.JSONLogicalType:
		embedded := jsontext.Value(bytes.Clone(value))
		if err := embedded.Compact(); err != nil {
			return nil, UnreadableError(fmt.Sprintf("it is declared as JSON, but holds %.40q", []byte(value)))
		}
		return embedded, nil
	case schema.UUIDLogicalType:
		id := []byte(value)
		return fmt.Appendf(nil, `"%x-%x-%x-%x-%x"`, id[:4], id[4:6], id[6:8], id[8:10], id[10:]), nil
	case schema.Float16LogicalType:
		return f.float32(float16.FromLEBytes(value).Float32())
	case schema.IntervalLogicalType:
		return intervalJSON(value), nil
	case schema.NoLogicalType, schema.BSONLogicalType, schema.GeometryLogicalType, schema.GeographyLogicalType:
		// Some writers leave text without a type.
		if !utf8.Valid(value) {
			return nil, UnreadableError("it holds bytes that are not text; leave it out, or write it as text")
		}
	}
	return jsontext.AppendQuote(nil, value)
}

func (f valueFormat) fixedBytes(value parquet.FixedLenByteArray) ([]byte, error) {
	return f.bytes(parquet.ByteArray(value))
}

// signedInteger reads a big-endian integer in two's complement.
func signedInteger(value []byte) *big.Int {
	const signBit = 0x80
	integer := new(big.Int).SetBytes(value)
	if len(value) > 0 && value[0]&signBit != 0 {
		modulus := new(big.Int).Lsh(big.NewInt(1), uint(8*len(value)))
		integer.Sub(integer, modulus)
	}
	return integer
}

// intervalJSON writes months, days and milliseconds as a duration such as "P1M2DT3.5S".
func intervalJSON(value []byte) []byte {
	const perSecond = 1000
	months := binary.LittleEndian.Uint32(value)
	days := binary.LittleEndian.Uint32(value[4:])
	seconds := float64(binary.LittleEndian.Uint32(value[8:])) / perSecond
	return fmt.Appendf(nil, `"P%dM%dDT%sS"`, months, days, strconv.FormatFloat(seconds, 'f', -1, 64))
}
