package table_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/internal/base/table"
	"github.com/babizoo/babizoo/internal/base/table/crosscheck"
)

// write returns the Parquet file of the rows.
func write[T any](t *testing.T, rows []T, unused ...string) []byte {
	t.Helper()
	var out bytes.Buffer
	w := table.NewWriter[T](&out, table.Parquet, unused...)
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

// read returns the rows of a Parquet file up to its first error.
func read[T any](data []byte, unused ...string) ([]T, error) {
	rows := []T{}
	for row, err := range table.Read[T](bytes.NewReader(data), int64(len(data)), unused...) {
		if err != nil {
			return rows, err
		}
		rows = append(rows, *row)
	}
	return rows, nil
}

// checkRows checks that a Parquet file reads as the wanted rows, and that a second library agrees.
func checkRows[T any](t *testing.T, data []byte, want []T, unused ...string) {
	t.Helper()
	if err := crosscheck.Compare(bytes.NewReader(data), int64(len(data))); err != nil {
		t.Error(err)
	}

	got, err := read[T](data, unused...)
	if err != nil {
		t.Fatal(err)
	}
	if len(got) != len(want) {
		t.Fatalf("got %d rows, want %d", len(got), len(want))
	}
	for i := range want {
		if !reflect.DeepEqual(got[i], want[i]) { // cmp alone is too slow for this many rows
			t.Fatalf("row %d (-want +got):\n%s", i, cmp.Diff(want[i], got[i]))
		}
	}
}

type sparse struct {
	Text  string   `json:"text"`
	Early *int     `json:"early,omitzero"`
	Late  []string `json:"late,omitzero"`
}

// A column may be used in one row group and not in the next, and a dictionary may grow large.
func TestRowGroups(t *testing.T) {
	rows := make([]sparse, 4000)
	padding := strings.Repeat("x", 10_000)
	for i := range rows {
		rows[i].Text = strconv.Itoa(i) + padding
	}
	rows[1].Early = new(0)
	rows[len(rows)-1].Late = []string{"", "b"}
	data := write(t, rows)

	checkRows(t, data, rows)
	if !bytes.Equal(data, write(t, rows)) {
		t.Error("the same rows gave other bytes the second time")
	}
	reader, err := file.NewParquetReader(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	if got := reader.NumRowGroups(); got != 2 {
		t.Errorf("got %d row groups, want 2", got)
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

func randomNested(count int) []nested {
	random := rand.New(rand.NewPCG(3, 4))
	rows := make([]nested, count)
	for i := range rows {
		row := nested{Number: -i, Items: []item{{Word: strconv.Itoa(i)}}}
		for range random.IntN(3) {
			row.Score = new(float64(random.IntN(3)) / 2)
			row.Items = append(row.Items, item{
				Word:  "0",
				Texts: slices.Repeat([]string{strings.Repeat("é", i%20)}, random.IntN(3)),
				Codes: []int{random.IntN(count) - 1},
			})
		}
		rows[i] = row
	}
	return rows
}

// The encoding is our own, so two libraries read it back. The counts give every width of a dictionary's indices,
// last groups of many lengths, and plain columns of several pages.
func TestEncoding(t *testing.T) {
	for _, count := range []int{0, 1, 2, 3, 7, 8, 9, 17, 33, 300, 70_000} {
		t.Run(fmt.Sprintf("%d rows", count), func(t *testing.T) {
			rows := randomNested(count)
			checkRows(t, write(t, rows), rows)
		})
	}
}

func TestUnusedFieldsGetNoColumn(t *testing.T) {
	rows := []sparse{{Text: "a", Late: []string{"b"}}}
	data := write(t, rows, "early")

	checkRows(t, data, rows, "early")
	_, names, err := table.Describe(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"text", "late"}, names); diff != "" {
		t.Errorf("columns (-want +got):\n%s", diff)
	}
}

func TestAClosedParquetWriter(t *testing.T) {
	w := table.NewWriter[sparse](io.Discard, table.Parquet)
	for range 2 {
		if err := w.Close(); err != nil {
			t.Errorf("Close: got %v, want no error", err)
		}
	}
	if err := w.Write(&sparse{}); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("Write: got %v, want %v", err, fs.ErrClosed)
	}
}

func TestJSONL(t *testing.T) {
	var out strings.Builder
	w := table.NewWriter[sparse](&out, table.JSONL)
	for _, row := range []sparse{{Text: "<a>"}, {Early: new(0), Late: []string{}}} {
		if err := w.Write(&row); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}

	const want = `{"text":"<a>"}
{"text":"","early":0,"late":[]}
`
	if diff := cmp.Diff(want, out.String()); diff != "" {
		t.Errorf("text (-want +got):\n%s", diff)
	}
	if got := w.Rows(); got != 2 {
		t.Errorf("got %d rows, want 2", got)
	}
}

var errDiskFull = errors.New("the disk is full")

// smallDisk fails the write that passes its room. Later writes succeed, so that an ignored error stays ignored.
type smallDisk struct {
	room int
}

func (d *smallDisk) Write(p []byte) (int, error) {
	before := d.room
	d.room -= len(p)
	if before >= 0 && d.room < 0 {
		return before, errDiskFull
	}
	return len(p), nil
}

func TestAFailedWriteIsReported(t *testing.T) {
	row := sparse{Text: "a"}
	size := len(write(t, []sparse{row}))
	for room := range size {
		w := table.NewWriter[sparse](&smallDisk{room: room}, table.Parquet)
		if err := errors.Join(w.Write(&row), w.Close()); !errors.Is(err, errDiskFull) {
			t.Fatalf("with room for %d of %d bytes: got %v, want %v", room, size, err, errDiskFull)
		}
	}
}
