package pipeline_test

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/schematest"
	"github.com/babizoo/babizoo/pipeline"
)

// storyNotInUTF8 is a record that is rejected for its encoding. It has no final line end.
const storyNotInUTF8 = "1 Zo\xeb.\n2 Where?\tden\t1"

func TestSkipErrors(t *testing.T) {
	t.Parallel()
	// Record 0 is the title, and records 2 to 9 are not UTF-8. The small parts spread them over several workers.
	text := "A title\n" + story + strings.Repeat(storyNotInUTF8+"\n", 8) + story
	o := withBuiltin(pipeline.Options{SkipErrors: true, PartBytes: 60})
	got := ct.Build(t, o, ct.Files{"qa1_train.txt": text}.Write(t))

	t.Run("a rejected record keeps its number", func(t *testing.T) {
		assertEqual(t, "ids", recordIDs(got.Records), []string{"babi/qa1/train/1", "babi/qa1/train/10"})
	})

	t.Run("the summary lists the first findings of each rule, and counts the rest", func(t *testing.T) {
		assertEqual(t, "rejected records", got.Rejected, 9)
		assertEqual(t, "listed findings", len(got.Findings), 6)
		assertEqual(t, "further findings", got.Findings[len(got.Findings)-1].More, 3)
	})

	t.Run("rejects.jsonl has the place and the bytes of each", func(t *testing.T) {
		rows := slices.Collect(strings.Lines(readFolder(t, got.Folder)["rejects.jsonl"]))
		if len(rows) != 9 {
			t.Fatalf("got %d rows, want 9", len(rows))
		}

		last := schematest.Parse(t, []byte(rows[8])).(schematest.Object)
		assertEqual(t, "id", last["id"], "babi/qa1/train/9")
		assertEqual(t, "file", last["file"], "qa1_train.txt")
		ct.Equal(t, last["line"], "18")
		assertEqual(t, "bytes", last["bytes"], any(base64.StdEncoding.EncodeToString([]byte(storyNotInUTF8))))
	})
}

func TestSkippingEveryRecordIsAnError(t *testing.T) {
	t.Parallel()
	source := ct.Files{"qa1_train.txt": storyNotInUTF8}.Write(t)

	assertFinding(t, ct.Fails(t, withBuiltin(pipeline.Options{SkipErrors: true}), source, "every record was rejected"))
}

func TestTheFirstErrorIsReportedAtAnyWorkerCount(t *testing.T) {
	t.Parallel()
	// The first file is long, so the other workers meet their errors sooner.
	const bad = "1 A.\n2 Where?\tden\t9\n"
	good := stories(60, "hall")
	source := ct.Files{"qa1_train.txt": good + bad, "qa2_train.txt": bad, "qa3_train.txt": bad}.Write(t)
	place := fmt.Sprintf("qa1_train.txt:%d:", strings.Count(good, "\n")+2)

	assertFinding(t, ct.Fails(t, withBuiltin(pipeline.Options{Workers: 8}), source, place))
}

func TestARecordAboveALimitIsRefused(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("makes hundreds of megabytes of prompts")
	}

	tests := []struct {
		name  string
		lines int
		reply string // all that follows the first tab of each line
		want  string
	}{
		{name: "bytes", lines: 1, reply: strings.Repeat("b", 16<<20), want: "limit of 16 MiB"},
		{name: "turns", lines: 50_001, reply: "b", want: "the limit is 100000"},
		{name: "fields", lines: 20_000, reply: "b" + strings.Repeat("\t", 100), want: "limit of 2000000"},
		{name: "bytes of all examples", lines: 60, reply: strings.Repeat("b", 200_000), want: "limit of 256 MiB"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var dialog strings.Builder
			for id := 1; id <= test.lines; id++ {
				fmt.Fprintf(&dialog, "%d a\t%s\n", id, test.reply)
			}
			source := ct.Files{"task4_reddit_train.txt": dialog.String()}.Write(t)

			assertFinding(t, ct.Fails(t, options(), source, "task4_reddit_train.txt:1: error[limit]", test.want))
		})
	}
}
