package dialogzoo_test

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/dialogzoo"
	"github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/schematest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

func options() pipeline.Options {
	return pipeline.Options{Adapters: []adapters.Adapter{dialogzoo.New()}}
}

// object returns the JSON of an object with the given members.
func object(members ...string) string {
	return "{" + strings.Join(members, ", ") + "}"
}

// user returns the JSON of a user's turn that has the given further members.
func user(members ...string) string {
	return object(append([]string{`"roles": ["USER"], "utterance": "a"`}, members...)...)
}

// system is like user, for a reply.
func system(members ...string) string {
	return object(append([]string{`"roles": ["SYSTEM"], "utterance": "b"`}, members...)...)
}

// record returns a line of JSONL. The argument turns is what stands between the brackets of its dialog.
func record(turns string, members ...string) string {
	required := `"turn": "multi", "domain": [], "locale": "en", "dialog": [` + turns + `]`
	return object(append([]string{required}, members...)...) + "\n"
}

// roundTrip imports a file of the subset "zoo". It returns the corpus, and what is written back for the file.
func roundTrip(t *testing.T, name, text string) (built corpustest.Result, written string) {
	t.Helper()
	inParts := options()
	inParts.PartBytes = 2000
	built = corpustest.Build(t, inParts, corpustest.Files{name: text}.Write(t))

	out := t.TempDir()
	asSource := pipeline.LinearizeOptions{Format: "source", Adapters: inParts.Adapters}
	_, err := pipeline.Linearize(t.Context(), built.Folder, out, asSource)
	corpustest.Must(t, err)
	return built, corpustest.Load(t, os.DirFS(out))["dialogzoo/zoo/"+name]
}

// randomRecord returns a valid record without the keys that babizoo has added to DialogZoo's format.
func randomRecord(generator *schematest.Generator) schematest.Object {
	random := generator.Record()
	delete(random, "split")
	delete(random, "tasks")
	delete(random, "extra")
	for _, turn := range random["dialog"].([]any) {
		delete(turn.(schematest.Object), "tasks")
		delete(turn.(schematest.Object), "extra")
	}
	return random
}

func TestEveryAnnotationSurvives(t *testing.T) {
	const seed, count = 7, 150
	generator := schematest.NewGenerator(t, seed)
	var want []any
	for range count {
		want = append(want, randomRecord(generator))
	}
	want[0] = schematest.Parse(t, []byte(record(user()))) // a short one, by which the file is recognized

	onManyLines := strings.ReplaceAll(string(schematest.Marshal(t, want)), `,"`, ",\n \"")
	built, written := roundTrip(t, "zoo_train.json", onManyLines)
	if got := len(built.Records); got != count {
		t.Errorf("got %d records, want %d", got, count)
	}
	if got := schematest.Parse(t, []byte(written)); !reflect.DeepEqual(got, want) {
		t.Errorf("the records changed on their way through Parquet (-want +got):\n%s", cmp.Diff(want, got))
	}
}

func TestKnowledgeAndUnknownKeysSurvive(t *testing.T) {
	turn := user(`"time": 0`, `"aspects": [{"target": {"note": ""}}]`)
	for _, c := range []struct{ name, members string }{
		{
			name:    "personas",
			members: `"knowledge": {"type": "persona", "value": [{"role": "A", "description": ["tall"]}]}`,
		},
		{
			name:    "an empty graph",
			members: `"knowledge": {"type": "kg", "value": {"direction": "undirected", "graph": []}}`,
		},
		{
			name:    "a database's schema",
			members: `"knowledge": {"type": "schema", "value": {"tables": {"t": ["c"]}}}`,
		},
		{
			name:    "a dialogue",
			members: `"knowledge": {"type": "dialogue", "value": {"dialog": [], "relations": []}}`,
		},
		{
			name:    "queries",
			members: `"knowledge": {"type": "sql", "value": [{"turn": 0, "sql": "SELECT 1", "result": null}]}`,
		},
		{
			name:    "an article with an unknown key",
			members: `"knowledge": {"type": "wiki", "value": {"article title": "A", "section title": "B"}, "url": "u"}`,
		},
		{
			name:    "identity keys of the record's own",
			members: `"id": 17, "source": "forum", "dataset": "theirs", "split": "train", "mood": {"a": [1e3]}`,
		},
		{
			name:    "an extra of the record's own",
			members: `"role_personas": [{"name": "A", "age": 3}], "extra": "a string"`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			want := record(turn, c.members)
			_, written := roundTrip(t, "zoo_train.jsonl", want)
			corpustest.Equal(t, schematest.Parse(t, []byte(written)), want)
		})
	}
}

