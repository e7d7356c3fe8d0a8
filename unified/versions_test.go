package unified_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/internal/base/table"
	"github.com/babizoo/babizoo/unified"
)

// otherRecord is the record of another version of the module. It lacks nearly all of our optional fields. Its turns
// have one list of mentions, whose type M can differ from ours in either direction.
type otherRecord[M any] struct {
	Turn   string         `json:"turn"`
	Domain []string       `json:"domain"`
	Locale string         `json:"locale"`
	Dialog []otherTurn[M] `json:"dialog"`
}

type otherTurn[M any] struct {
	Roles      []string `json:"roles"`
	Utterance  string   `json:"utterance"`
	Characters []M      `json:"characters,omitzero"`
}

type olderMention struct {
	Value *string `json:"value,omitzero"`
}

type newerMention struct {
	unified.Span
	Mood *string `json:"mood,omitzero"`
}

// otherParquet returns a Parquet file of one otherRecord.
func otherParquet[M any](t *testing.T, mention M) []byte {
	t.Helper()
	var out bytes.Buffer
	w := table.NewWriter[otherRecord[M]](&out, table.Parquet)
	err := w.Write(&otherRecord[M]{
		Turn:   "single",
		Locale: "en",
		Dialog: []otherTurn[M]{{Roles: []string{"A"}, Characters: []M{mention}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// importParquet reads a file as the command reads an input, which any program may have written. It returns JSONL.
func importParquet(t *testing.T, file []byte) string {
	t.Helper()
	var rows strings.Builder
	if _, err := table.ToJSONL(&rows, bytes.NewReader(file), int64(len(file))); err != nil {
		t.Fatal(err)
	}
	return string(write(t, unified.NewJSONLWriter, unified.ReadJSONL(strings.NewReader(rows.String()))))
}

func TestAnOlderFileOpensWhole(t *testing.T) {
	file := otherParquet(t, olderMention{Value: new("Ilse")})
	want := turnWith(`"characters":[{"value":"Ilse"}]`) + "\n"
	if diff := cmp.Diff(want, toJSONL(t, file)); diff != "" {
		t.Errorf("as a shard (-want +got):\n%s", diff)
	}
	if diff := cmp.Diff(want, importParquet(t, file)); diff != "" {
		t.Errorf("as an input (-want +got):\n%s", diff)
	}
}

func TestAColumnOfANewerFileIsNotDropped(t *testing.T) {
	file := otherParquet(t, newerMention{Mood: new("calm")})
	checkError(t, firstError(readParquet(file)), `the column "dialog[].characters[].mood" is unknown`)

	want := turnWith(`"characters":[{}],"extra":{"/characters/0/mood":"calm"}`) + "\n"
	if diff := cmp.Diff(want, importParquet(t, file)); diff != "" {
		t.Errorf("as an input (-want +got):\n%s", diff)
	}
}
