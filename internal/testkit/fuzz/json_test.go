package fuzz_test

import (
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/schematest"
	"github.com/babizoo/babizoo/unified"
)

// FuzzRecordJSON checks that a record that was read fits the schema when it is written, and reads back the same.
func FuzzRecordJSON(f *testing.F) {
	const seeds = 12
	generator := schematest.NewGenerator(f, 9)
	for range seeds {
		f.Add(schematest.Marshal(f, generator.Record()))
	}
	schema := schematest.Compile(f, "record")

	f.Fuzz(func(t *testing.T, text []byte) {
		var first unified.Record
		err := first.UnmarshalJSON(text)
		first.Audit() // It must not panic, even on a record that was only partly read.
		if err != nil {
			requireOnlyFindings(t, err)
			return
		}

		written := schematest.Marshal(t, &first)
		ct.Must(t, schema.Validate(schematest.Parse(t, written)))

		var second unified.Record
		ct.Must(t, second.UnmarshalJSON(written))
		if !reflect.DeepEqual(first, second) { // This is much faster than cmp.Diff.
			t.Fatalf("%s was written as %s (-first +second reading):\n%s", text, written, cmp.Diff(first, second))
		}
	})
}
