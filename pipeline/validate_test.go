package pipeline_test

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/internal/app/demo"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

// verdict returns the findings as "line:rule", with a ? after a warning.
func verdict(t *testing.T, o pipeline.ValidateOptions, paths ...string) (string, []pipeline.Reported) {
	t.Helper()
	o.Adapters = options().Adapters
	summary, err := pipeline.Validate(t.Context(), paths, o)
	ct.Must(t, err)
	var all []string
	for _, f := range summary.Findings {
		all = append(all, fmt.Sprint(f.Line, ":", f.Rule, map[unified.Severity]string{unified.Warning: "?"}[f.Severity]))
	}
	return strings.Join(all, " "), summary.Findings
}

func TestEveryFaultOfASourceFileIsOneFinding(t *testing.T) {
	for want, files := range map[string]ct.Files{
		"2:encoding 3:supporting-fact 4:line-id 6:empty-answer 7:missing-tab": {"qa1_train.txt": "1 A.\n2 Zo\xeb.\n3 Q?\ta\t9\n44 B.\n5 Q?\ta\t4 2\n6 Q?\t\t1\n7 Q?  a  1\n8 Q?\ta\t1\n"},
		"2:line-id":                         {"qa1_train.txt": "1 A.\n3 B.\n4 Q?\ta\t2 3\n"},
		"1:line-id 3:line-id":               {"qa1_train.txt": "Title\n1 A.\nstray\n2 Q?\ta\t1\n"},
		"2:missing-tab 3:api-call 4:fields": {"task1_API_calls_train.txt": "1 a\tb\n2 c d\n3 e\tapi_call f\n4 g\th\ti\n", "babi_candidates.txt": "1 b\n"},
		"3:not-in-candidate-list?":          {"task1_API_calls_train.txt": "1 a\tb\n\n2 c\td\n", "babi_candidates.txt": "1 b\n"},
		"1:reward 2:missing-tab":            {"babi1_p0.5_rl2_train.txt": "1 A.\t\tx\n2 Q?\ta\n"},
		"1:answer-not-candidate":            {"own.txt": "1 a\tb\t\tc|d\n"},
		"":                                  {"task4_reddit_dev.txt": "1 a\tb\n", "task4_reddit_cand-valid.txt": "1 c\n", "README.txt": "x", "run.sh": "x"},
		"0:not-recognized? 1:not-data 1:missing-tab": {"a.csv": "a,b\n", "qa1_test.txt": "<html>", "qa2_test.txt": "1 A.\n"},
	} {
		if got, findings := verdict(t, pipeline.ValidateOptions{}, files.Write(t)); got != want {
			t.Errorf("got %s, want %s: %v", got, want, findings)
		}
	}
}

func TestRulesOfRecords(t *testing.T) {
	converted := ct.Build(t, with(flags{Format: "jsonl"}), ct.Load(t, demo.Files()).Write(t))
	files := tree(t, converted.Folder)
	const stories, dialogs, cloze = "babi/en-qa1/train", "dialog_babi/task5/train", "cbt/CN/train"
	for _, c := range []struct{ split, old, with, want, text string }{
		{stories, `"start":19,"end":25`, `"start":18,"end":25`, "1:span", `dialog[3].start: the span 18 to 25 reads " cellar", not "cellar"`},
		{stories, `"start":19,"end":26`, `"start":20,"end":28`, "2:span", "no span of a text of 27 code points"},
		{stories, `"dialog_turn":0`, `"dialog_turn":70`, "1:span", "dialog_turn: is 70"},
		{stories, `"supporting_turns":[0]`, `"supporting_turns":[5]`, "1:supporting-fact", "does not come before"},
		{stories, `"supporting_turns":[4]`, `"supporting_turns":[2]`, "1:supporting-fact", "not a statement"},
		{stories, `orchard.","line_id":2`, `orchard.","line_id":9`, "1:line-id", "is 9, after 1"},
		{stories, `train/1"`, `train/0"`, "2:duplicate-id", "x.jsonl:1 has the same id"},
		{stories, `"split":"train"`, `"split":"test"`, "1:id", "babi/en-qa1/test"},
		{stories, `"utterance"`, `"utterence"`, "1:schema", `dialog[0].utterance: is missing: "utterence" stands in its place; did you mean "utterance"?`},
		{stories, `"supporting_turns"`, `"supportingTurn"`, "1:misspelt-key?", `did you mean "supporting_turns"?`},
		{stories, `"locale":"en"`, `"locale":"en","mood":1`, "1:unknown-key?", "mood"},
		{stories, `"turn":"multi","domain":["story"],"locale":"en"`, `"turn":"many","domain":[1]`, "1:schema 1:schema 1:schema", "domain[0]: is a number"},
		{dialogs, `"start":9,"end":14`, `"start":9,"end":13`, "1:span", "dialog[0].slots_to_fill.slot_value_table[0].values[0]"},
		{cloze, `"flute","frog"`, `"frog"`, "1:answer-not-candidate", `"flute"`},
		{cloze, `XXXXX`, `flute`, "1:blank", "XXXXX"},
	} {
		text := files["records/"+c.split+"-00000.jsonl"]
		got, findings := verdict(t, pipeline.ValidateOptions{}, ct.Files{"x.jsonl": strings.Replace(text, c.old, c.with, 1)}.Write(t))
		if got != c.want || !strings.Contains(findings[0].Error(), c.text) {
			t.Errorf("%s: got %v, want %s with %q", c.with, findings, c.want, c.text)
		}
	}
}

