package pipeline_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/app/demo"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/storetest"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

// These texts give one record each.
const (
	// story is in the format of the bAbI tasks.
	story = "1 Zoë is in the den.\n2 Where is Zoë?\tden\t1\n"
	// question fits several datasets, so only its file's name can tell which one it belongs to.
	question = "1 who made it?\tAnn\n"
	// chat is a dialog of two exchanges.
	chat = "1 hello\thi\n2 bye\tso long\n"
)

// stories returns a bAbI file whose stories have from 1 to 235 questions. Story number i is about the person "Pi".
func stories(count int, place string) string {
	var text strings.Builder
	for i := range count {
		questions := 1 + (i%7)*(i%40)
		for q := range questions {
			factID := 2*q + 1
			fmt.Fprintf(&text, "%d P%d is in the %s.\n", factID, i, place)
			fmt.Fprintf(&text, "%d Where is P%d?\t%s\t%d\n", factID+1, i, place, factID)
		}
	}
	return text.String()
}

// dialogZooLine returns a line of DialogZoo JSONL: a record of one turn, with a summary.
func dialogZooLine(utterance string) string {
	return `{"turn": "single", "domain": [], "locale": "en", ` +
		`"dialog": [{"roles": ["A"], "utterance": "` + utterance + `"}], "summary": "s"}` + "\n"
}

// demoFiles returns the demo's sample, which has a few lines of every built-in dataset.
func demoFiles(t *testing.T) ct.Files {
	t.Helper()
	return ct.Load(t, demo.Files())
}

// withBuiltin returns o with the built-in adapters.
func withBuiltin(o pipeline.Options) pipeline.Options {
	o.Adapters = builtin.Adapters()
	return o
}

// options returns the default options with the built-in adapters.
func options() pipeline.Options {
	return withBuiltin(pipeline.Options{})
}

// unsynced returns the test's context, under which jobs do not wait for the disk to sync.
func unsynced(t testing.TB) context.Context {
	return storetest.WithoutSync(t.Context())
}

// build is pipeline.Build of one source, for tests that need only its error.
func build(ctx context.Context, source, out string, o pipeline.Options) error {
	_, err := pipeline.Build(ctx, []string{source}, out, o)
	return err
}

// mustBuild builds a source into a new folder, and returns that folder. It is for tests that need only the files:
// ct.Build also decodes every record, which takes as long as the build.
func mustBuild(t *testing.T, o pipeline.Options, source string) string {
	t.Helper()
	out := filepath.Join(t.TempDir(), "out")
	ct.Must(t, build(unsynced(t), source, out, o))
	return out
}

// mustLinearize linearizes a corpus into a new folder, and returns that folder and the summary.
func mustLinearize(t *testing.T, location string, o pipeline.LinearizeOptions) (string, pipeline.Summary) {
	t.Helper()
	out := filepath.Join(t.TempDir(), "out")
	summary, err := pipeline.Linearize(unsynced(t), location, out, o)
	ct.Must(t, err)
	return out, summary
}

// readExamples returns the examples of a corpus, or of a folder of sequences.
func readExamples(t *testing.T, folder string) []*linearize.Example {
	t.Helper()
	opened, err := corpus.Open(t.Context(), folder)
	ct.Must(t, err)
	return ct.Collect(t, opened.Examples(t.Context(), corpus.Selection{}))
}

func recordIDs(records []*unified.Record) []string {
	var ids []string
	for _, record := range records {
		ids = append(ids, record.ID)
	}
	return ids
}
