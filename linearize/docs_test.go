package linearize_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters/builtin"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

var update = flag.Bool("update", false, "rewrite docs/families.md")

// The page is made from plain DialogZoo records, one for each column of the task table.
func TestThePageOfFamilies(t *testing.T) {
	const source, page = "testdata/families_train.jsonl", "../docs/families.md"
	text, err := os.ReadFile(source)
	ct.Must(t, err)
	built := ct.Build(t, pipeline.Options{Adapters: builtin.Adapters()}, source)
	l, err := linearize.New(linearize.Options{})
	ct.Must(t, err)

	var want strings.Builder
	want.WriteString("# An example of each family\n\nEach section has an invented DialogZoo record, then the prompt and, after `=>`, the completion that\n" +
		"babizoo makes of it. `go test ./linearize -update` writes this page.\n")
	layout := strings.NewReplacer(`[{"roles"`, "[\n  {\"roles\"", ` {"roles"`, "\n  {\"roles\"", ` "knowledge"`, "\n \"knowledge\"")
	for i, line := range strings.Split(strings.TrimSpace(string(text)), "\n") {
		examples, task := ct.Collect(t, l.Examples(built.Records[i])), unified.Tasks()[i]
		if len(examples) != 1 || examples[0].Task != task || built.Stats.Tasks[string(task)] != 1 {
			t.Fatalf("record %d gives %v, and not one example of %s", i, examples, task)
		}
		fmt.Fprintf(&want, "\n## %s\n\n```json\n%s\n```\n\n```\n%s=> %s\n```\n", task, layout.Replace(line), examples[0].Prompt, examples[0].Completion)
	}
	if *update {
		ct.Must(t, os.WriteFile(page, []byte(want.String()), 0o666))
	}
	if got, err := os.ReadFile(page); err != nil || string(got) != want.String() || built.Examples != int64(len(unified.Tasks())) {
		t.Errorf("%s is out of date (%v); run the test with -update", page, err)
	}
}
