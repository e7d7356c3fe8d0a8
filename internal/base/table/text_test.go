package table_test

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/internal/base/jsonio"
	"github.com/babizoo/babizoo/internal/base/table"
)

type note struct {
	Title  string   `json:"title" shape:"plain"`
	Author *string  `json:"author,omitzero"`
	Year   *int     `json:"year,omitzero"`
	Tags   []string `json:"tags,omitzero"`
}

func TestEveryColumnHasItsNumberOfNulls(t *testing.T) {
	data := write(t, []note{{Tags: []string{"a", "b", "c"}}, {Author: new("x")}, {}})
	reader, err := file.NewParquetReader(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}

	var got []int64
	group := reader.MetaData().RowGroups[0]
	for _, column := range group.Columns {
		got = append(got, *column.MetaData.Statistics.NullCount)
	}
	if diff := cmp.Diff([]int64{0, 2, 3, 2}, got); diff != "" {
		t.Errorf("the nulls (-want +got):\n%s", diff)
	}
}

func TestCheckText(t *testing.T) {
	rows := []note{{Title: "é", Tags: []string{"a", "b"}}, {}, {Tags: []string{"c"}}}
	data := write(t, rows)
	if err := table.CheckText(bytes.NewReader(data), int64(len(data))); err != nil {
		t.Errorf("sound text gives %v", err)
	}

	rows[2].Tags = append(rows[2].Tags, "caf\xe9")
	data = write(t, rows)
	got, _ := errors.AsType[*table.InvalidTextError](table.CheckText(bytes.NewReader(data), int64(len(data))))
	if diff := cmp.Diff(&table.InvalidTextError{Column: "tags.list.element", Row: 3}, got); diff != "" {
		t.Errorf("the error (-want +got):\n%s", diff)
	}
}

func TestARowThatCouldNotBeReadAgainIsRefused(t *testing.T) {
	long := note{Title: strings.Repeat("x", jsonio.MaxLineBytes)}
	if err := table.NewWriter[note](io.Discard, table.JSONL).Write(&long); !errors.Is(err, table.ErrRowTooLong) {
		t.Errorf("writing JSONL: got %v, want %v", err, table.ErrRowTooLong)
	}

	data := write(t, []note{long})
	_, err := table.ToJSONL(io.Discard, bytes.NewReader(data), int64(len(data)))
	if !errors.Is(err, table.ErrRowTooLong) {
		t.Errorf("making JSONL of Parquet: got %v, want %v", err, table.ErrRowTooLong)
	}
}
