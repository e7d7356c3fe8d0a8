package unified_test

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/internal/testkit/schematest"
	"github.com/babizoo/babizoo/unified"
)

func write(t *testing.T, open func(io.Writer) *unified.Writer, records iter.Seq2[*unified.Record, error]) []byte {
	t.Helper()
	var out bytes.Buffer
	w := open(&out)
	for r, err := range records {
		if err == nil {
			err = w.Write(r)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func throughParquet(t *testing.T, jsonl []byte) []byte {
	t.Helper()
	file := write(t, unified.NewParquetWriter, unified.ReadJSONL(bytes.NewReader(jsonl)))
	return write(t, unified.NewJSONLWriter, unified.ReadParquet(bytes.NewReader(file), int64(len(file))))
}

func TestJSONLSurvivesParquet(t *testing.T) {
	for seed := range uint64(40) {
		generator := schematest.NewGenerator(t, seed)
		var want, got []any
		var jsonl []byte
		for range seed % 20 { // few records leave most columns unused, or first used late
			want = append(want, generator.Record())
			jsonl = append(append(jsonl, schematest.Marshal(t, want[len(want)-1])...), '\n')
		}
		for line := range bytes.Lines(throughParquet(t, jsonl)) {
			got = append(got, schematest.Parse(t, line))
		}
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d:\n got %v\nwant %v", seed, got, want)
		}
	}
}

func TestReadingJSON(t *testing.T) {
	const head, turn = `{"turn":"single","domain":[],"locale":"en",`, `"dialog":[{"roles":["A"],"utterance":""`
	for name, c := range map[string]struct{ in, want string }{
		"zero stays":     {turn + `,"reward":0,"start":0,"end":0,"sql":"","candidates":[]}]}`, `"candidates":[],"reward":0,"start":0,"end":0,"sql":""}`},
		"null goes":      {turn + `,"reward":null,"query":null}],"summary":null}`, `"utterance":""}]}`},
		"both spellings": {turn + `,"dialog_acts":[{"slot_value_table":[{"values":[{"canonical_value":"x"}]}]}]}]}`, `{"cononical_value":"x"}`},
		"pandas integer": {turn + `,"line_id":3.0}]}`, `"line_id":3}`},
		"unknown keys":   {turn + `,"Utterance":1}],"n":12345678901234567890}`, `"extra":{"Utterance":1}}],"extra":{"n":12345678901234567890}}`},
		"deep unknown":   {turn + `,"characters":[{},{"a/b":1}]}],"knowledge":{"type":"text","value":"[1]","url":""}}`, `"extra":{"/characters/1/a~1b":1}}],"knowledge":{"type":"text","value":"[1]"},"extra":{"/knowledge/url":""}}`},
		"weighted edge":  {turn + `}],"knowledge":{"type":"kg","value":{"direction":"directed","graph":[{"source":"a","relation":"r","target":"b","w":2}]}}}`, `"w":2}]}}}`},
		"parquet form":   {turn + `,"query":"{\"a\": 1}"}],"knowledge":{"type":"wiki","text":null,"json":"[2]"}}`, `"query":{"a":1}}],"knowledge":{"type":"wiki","value":[2]}}`},
	} {
		if got := string(throughParquet(t, []byte(head+c.in))); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s in it", name, got, c.want)
		}
	}
	for in, want := range map[string]string{
		turn + `,"utterance":"x"}]}`:                   "duplicate",
		turn + `,"sql":"\ud800"}]}`:                    "surrogate",
		turn + `,"reward":NaN}]}`:                      "invalid JSON",
		turn + `,"line_id":"3"}]}`:                     "dialog[0].line_id: is a string, but must be a number",
		turn:                                           "cut off",
		turn + `}]} x`:                                 "more text",
		turn + `}],"a":1,"extra":{"a":2}}`:             "extra: holds a key",
		turn + `}],"a":` + strings.Repeat("[", 64):     "limit of 64",
		`"dialog":[{"roles":["A"],"utterance":null}]}`: "dialog[0].utterance: is null",
	} {
		var got error
		for _, err := range unified.ReadJSONL(strings.NewReader("\n" + head + in)) {
			got = err
		}
		if got == nil || !strings.HasPrefix(got.Error(), "line 2: ") || !strings.Contains(got.Error(), want) {
			t.Errorf("%s: got %v, want %q on line 2", in, got, want)
		}
	}
}

func TestDamagedParquetIsAnError(t *testing.T) {
	file := write(t, unified.NewParquetWriter, func(yield func(*unified.Record, error) bool) { yield(minimal(), nil) })
	for _, size := range []int{0, 4, len(file) / 2, len(file) - 1} {
		var got error
		for _, err := range unified.ReadParquet(bytes.NewReader(file), int64(size)) {
			got = err
		}
		if got == nil {
			t.Errorf("%d of %d bytes read without an error", size, len(file))
		}
	}
}

func TestTheTasksAreThoseOfTheSchema(t *testing.T) {
	want := schematest.Load(t, "example")["properties"].(object)["task"].(object)["enum"]
	if got := schematest.Plain(t, unified.Tasks()); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func ExampleWriter() {
	r := unified.Record{Turn: "single", Domain: []string{}, Locale: "en", Dialog: []unified.Turn{{Roles: []string{}, Utterance: "hi"}}}
	w := unified.NewJSONLWriter(os.Stdout)
	fmt.Println(w.Write(&r))

	r.Dialog[0].Roles = []string{unified.User}
	if err := w.Write(&r); err != nil {
		panic(err)
	}
	if err := w.Close(); err != nil {
		panic(err)
	}
	// Output:
	// error[schema]: dialog[0].roles: must not be empty
	// {"turn":"single","domain":[],"locale":"en","dialog":[{"roles":["USER"],"utterance":"hi"}]}
}
