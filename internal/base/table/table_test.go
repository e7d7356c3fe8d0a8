package table_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/babizoo/babizoo/internal/base/table"
	"github.com/babizoo/babizoo/internal/base/table/crosscheck"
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
		w := table.NewParquetWriter[row](&out)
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
	for r, err := range table.Read[row](bytes.NewReader(data), int64(len(data))) {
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
	for _, err := range table.Read[other](bytes.NewReader(data), int64(len(data))) {
		if err == nil {
			t.Fatal("read a file with other columns")
		}
	}
}

type nested struct {
	Number int      `json:"number" shape:"plain"`
	Score  *float64 `json:"score,omitzero"`
	Items  []item   `json:"items,omitzero"`
}

type item struct {
	Word  string   `json:"word"`
	Texts []string `json:"texts,omitzero" shape:"plain"`
	Codes []int    `json:"codes,omitzero"`
	Never *string  `json:"never,omitzero"`
}

// The encoding is ours, so two other libraries read it: at every width of a dictionary's indices, every
// length of a last group of bits, and with plain columns of several pages.
func TestEncoding(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, count := range []int{0, 1, 2, 3, 7, 8, 9, 17, 33, 300, 70_000} {
		rows := make([]nested, count)
		for i := range rows {
			rows[i] = nested{Number: -i, Items: []item{{Word: strconv.Itoa(i)}}}
			for range random.IntN(3) {
				rows[i].Score = new(float64(random.IntN(3)) / 2)
				rows[i].Items = append(rows[i].Items, item{
					Word: "0", Texts: slices.Repeat([]string{strings.Repeat("é", i%20)}, random.IntN(3)), Codes: []int{random.IntN(count) - 1},
				})
			}
		}
		var out bytes.Buffer
		w := table.NewParquetWriter[nested](&out)
		for i := range rows {
			if err := w.Write(&rows[i]); err != nil {
				t.Fatal(err)
			}
		}
		if err := errors.Join(w.Close(), w.Close()); err != nil || w.Write(new(nested)) == nil {
			t.Fatalf("closing: %v", err)
		}
		in, got := bytes.NewReader(out.Bytes()), []nested{}
		for r, err := range table.Read[nested](in, in.Size()) {
			if err != nil {
				t.Fatal(count, err)
			}
			got = append(got, *r)
		}
		if err := crosscheck.Compare(in, in.Size()); err != nil || !reflect.DeepEqual(got, rows) {
			t.Errorf("%d rows read back otherwise; %v", count, err)
		}
	}
}
