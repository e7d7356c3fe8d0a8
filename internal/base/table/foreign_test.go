package table_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/internal/base/table"
)

func TestToJSONLKeepsEveryColumnAndLeavesOutNulls(t *testing.T) {
	data := write(t, []storyV2{
		{},
		{Year: 1999, Title: `"Fog"`, Author: &authorV2{}, Tags: []string{}},
		{Scenes: []sceneV2{
			{Page: 1, Lines: []lineV2{{Stress: [][]int{{1, 2}, {}}, Words: []string{"a"}, Loudness: new(0.5)}}},
			{Page: 2},
		}},
	})

	var out strings.Builder
	rows, err := table.ToJSONL(&out, bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	if rows != 3 {
		t.Errorf("got %d rows, want 3", rows)
	}
	const want = `{"title":""}
{"year":1999,"title":"\"Fog\"","author":{},"tags":[]}
{"title":"","scenes":[{"page":1,"lines":[{"stress":[[1,2],[]],"words":["a"],"loudness":0.5}]},{"page":2}]}
`
	if diff := cmp.Diff(want, out.String()); diff != "" {
		t.Errorf("text (-want +got):\n%s", diff)
	}
}
