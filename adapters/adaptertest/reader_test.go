package adaptertest

import (
	"context"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/rawjson"
	"github.com/babizoo/babizoo/unified"
)

// sayings is a correct RecordReader of one JSON object that has a list of sayings for each split.
type sayings struct {
	adapterkit.NoParser
	// ignoresErrors is a flaw.
	ignoresErrors bool
}

func (sayings) Describe() adapters.Descriptor {
	return adapters.Descriptor{Name: "sayings", Description: "Invented sayings", License: "MIT"}
}

func (sayings) Recognize(path string, _ []byte) (adapters.Match, bool) {
	return adapters.Match{}, adapterkit.FileStem(path, ".json") == "sayings"
}

func (s sayings) ReadRecords(
	_ context.Context, _ adapters.Match, in adapters.Input, emit func(adapters.Item) error,
) error {
	for item, err := range adapterkit.JSONItems(in.Text, "/*/*") {
		if err != nil {
			return err
		}
		text, _ := rawjson.Unquote([]byte(item.Text))
		record := &unified.Record{Split: adapterkit.SplitName(item.Path[0])}
		builder := adapterkit.NewBuilder(record)
		builder.Add(unified.User, "A saying?", 0)
		builder.SetTasks(builder.Add(unified.System, text, 0), unified.TaskDCRG)
		builder.Finish("en")

		err := emit(adapters.Item{Line: item.Line, Record: record, Err: item.Err})
		if err != nil && !s.ignoresErrors {
			return err
		}
	}
	return nil
}

func sayingsSample() fstest.MapFS {
	return fstest.MapFS{"sayings.json": {Data: []byte(`{
"train": ["Wet ropes pull hard.", "No tide waits twice."],
"dev": ["A slow mill grinds too."]}
`)}}
}

func TestACorrectRecordReaderPasses(t *testing.T) {
	Run(t, sayings{}, sayingsSample())
}

func TestCatchesARecordReaderThatDoesNotStop(t *testing.T) {
	result := &recorder{TB: t}
	newSuite(t, sayings{ignoresErrors: true}, sayingsSample()).checkStopping(result)
	for _, want := range []string{"went on after an error of emit", "must return the error of emit"} {
		if got := strings.Join(result.failures, "\n"); !strings.Contains(got, want) {
			t.Errorf("got the failures %q, want %q among them", got, want)
		}
	}
}
