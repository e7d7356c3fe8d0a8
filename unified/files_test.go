package unified_test

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/internal/testkit/schematest"
	"github.com/babizoo/babizoo/unified"
)

// The JSON of a valid record, up to its dialog, and up to the end of its one turn.
const (
	recordStart = `{"turn":"single","domain":[],"locale":"en",`
	turnStart   = recordStart + `"dialog":[{"roles":["A"],"utterance":""`
)

// turnWith returns the JSON of a record whose turn has further members.
func turnWith(members string) string {
	return turnStart + "," + members + "}]}"
}

// recordWith returns the JSON of a record with further members.
func recordWith(members string) string {
	return turnStart + "}]," + members + "}"
}

type records = iter.Seq2[*unified.Record, error]

func write(t *testing.T, newWriter func(io.Writer) *unified.Writer, all records) []byte {
	t.Helper()
	var out bytes.Buffer
	w := newWriter(&out)
	for record, err := range all {
		if err != nil {
			t.Fatal(err)
		}
		if err := w.Write(record); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func firstError(all records) error {
	for _, err := range all {
		if err != nil {
			return err
		}
	}
	return nil
}

func readParquet(file []byte) records {
	return unified.ReadParquet(bytes.NewReader(file), int64(len(file)))
}

func toParquet(t *testing.T, jsonl string) []byte {
	t.Helper()
	return write(t, unified.NewParquetWriter, unified.ReadJSONL(strings.NewReader(jsonl)))
}

func toJSONL(t *testing.T, parquet []byte) string {
	t.Helper()
	return string(write(t, unified.NewJSONLWriter, readParquet(parquet)))
}

func TestJSONLSurvivesParquet(t *testing.T) {
	for seed := range uint64(40) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			generator := schematest.NewGenerator(t, seed)
			var want []any
			var jsonl strings.Builder
			for range seed % 20 { // with few records, most columns are unused, or are first used late
				record := generator.Record()
				want = append(want, record)
				fmt.Fprintf(&jsonl, "%s\n", schematest.Marshal(t, record))
			}

			var got []any
			for line := range strings.Lines(toJSONL(t, toParquet(t, jsonl.String()))) {
				got = append(got, schematest.Parse(t, []byte(line)))
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("records (-want +got):\n%s", diff)
			}
		})
	}
}

func TestWhatJSONBecomes(t *testing.T) {
	const (
		zeros         = `"candidates":[],"reward":0,"start":0,"end":0,"sql":""`
		weightedGraph = `"knowledge":{"type":"kg","value":` +
			`{"direction":"directed","graph":[{"source":"a","relation":"r","target":"b","w":2}]}}`
	)
	tests := []struct {
		name string
		in   string
		want string
	}{
		{name: "zero stays", in: turnWith(zeros), want: turnWith(zeros)},
		{
			name: "null goes",
			in:   turnStart + `,"reward":null,"query":null}],"summary":null}`,
			want: turnStart + `}]}`,
		},
		{
			name: "both spellings",
			in:   turnWith(`"dialog_acts":[{"slot_value_table":[{"values":[{"canonical_value":"x"}]}]}]`),
			want: turnWith(`"dialog_acts":[{"slot_value_table":[{"values":[{"cononical_value":"x"}]}]}]`),
		},
		{name: "an integer from pandas", in: turnWith(`"line_id":3.0`), want: turnWith(`"line_id":3`)},
		{
			name: "unknown keys",
			in:   turnStart + `,"Utterance":1}],"n":12345678901234567890}`,
			want: turnStart + `,"extra":{"Utterance":1}}],"extra":{"n":12345678901234567890}}`,
		},
		{
			name: "an unknown key deep in a turn",
			in:   turnWith(`"characters":[{},{"a/b":1}]`),
			want: turnWith(`"characters":[{},{}],"extra":{"/characters/1/a~1b":1}`),
		},
		{
			name: "an unknown key of knowledge",
			in:   recordWith(`"knowledge":{"type":"text","value":"[1]","url":""}`),
			want: recordWith(`"knowledge":{"type":"text","value":"[1]"},"extra":{"/knowledge/url":""}`),
		},
		{name: "a weighted edge", in: recordWith(weightedGraph), want: recordWith(weightedGraph)},
		{
			name: "the form of the Parquet columns",
			in:   turnStart + `,"query":"{\"a\": 1}"}],"knowledge":{"type":"wiki","text":null,"json":"[2]"}}`,
			want: turnStart + `,"query":{"a":1}}],"knowledge":{"type":"wiki","value":[2]}}`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := toJSONL(t, toParquet(t, test.in))
			if diff := cmp.Diff(test.want+"\n", got); diff != "" {
				t.Errorf("JSON (-want +got):\n%s", diff)
			}
		})
	}
}

func TestBadJSONLIsAnErrorAtItsLine(t *testing.T) {
	tests := []struct {
		name string
		in   string
		want string
	}{
		{name: "a repeated key", in: turnWith(`"utterance":"x"`), want: "duplicate"},
		{name: "half a surrogate pair", in: turnWith(`"sql":"\ud800"`), want: "surrogate"},
		{name: "NaN", in: turnWith(`"reward":NaN`), want: "invalid JSON"},
		{
			name: "the wrong type",
			in:   turnWith(`"line_id":"3"`),
			want: "dialog[0].line_id: is a string, but must be a number",
		},
		{name: "cut off", in: turnStart, want: "cut off"},
		{name: "text after the record", in: turnStart + `}]} x`, want: "more text"},
		{name: "a key in and beside extra", in: recordWith(`"a":1,"extra":{"a":2}`), want: "extra: holds a key"},
		{name: "too deep", in: recordWith(`"a":` + strings.Repeat("[", 64)), want: "limit of 64"},
		{
			name: "a required field is null",
			in:   recordStart + `"dialog":[{"roles":["A"],"utterance":null}]}`,
			want: "dialog[0].utterance: is null",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			err := firstError(unified.ReadJSONL(strings.NewReader("\n" + test.in)))
			checkError(t, err, test.want)
			if !strings.HasPrefix(err.Error(), "line 2: ") {
				t.Errorf("got %q, want it to be on line 2", err)
			}
		})
	}
}

func TestParquetThatIsCutOffIsAnError(t *testing.T) {
	file := toParquet(t, turnStart+"}]}")
	for _, size := range []int{0, 4, len(file) / 2, len(file) - 1} {
		if firstError(readParquet(file[:size])) == nil {
			t.Errorf("got no error from %d of %d bytes", size, len(file))
		}
	}
}