func TestTasks(t *testing.T) {
	const named = `{"roles": ["Ann"], "utterance": "c"}`
	const threeNamed = named + ", " + named + ", " + named
	for _, c := range []struct {
		name   string
		chosen unified.Task
		record string
		want   string // the record's tasks, and then each turn's
	}{
		{
			name:   "annotations of the record, and a plain reply",
			record: record(user()+", "+system(), `"summary": "s"`, `"role_relations": [{"relation": "r"}]`),
			want:   `[["RRR", "DS"], null, ["DCRG"]]`,
		},
		{
			name:   "annotations of a turn, unless they are empty",
			record: record(user(`"sql": "s"`, `"rewritten": "r"`, `"belief_state": [{}]`, `"emotions": []`)),
			want:   `[null, ["QCR", "T2S", "DST"]]`,
		},
		{
			name:   "a reply with a span",
			record: record(user() + ", " + system(`"start": 0`, `"end": 1`)),
			want:   `[null, null, ["MRC"]]`,
		},
		{
			name:   "nothing is inferred beside a list of tasks",
			record: record(user(`"tasks": []`) + ", " + system()),
			want:   `[null, [], null]`,
		},
		{
			name:   "a chosen conversation takes each turn after the first",
			chosen: unified.TaskCC,
			record: record(threeNamed),
			want:   `[null, null, ["CC"], ["CC"]]`,
		},
		{
			name:   "another chosen family takes the last turn",
			chosen: unified.TaskNLI,
			record: record(threeNamed, `"summary": "s"`),
			want:   `[null, null, null, ["NLI"]]`,
		},
		{
			name:   "a chosen annotation hides the others",
			chosen: unified.TaskT2S,
			record: record(user(`"sql": "s"`, `"rewritten": "r"`) + ", " + system()),
			want:   `[null, ["T2S"], null]`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			withTask := options()
			withTask.Task = c.chosen
			imported := corpustest.Build(t, withTask, corpustest.Files{"train.jsonl": c.record}.Write(t)).Records[0]

			got := [][]unified.Task{imported.Tasks}
			for _, turn := range imported.Dialog {
				got = append(got, turn.Tasks)
			}
			corpustest.Equal(t, got, c.want)
		})
	}
}

func TestFaults(t *testing.T) {
	good := record(user(), `"split": "train"`)
	for _, c := range []struct{ name, text, want string }{
		{
			name: "a title above JSONL",
			text: "Our export\n" + good,
			want: `:1: error[json]: "Our export" is not a JSON object: if it is a title`,
		},
		{
			name: "a title above a list",
			text: "Our export\n[" + good + "]",
			want: `:1: error[json]: "Our export" is out of place`,
		},
		{
			name: "JSONL that is cut off",
			text: good + good[:40],
			want: ":2: error[json]: the JSON ends too early",
		},
		{
			name: "a list that is cut off within a record",
			text: "[" + good + ",\n" + good[:40],
			want: ":3: error[cut-off]",
		},
		{
			name: "a list that is cut off after a record",
			text: "[" + good + "," + good,
			want: ":3: error[cut-off]: the file ends before the ]",
		},
		{
			name: "a list without commas",
			text: "[" + good + good + "]",
			want: ":2: error[json]",
		},
		{
			name: "a field of the wrong type",
			text: good + record(`{"roles": "A", "utterance": ""}`),
			want: ":2: error[schema]: dialog[0].roles: is a string, but must be a list",
		},
		{
			name: "two splits in one file",
			text: good + record(user(), `"split": "test"`),
			want: ":2: error[mixed-splits]",
		},
		{
			name: "a task without its annotation",
			text: good + record(user(`"tasks": ["T2S"]`)),
			want: ":2: error[task]: dialog[0].tasks: T2S needs sql",
		},
		{
			name: "Latin-1",
			text: good + record(user(), "\"summary\": \"Zo\xeb\""),
			want: ":2: error[encoding]",
		},
		{
			name: "a web page",
			text: "<html><body>Sign in</body></html>",
			want: ":1: error[not-data]: this is an HTML page",
		},
		{
			name: "an id that leads out of the corpus",
			text: record(user(), `"id": "../x/train/0", "dataset": "..", "subset": "x", "split": "train"`),
			want: "error[name]",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			_ = corpustest.Fails(t, options(), corpustest.Files{"train.jsonl": c.text}.Write(t), c.want)
		})
	}
}

func ExampleNew() {
	head := `{"turn": "single", "domain": [], "locale": "en", "dialog": [{"roles": ["ROLE"], "utterance": "hi"}]}`
	m, _ := dialogzoo.New().Recognize("/data/train.jsonl", []byte(head))
	fmt.Println(m.Format)
	// Output: dialogzoo-jsonl
}
