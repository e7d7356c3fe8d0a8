package linearize_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/adapters/builtin"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

var update = flag.Bool("update", false, "rewrite docs/families.md")

const (
	// familiesSource has a plain DialogZoo record for each task, in the order of unified.Tasks.
	familiesSource = "testdata/families_train.jsonl"
	familiesPage   = "../docs/families.md"

	pageHeader = "# An example of each family\n\n" +
		"Each section has an invented DialogZoo record, then the prompt and, after `=>`, the completion that\n" +
		"babizoo makes of it. `go test ./linearize -update` writes this page.\n"
	pageSection = "\n## %s\n\n```json\n%s\n```\n\n```\n%s=> %s\n```\n"
)

func TestThePageOfFamiliesIsUpToDate(t *testing.T) {
	want := makeFamiliesPage(t)
	if *update {
		ct.Must(t, os.WriteFile(familiesPage, []byte(want), 0o666))
	}
	got, err := os.ReadFile(familiesPage)
	ct.Must(t, err)
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("%s is out of date; run the test with -update (-want +got):\n%s", familiesPage, diff)
	}
}

func makeFamiliesPage(t *testing.T) string {
	t.Helper()
	source, err := os.ReadFile(familiesSource)
	ct.Must(t, err)
	lines := strings.Split(strings.TrimSpace(string(source)), "\n")

	tasks := unified.Tasks()
	built := ct.Build(t, pipeline.Options{Adapters: builtin.Adapters()}, familiesSource)
	if built.Examples != int64(len(tasks)) {
		t.Fatalf("the build wrote %d examples, want %d", built.Examples, len(tasks))
	}

	var page strings.Builder
	page.WriteString(pageHeader)
	for i, task := range tasks {
		if count := built.Stats.Tasks[string(task)]; count != 1 {
			t.Fatalf("the statistics count %d examples of %s, want 1", count, task)
		}
		examples := examplesOf(t, built.Records[i], linearize.Options{})
		if len(examples) != 1 || examples[0].Task != task {
			t.Fatalf("record %d gives %v, want one example of %s", i, examples, task)
		}
		fmt.Fprintf(&page, pageSection, task, wrapRecord(lines[i]), examples[0].Prompt, examples[0].Completion)
	}
	return page.String()
}

// wrapRecord starts a new line for each turn of a record's JSON, and for its knowledge.
func wrapRecord(record string) string {
	return strings.NewReplacer(
		`[{"roles"`, "[\n  {\"roles\"",
		` {"roles"`, "\n  {\"roles\"",
		` "knowledge"`, "\n \"knowledge\"",
	).Replace(record)
}