func TestABuildStoresARecordWithABadSpanAndWarns(t *testing.T) {
	text := strings.Replace(zoo("ab"), `"ab"`, `"ab", "characters": [{"start": 1, "end": 9}]`, 1)
	ct.Equal(t, ct.Build(t, options(), ct.Files{"train.jsonl": text}.Write(t)).Rules(), `"span"`)
}

func TestOptionsOfValidate(t *testing.T) {
	own := strings.Replace(zoo("a"), "{", `{"id": 7, "team": "x", `, 1)
	folder := ct.Files{
		"data/en/qa1_test.txt": story, "data/z.jsonl": own + own,
		"team.json":   `{"required": ["team"], "properties": {"dialog": {"items": {"$ref": "turn.json"}}}}`,
		"turn.json":   "\ufeff" + `{"properties": {"utterance": {"minLength": 2}}}`,
		"remote.json": `{"$ref": "https://schemas.invalid/turn.json"}`,
	}.Write(t)
	data := filepath.Join(folder, "data")
	got, findings := verdict(t, pipeline.ValidateOptions{Published: true, Schema: filepath.Join(folder, "team.json"), Ignore: []string{"unknown-key"}}, data)
	ct.Equal(t, []any{got, findings[2].Path}, `["0:published-count 1:team-schema 1:team-schema 2:team-schema 2:duplicate-id", "dialog[0].utterance"]`)

	_, err := pipeline.Validate(t.Context(), []string{data}, pipeline.ValidateOptions{Options: options(), Schema: filepath.Join(folder, "remote.json")})
	if !errors.Is(err, pipeline.ErrUsage) || !strings.Contains(err.Error(), "nothing is fetched") {
		t.Errorf("got %v", err)
	}
}

func TestOutputFoldersAreCheckedAgainstTheirManifest(t *testing.T) {
	const shard, sequences = "records/babi/qa1/train-00000.parquet", "sequences/babi/qa1/train-00000.parquet"
	built := ct.Build(t, options(), ct.Files{"qa1_train.txt": story, "task1_API_calls_dev.txt": chat, "babi_candidates.txt": "1 hi\n"}.Write(t))
	whole := tree(t, built.Folder)
	const sound = "1:not-in-candidate-list?"
	for want, damage := range map[string]func(ct.Files){
		sound: func(f ct.Files) { f["notes/mine.jsonl"] = "" },
		"0:checksum " + sound + " 0:missing-shard": func(f ct.Files) { f[shard] += "x"; delete(f, sequences) },
		"0:stray-shard " + sound:                   func(f ct.Files) { f[strings.Replace(shard, "00000", "00001", 1)] = f[shard] },
		"0:row-count " + sound: func(f ct.Files) {
			f["manifest.json"] = strings.Replace(f["manifest.json"], `"rows": 1,`, `"rows": 2,`, 1)
		},
		"1:id " + sound: func(f ct.Files) {
			f["manifest.json"] = strings.Replace(f["manifest.json"], `"split": "train"`, `"split": "test"`, 1)
		},
		"0:manifest": func(f ct.Files) { f["manifest.json"] = "{" },
		"0:format-version": func(f ct.Files) {
			f["manifest.json"] = strings.Replace(f["manifest.json"], `"format_version": 1`, `"format_version": 2`, 1)
		},
	} {
		files := maps.Clone(whole)
		damage(files)
		if got, findings := verdict(t, pipeline.ValidateOptions{CrossCheck: true}, files.Write(t)); got != want {
			t.Errorf("got %s, want %s: %v", got, want, findings)
		}
	}
	out := t.TempDir()
	_, err := pipeline.Linearize(t.Context(), built.Folder, out, pipeline.LinearizeOptions{Format: "chat"})
	ct.Must(t, err)
	if got, _ := verdict(t, pipeline.ValidateOptions{CrossCheck: true}, out, built.Folder, whole.Write(t)); got != sound+" "+sound {
		t.Errorf("three sound folders: %s", got)
	}
}

func TestLooseParquet(t *testing.T) {
	built := ct.Build(t, options(), ct.Files{"qa1_train.txt": stories(9, "hall")}.Write(t))
	shard := tree(t, built.Folder)["records/babi/qa1/train-00000.parquet"]
	if got := ct.Build(t, options(), ct.Files{"x.parquet": shard}.Write(t)); !maps.Equal(shards(t, got.Folder), shards(t, built.Folder)) {
		t.Error("a shard on its own gives other records")
	}
	for size := 0; size < len(shard); size += len(shard) / 20 {
		if got, _ := verdict(t, pipeline.ValidateOptions{}, ct.Files{"x.parquet": shard[:size]}.Write(t)); !strings.Contains(got, "0:parquet") && !strings.Contains(got, "0:no-input") {
			t.Errorf("%d of %d bytes: %s", size, len(shard), got)
		}
	}
}
