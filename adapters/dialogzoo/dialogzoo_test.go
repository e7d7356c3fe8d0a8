package dialogzoo_test

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/dialogzoo"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/schematest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

var options = pipeline.Options{Adapters: []adapters.Adapter{dialogzoo.New()}}

func record(turns, rest string) string {
	return `{"turn": "multi", "domain": [], "locale": "en", "dialog": [` + turns + `]` + rest + "}\n"
}

const ask, reply = `{"roles": ["USER"], "utterance": "a"`, `{"roles": ["SYSTEM"], "utterance": "b"`

// roundTrip imports a file, and returns what is written back for it.
func roundTrip(t *testing.T, name, text string) (ct.Result, string) {
	t.Helper()
	o := options
	o.PartBytes = 2000
	got, out := ct.Build(t, o, ct.Files{name: text}.Write(t)), t.TempDir()
	_, err := pipeline.Linearize(t.Context(), got.Folder, out, pipeline.LinearizeOptions{Format: "source", Adapters: o.Adapters})
	ct.Must(t, err)
	return got, ct.Load(t, os.DirFS(out))["dialogzoo/zoo/"+name]
}

func TestEveryAnnotationSurvives(t *testing.T) {
	generator := schematest.NewGenerator(t, 7)
	var want []any
	for range 150 {
		r := generator.Record()
		for _, object := range append([]any{r}, r["dialog"].([]any)...) {
			delete(object.(schematest.Object), "tasks") // not DialogZoo's own
			delete(object.(schematest.Object), "extra")
		}
		delete(r, "split")
		want = append(want, r)
	}
	want[0] = schematest.Parse(t, []byte(record(ask+"}", "")))
	got, text := roundTrip(t, "zoo_train.json", strings.ReplaceAll(string(schematest.Marshal(t, want)), `,"`, ",\n \""))
	if !reflect.DeepEqual(schematest.Parse(t, []byte(text)), any(want)) || len(got.Records) != len(want) {
		t.Error("the records changed on their way through Parquet")
	}
}

func TestEveryShapeOfKnowledgeAndUnknownKeysSurvive(t *testing.T) {
	for _, rest := range []string{
		`"knowledge": {"type": "persona", "value": [{"role": "A", "description": ["tall"]}]}`,
		`"knowledge": {"type": "kg", "value": {"direction": "undirected", "graph": []}}`,
		`"knowledge": {"type": "schema", "value": {"tables": {"t": ["c"]}}}`,
		`"knowledge": {"type": "dialogue", "value": {"dialog": [], "relations": []}}`,
		`"knowledge": {"type": "sql", "value": [{"turn": 0, "sql": "SELECT 1", "result": null}]}`,
		`"knowledge": {"type": "wiki", "value": {"article title": "A", "section title": "B"}, "url": "u"}`,
		`"id": 17, "source": "forum", "dataset": "theirs", "split": "train", "mood": {"a": [1e3]}`,
		`"role_personas": [{"name": "A", "age": 3}], "extra": "a string"`,
	} {
		want := record(ask+`, "time": 0, "aspects": [{"target": {"note": ""}}]}`, ", "+rest)
		_, text := roundTrip(t, "zoo_train.jsonl", want)
		ct.Equal(t, schematest.Parse(t, []byte(text)), want)
	}
}

func tasks(t *testing.T, task unified.Task, text string) [][]unified.Task {
	t.Helper()
	o := options
	o.Task = task
	r := ct.Build(t, o, ct.Files{"train.jsonl": text}.Write(t)).Records[0]
	all := [][]unified.Task{r.Tasks}
	for _, turn := range r.Dialog {
		all = append(all, turn.Tasks)
	}
	return all
}

func TestTasks(t *testing.T) {
	const named = `{"roles": ["Ann"], "utterance": "c"}`
	for _, c := range []struct {
		as         unified.Task
		text, want string
	}{
		{"", record(ask+"}, "+reply+"}", `, "summary": "s", "role_relations": [{"relation": "r"}]`), `[["RRR", "DS"], null, ["DCRG"]]`},
		{"", record(ask+`, "sql": "s", "rewritten": "r", "belief_state": [{}], "emotions": []}`, ""), `[null, ["QCR", "T2S", "DST"]]`},
		{"", record(ask+"}, "+reply+`, "start": 0, "end": 1}`, ""), `[null, null, ["MRC"]]`},
		{"", record(ask+`, "tasks": []}, `+reply+"}", ""), `[null, [], null]`},
		{"CC", record(named+", "+named+", "+named, ""), `[null, null, ["CC"], ["CC"]]`},
		{"NLI", record(named+", "+named+", "+named, `, "summary": "s"`), `[null, null, null, ["NLI"]]`},
		{"T2S", record(ask+`, "sql": "s", "rewritten": "r"}, `+reply+"}", ""), `[null, ["T2S"], null]`},
	} {
		ct.Equal(t, tasks(t, c.as, c.text), c.want)
	}
}

func TestFaults(t *testing.T) {
	good := record(ask+"}", `, "split": "train"`)
	for text, want := range map[string]string{
		"Our export\n" + good:                                ":1: error[json]: \"Our export\" is not a JSON object: if it is a title",
		"Our export\n[" + good + "]":                         ":1: error[json]: \"Our export\" is out of place",
		good + good[:40]:                                     ":2: error[json]: the JSON ends too early",
		"[" + good + ",\n" + good[:40]:                       ":3: error[cut-off]",
		"[" + good + "," + good:                              ":3: error[cut-off]: the file ends before the ]",
		"[" + good + good + "]":                              ":2: error[json]",
		good + record(`{"roles": "A", "utterance": ""}`, ""): ":2: error[schema]: dialog[0].roles: is a string, but must be a list",
		good + record(ask+"}", `, "split": "test"`):          ":2: error[mixed-splits]",
		good + record(ask+`, "tasks": ["T2S"]}`, ""):         ":2: error[task]: dialog[0].tasks: T2S needs sql",
		good + record(ask+"}", `, "summary": "Zo`+"\xeb\""):  ":2: error[encoding]",
		"<html><body>Sign in</body></html>":                  ":1: error[not-data]: this is an HTML page",
		strings.NewReplacer(`"split": "train"`, `"id": "../x/train/0", "dataset": "..", "subset": "x", "split": "train"`).Replace(good): "error[name]",
	} {
		_ = ct.Fails(t, options, ct.Files{"train.jsonl": text}.Write(t), want)
	}
}

func ExampleNew() {
	head := `{"turn": "single", "domain": [], "locale": "en", "dialog": [{"roles": ["ROLE"], "utterance": "hi"}]}`
	m, _ := dialogzoo.New().Recognize("/data/train.jsonl", []byte(head))
	fmt.Println(m.Format)
	// Output: dialogzoo-jsonl
}
