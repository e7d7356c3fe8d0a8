package table_test

import (
	"bytes"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/babizoo/babizoo/internal/base/table"
)

// oneValue returns a Parquet file whose only column, v, has one value. A []byte is of fixed length, and a string is
// not.
func oneValue(t *testing.T, logical schema.LogicalType, value any) []byte {
	t.Helper()
	physical := parquet.Types.ByteArray
	length := -1
	switch v := value.(type) {
	case int32:
		physical = parquet.Types.Int32
	case int64:
		physical = parquet.Types.Int64
	case float64:
		physical = parquet.Types.Double
	case []byte:
		physical = parquet.Types.FixedLenByteArray
		length = len(v)
	}
	required := parquet.Repetitions.Required
	node := schema.Must(schema.NewPrimitiveNodeLogical("v", required, logical, physical, length, -1))
	root := schema.MustGroup(schema.NewGroupNode("root", required, schema.FieldList{node}, -1))

	var out bytes.Buffer
	properties := parquet.NewWriterProperties(parquet.WithStats(false))
	writer := file.NewParquetWriter(&out, root, file.WithWriterProps(properties))
	group, err := writer.AppendRowGroupChecked()
	if err != nil {
		t.Fatal(err)
	}
	column, err := group.NextColumn()
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(writeValue(column, value), writer.Close()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func writeValue(column file.ColumnChunkWriter, value any) (err error) {
	switch v := value.(type) {
	case int32:
		_, err = column.(*file.Int32ColumnChunkWriter).WriteBatch([]int32{v}, nil, nil)
	case int64:
		_, err = column.(*file.Int64ColumnChunkWriter).WriteBatch([]int64{v}, nil, nil)
	case float64:
		_, err = column.(*file.Float64ColumnChunkWriter).WriteBatch([]float64{v}, nil, nil)
	case []byte:
		_, err = column.(*file.FixedLenByteArrayColumnChunkWriter).WriteBatch([]parquet.FixedLenByteArray{v}, nil, nil)
	case string:
		_, err = column.(*file.ByteArrayColumnChunkWriter).WriteBatch([]parquet.ByteArray{[]byte(v)}, nil, nil)
	}
	return err
}

func toJSONL(data []byte) (string, error) {
	var out strings.Builder
	_, err := table.ToJSONL(&out, bytes.NewReader(data), int64(len(data)))
	return out.String(), err
}

func TestLogicalTypes(t *testing.T) {
	tests := []struct {
		name    string
		logical schema.LogicalType
		value   any
		want    string
	}{
		{"JSON of a text", schema.JSONLogicalType{}, `"a text"`, `"a text"`},
		{"JSON over several lines", schema.JSONLogicalType{}, "{\n \"a\": [1, 2]\n}", `{"a":[1,2]}`},
		{"a text like JSON", schema.StringLogicalType{}, `"a"`, `"\"a\""`},
		{"uint32", schema.NewIntLogicalType(32, false), int32(-1294967296), "3000000000"},
		{"uint64", schema.NewIntLogicalType(64, false), int64(-1), "18446744073709551615"},
		{"int32", schema.NewIntLogicalType(32, true), int32(-1), "-1"},
		{"a decimal", schema.NewDecimalLogicalType(9, 2), int32(-5), "-0.05"},
		{"a wide decimal", schema.NewDecimalLogicalType(4, 1), []byte{0xff, 0x01}, "-25.5"},
		{"a date", schema.DateLogicalType{}, int32(-1), `"1969-12-31"`},
		{"a time", schema.NewTimeLogicalType(false, schema.TimeUnitMillis), int32(33_300_250), `"09:15:00.25"`},
		{
			"a moment",
			schema.NewTimestampLogicalType(true, schema.TimeUnitMicros),
			int64(86_400e6),
			`"1970-01-02T00:00:00Z"`,
		},
		{
			"a local time",
			schema.NewTimestampLogicalType(false, schema.TimeUnitNanos),
			int64(1),
			`"1970-01-01T00:00:00.000000001"`,
		},
		{
			"a UUID",
			schema.UUIDLogicalType{},
			[]byte("\xff\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x0c\x0d\x0e\x0f"),
			`"ff010203-0405-0607-0809-0a0b0c0d0e0f"`,
		},
		{"a half float", schema.Float16LogicalType{}, []byte{0x00, 0x3e}, "1.5"},
		{"an interval", schema.IntervalLogicalType{}, []byte{1, 0, 0, 0, 2, 0, 0, 0, 250, 0, 0, 0}, `"P1M2DT0.25S"`},
		{"infinity", schema.NoLogicalType{}, math.Inf(-1), `"-Infinity"`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, err := toJSONL(oneValue(t, test.logical, test.value))
			if want := `{"v":` + test.want + "}\n"; got != want || err != nil {
				t.Errorf("got %q and the error %v, want %q", got, err, want)
			}
		})
	}
}

func TestASoundFileThatCannotBeReadIsNotCalledDamaged(t *testing.T) {
	// In the footer, the codec's number is the field after the column's path. Thrift stores it doubled.
	pathAndCodec := func(codec compress.Compression) []byte { return []byte{1, 'v', 0x15, 2 * byte(codec)} }
	plain := oneValue(t, schema.StringLogicalType{}, "a")
	hadoop := bytes.ReplaceAll(plain, pathAndCodec(compress.Codecs.Uncompressed), pathAndCodec(compress.Codecs.Lz4))

	for want, data := range map[string][]byte{
		"Hadoop's LZ4":     hadoop,
		"not text":         oneValue(t, schema.NoLogicalType{}, "\xff\xfe"),
		"declared as JSON": oneValue(t, schema.JSONLogicalType{}, "{"),
	} {
		_, err := toJSONL(data)
		if _, isSound := errors.AsType[table.UnreadableError](err); !isSound || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want an UnreadableError with %q in it", err, want)
		}
	}
}
