package fuzz_test

import (
	"bytes"
	"io"
	"testing"

	"github.com/babizoo/babizoo/internal/base/table"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/unified"
)

// smallRow gives a Parquet file so small that most mutations hit its data, not its schema.
type smallRow struct {
	Lists [][]string `json:"lists,omitzero"`
	Count *int       `json:"count,omitzero"`
}

// FuzzParquet checks the reader for any schema and the reader for our own: each gives an error, or as many rows
// as the footer says.
func FuzzParquet(f *testing.F) {
	f.Add(recordsSeed(f))
	f.Add(smallRowsSeed(f))

	f.Fuzz(func(t *testing.T, data []byte) {
		in := bytes.NewReader(data)
		size := int64(len(data))
		want, _, _ := table.Describe(in, size) // If the footer is damaged, the readers must fail too.

		converted, err := table.ToJSONL(io.Discard, in, size)
		if err == nil && converted != want {
			t.Fatalf("ToJSONL gave %d rows, want %d", converted, want)
		}

		for record, err := range unified.ReadParquet(in, size) {
			if (record == nil) == (err == nil) {
				t.Fatalf("ReadParquet gave the record %v and the error %v, want exactly one of them", record, err)
			}
		}

		var read int64
		for _, err := range table.Read[smallRow](in, size) {
			if err != nil {
				return
			}
			read++
		}
		if read != want {
			t.Fatalf("Read gave %d rows, want %d", read, want)
		}
	})
}

// recordsSeed returns a Parquet file of two records.
func recordsSeed(f *testing.F) []byte {
	const text = `{
		"turn": "multi", "domain": [], "locale": "en",
		"dialog": [{"roles": ["A", "B"], "utterance": "a", "reward": 1}]
	}`
	record := new(unified.Record)
	ct.Must(f, record.UnmarshalJSON([]byte(text)))

	var out bytes.Buffer
	w := unified.NewParquetWriter(&out)
	ct.Must(f, w.Write(record))
	ct.Must(f, w.Write(record))
	ct.Must(f, w.Close())
	return out.Bytes()
}

// smallRowsSeed returns a Parquet file of two smallRows.
func smallRowsSeed(f *testing.F) []byte {
	var out bytes.Buffer
	w := table.NewWriter[smallRow](&out, table.Parquet)
	ct.Must(f, w.Write(&smallRow{Lists: [][]string{{"a", "b"}, {}}}))
	ct.Must(f, w.Write(&smallRow{Count: new(3)}))
	ct.Must(f, w.Close())
	return out.Bytes()
}
