package corpustest

import (
	"bytes"
	"iter"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/internal/testkit/schematest"
)

// Must stops the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Collect returns all rows, and stops the test on an error.
func Collect[T any](t testing.TB, rows iter.Seq2[T, error]) []T {
	t.Helper()
	var all []T
	for row, err := range rows {
		Must(t, err)
		all = append(all, row)
	}
	return all
}

// Equal checks that a value's JSON form is the text want, apart from spacing and the order of keys.
func Equal(t testing.TB, got any, want string) {
	t.Helper()
	gotValue := schematest.Plain(t, got)
	wantValue := schematest.Parse(t, []byte(want))

	gotText := schematest.Marshal(t, gotValue)
	if !bytes.Equal(gotText, schematest.Marshal(t, wantValue)) {
		t.Errorf("got %s\n(-want +got):\n%s", gotText, cmp.Diff(wantValue, gotValue))
	}
}

// Same checks that two values have the same JSON form.
func Same(t testing.TB, got, want any) {
	t.Helper()
	Equal(t, got, string(schematest.Marshal(t, want)))
}
