package columns

import (
	"bytes"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/parquet/file"
)

type row struct {
	Text  string   `json:"text"`
	Early *int     `json:"early,omitzero"`
	Late  []string `json:"late,omitzero"`
}

// A column may be used in one row group and not in the next, and a dictionary may grow large.
func TestRowGroups(t *testing.T) {
	rows := make([]row, 4000)
	for i := range rows {
		rows[i].Text = strconv.Itoa(i) + strings.Repeat("x", 10_000)
	}
	rows[1].Early, rows[3999].Late = new(0), []string{"", "b"}
	write := func() []byte {
		var out bytes.Buffer
		w := NewWriter[row](&out)
		for i := range rows {
			if err := w.Write(&rows[i]); err != nil {
				t.Fatal(err)
			}
		}
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
		return out.Bytes()
	}
	data := write()
	if !bytes.Equal(data, write()) {
		t.Error("the same rows gave other bytes")
	}
	if reader, err := file.NewParquetReader(bytes.NewReader(data)); err != nil || reader.NumRowGroups() != 2 {
		t.Errorf("want two row groups (%v)", err)
	}
	var got []row
	for r, err := range Read[row](bytes.NewReader(data), int64(len(data))) {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, *r)
	}
	if !reflect.DeepEqual(got, rows) {
		t.Error("the rows differ")
	}

	type other struct {
		Words string `json:"words"`
	}
	for _, err := range Read[other](bytes.NewReader(data), int64(len(data))) {
		if err == nil {
			t.Fatal("read a file with other columns")
		}
	}
}
