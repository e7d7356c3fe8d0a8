package mixture_test

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/corpus"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/schematest"
	"github.com/babizoo/babizoo/mixture"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

func TestWhatIsDropped(t *testing.T) {
	tests := []struct {
		name   string
		recipe string
		want   string // the sorted answers
	}{
		{
			name:   "every test split, and the subset's own validation split",
			recipe: "sources:\n" + qa1,
			want:   "3 4 5 6 7 8 9 9",
		},
		{
			name:   "the validation split of another selected subset",
			recipe: "sources:\n" + qa1 + qa2,
			want:   "20 21 4 5 6 7 8 8 9 9",
		},
		{
			name:   "duplicates within and between sources",
			recipe: "dedup: true\nsources:\n" + qa1 + qa2,
			want:   "20 21 4 5 6 7 8 9",
		},
		{
			name:   "nothing without decontaminate",
			recipe: "decontaminate: false\nsources:\n" + qa1,
			want:   "0 1 2 3 4 5 6 7 8 9 9",
		},
		{
			name:   "against a split and a corpus",
			recipe: "against: [validation, other]\nsources:\n" + qa1,
			want:   "4 6 7 8 9 9",
		},
		{
			name:   "against another corpus's train split",
			recipe: "against: {corpus: other, split: train}\nsources:\n" + qa1,
			want:   "3 5 6 7 8 9 9",
		},
		{
			name:   "against alone",
			recipe: "decontaminate: false\nagainst: test\nsources:\n" + qa1,
			want:   "1 3 4 5 6 7 8 9 9",
		},
		{
			name:   "the same from chats",
			recipe: "format: chat\nsources:\n" + qa1,
			want:   "3 4 5 6 7 8 9 9",
		},
		{
			name:   "not a story that only ends as a test story",
			recipe: "sources:\n" + qa3,
			want:   "30 50",
		},
		{
			name:   "a story that is shortened to a test story",
			recipe: "max_tokens: 17\nsources:\n" + qa3,
			want:   "30",
		},
		{
			name:   "a chat that is shortened to a test story",
			recipe: "max_tokens: 17\nformat: chat\nsources:\n" + qa3,
			want:   "30",
		},
		{
			name:   "nothing from a source that selects a test split",
			recipe: "sources:\n- {corpus: corpus, select: babi/en-qa1, split: test}",
			want:   "0 50",
		},
		{
			name:   "a test dialog, but not its greeting in other dialogs",
			recipe: "sources:\n" + dialog,
			want:   "hello there hello there hello there i'm on it i'm on it i'm on it",
		},
		{
			name:   "a duplicate dialog",
			recipe: "dedup: true\nsources:\n" + dialog,
			want:   "hello there hello there i'm on it i'm on it",
		},
		{
			name:   "a duplicate dialog, and replies that do not fit",
			recipe: "dedup: true\nformat: chat\nmax_tokens: 12\nsources:\n" + dialog,
			want:   "hello there hello there",
		},
	}
	p := newProject(t, 100)
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			r := p.mix(t, test.recipe, mixture.Options{})
			sorted := slices.Sorted(slices.Values(answers(r.rows)))
			if got := strings.Join(sorted, " "); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
			if r.plan.Rows != int64(len(r.rows)) {
				t.Errorf("got %d rows, and a plan of %d", len(r.rows), r.plan.Rows)
			}
		})
	}
}

func TestSplitsOfTheUsersNamingAreHeldOut(t *testing.T) {
	t.Parallel()
	for _, split := range []string{"Test", "tst", "eval", "heldout"} {
		t.Run(split, func(t *testing.T) {
			p := project{folder: t.TempDir()}
			files := ct.Files{"qa1_train.txt": stories(1, 2), "qa1.txt": stories(2)}
			p.convert(t, "corpus", pipeline.Options{Split: split}, files)

			got := p.mix(t, "sources: [{corpus: corpus}]", mixture.Options{})
			ct.Equal(t, answers(got.rows), `["1"]`)
		})
	}
}

func TestPlanOfASource(t *testing.T) {
	r := newProject(t, 100).mix(t, "dedup: true\nsize: 8\nsources:\n"+qa1+qa2, mixture.Options{})
	ct.Equal(t, r.plan.Sources[1], `{
		"name": "two", "examples": 3, "unfit": 0, "contaminated": 0, "duplicates": 1, "available": 2,
		"taken": 2, "share": 0.25, "loss_tokens": 2, "loss_share": 0.25, "epochs": 1, "license": "CC BY 3.0"
	}`)
}

func TestNoneRepeatsBeforeAllWereUsed(t *testing.T) {
	const available = 8
	r := newProject(t, 0).mix(t, "size: 30\nsources:\n"+qa1, mixture.Options{Shards: 4})

	orders := map[string]bool{}
	for epoch := range slices.Chunk(r.rows, available) {
		orders[fmt.Sprint(answers(epoch))] = true
		ids := map[string]bool{}
		for _, row := range epoch {
			ids[row.ID] = true
		}
		if len(ids) != len(epoch) {
			t.Errorf("an epoch repeats an example: %v", answers(epoch))
		}
	}

	if len(orders) != 4 {
		t.Errorf("got the orders %v, want a different one for each of 4 epochs", orders)
	}
	if got := r.plan.Sources[0].Epochs; got != 3.75 {
		t.Errorf("got %v epochs, want 3.75", got)
	}
	wantWarnings := []string{
		"one repeats: 30 rows from 8 examples; max_epochs makes that an error",
		"30 rows do not divide by 4, so the shards differ by one row",
	}
	if diff := cmp.Diff(wantWarnings, r.plan.Warnings); diff != "" {
		t.Errorf("the warnings (-want +got):\n%s", diff)
	}
}

// A dry run does not draw whole epochs, and must count them as a draw does.
func TestADryRunGivesThePlanOfARealOne(t *testing.T) {
	p := newProject(t, 0)
	amounts := []string{"size: 7", "size: 96\ntokenizer: words", "size: 101\ntokenizer: words", "tokens: 3000"}
	for _, amount := range amounts {
		t.Run(amount, func(t *testing.T) {
			recipe := amount + "\n" + threeSources
			got, err := mixture.Mix(t.Context(), p.mustLoad(t, recipe), "", mixture.Options{DryRun: true})
			ct.Must(t, err)
			if diff := cmp.Diff(p.mix(t, recipe, mixture.Options{}).plan, got); diff != "" {
				t.Errorf("the plan (-real +dry):\n%s", diff)
			}
		})
	}
}

// These rows are promised for every later release. scripts/interop/check.py derives the order from the docs.
func TestTheOrderIsPinned(t *testing.T) {
	tests := []struct {
		name   string
		recipe string
		want   string // each row's source, record and example
	}{
		{
			name:   "by rows",
			recipe: "seed: 1\nsize: 24\n" + threeSources,
			want: "one4.0 talk1.0 two0.0 one9.0 talk3.0 one7.0 talk3.1 one8.0 two2.0 talk2.0 one10.0 one5.0 " +
				"talk2.1 one6.0 talk1.1 two1.0 one5.0 talk3.1 one9.0 talk2.1 one10.0 two1.0 talk1.0 one6.0",
		},
		{
			name:   "by tokens",
			recipe: "seed: 2\ntokens: 200\n" + threeSources,
			want:   "one5.0 talk1.1 two0.0 one9.0 talk3.0 one6.0 two1.0 one4.0 talk3.1 one10.0",
		},
	}
	for _, partBytes := range []int64{0, 60} {
		p := newProject(t, partBytes)
		for _, test := range tests {
			t.Run(fmt.Sprintf("%s, with PartBytes %d", test.name, partBytes), func(t *testing.T) {
				var rows []string
				for _, row := range p.mix(t, test.recipe, mixture.Options{}).rows {
					id := strings.Split(row.ID, "/") // dataset/subset/split/record/task/example
					rows = append(rows, row.Source+id[3]+"."+id[5])
				}
				if got := strings.Join(rows, " "); got != test.want {
					t.Errorf("got  %s\nwant %s", got, test.want)
				}
			})
		}
	}
}

func TestSharesOfTokens(t *testing.T) {
	const recipe = `
tokens: 4000
sources:
- {name: a, corpus: corpus, select: babi, weight: 3}
- {name: b, corpus: corpus, select: dialog_babi, weight: 1}`
	const longestRow = 24
	r := newProject(t, 0).mix(t, recipe, mixture.Options{})

	tokens := map[string]int{}
	total := 0
	for _, row := range r.rows {
		count := len(strings.Fields(row.Prompt + row.Completion))
		tokens[row.Source] += count
		total += count

		lead := tokens["b"] - total/4
		if max(lead, -lead) > 2*longestRow {
			t.Fatalf("a prefix has the tokens %v, want b within two rows of a quarter", tokens)
		}
	}

	for source, quota := range map[string]int{"a": 3000, "b": 1000} {
		if shortfall := quota - tokens[source]; shortfall < 0 || shortfall >= longestRow {
			t.Errorf("%s has %d tokens, want less than a row below %d", source, tokens[source], quota)
		}
	}
	if r.plan.Tokens != int64(total) {
		t.Errorf("got %d tokens, and a plan of %d", total, r.plan.Tokens)
	}
}

func TestTheOutput(t *testing.T) {
	tests := []struct{ format, rowSchema string }{
		{format: "seq", rowSchema: "example"},
		{format: "chat", rowSchema: "chat"},
	}
	p := newProject(t, 60)
	sources := strings.Replace(threeSources, "corpus: corpus", "corpus: "+p.path("corpus"), 1)

	for _, test := range tests {
		t.Run(test.format, func(t *testing.T) {
			recipe := "size: 103\nformat: " + test.format + "\n" + sources
			serial := p.mix(t, recipe, mixture.Options{Workers: 1, Shards: 2})
			concurrent := p.mix(t, recipe, mixture.Options{Workers: 8, Shards: 2})
			jsonl := p.mix(t, recipe, mixture.Options{JSONL: true})

			if diff := cmp.Diff(serial.files(t), concurrent.files(t)); diff != "" {
				t.Errorf("the files (-1 worker +8 workers):\n%s", diff)
			}
			ct.Equal(t, serial.rows, string(schematest.Marshal(t, jsonl.rows)))
			checkValid(t, serial.folder, 103)
			checkValid(t, jsonl.folder, 103)

			schema := schematest.Compile(t, test.rowSchema)
			for line := range strings.Lines(jsonl.files(t)["data/train-00000.jsonl"]) {
				ct.Must(t, schema.Validate(schematest.Parse(t, []byte(line))))
			}

			text := serial.files(t)["manifest.json"]
			if strings.Contains(text, p.folder) {
				t.Errorf("the manifest has an absolute path:\n%s", text)
			}
			m := decodeValidManifest(t, []byte(text))
			ct.Equal(t, []any{m.Files[1].Rows, m.Files[2].Rows, m.Inputs[0].Name}, `[52, 51, "corpus/manifest.json"]`)
		})
	}
}

// checkValid checks that validate finds nothing in a mixture, and counts the wanted rows.
func checkValid(t *testing.T, folder string, wantRows int64) {
	t.Helper()
	summary, err := pipeline.Validate(t.Context(), []string{folder}, pipeline.ValidateOptions{CrossCheck: true})
	ct.Must(t, err)
	if summary.Findings != nil {
		t.Errorf("got the findings %v, want none", summary.Findings)
	}
	if summary.Examples != wantRows {
		t.Errorf("validate counted %d rows, want %d", summary.Examples, wantRows)
	}
}

// decodeValidManifest checks a manifest and its recipe against their schemas.
func decodeValidManifest(t *testing.T, text []byte) corpus.Manifest {
	t.Helper()
	var m corpus.Manifest
	ct.Must(t, json.Unmarshal(text, &m))
	ct.Must(t, schematest.Compile(t, "manifest").Validate(schematest.Parse(t, text)))
	ct.Must(t, schematest.Compile(t, "recipe").Validate(schematest.Parse(t, m.Recipe)))
	return m
}

func TestNoTemporaryFileIsLeft(t *testing.T) {
	p := newSmallProject(t)
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)

	p.mix(t, "size: 20\nsources:\n"+qa1, mixture.Options{})

	left, err := os.ReadDir(temporary)
	ct.Must(t, err)
	if len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestProgressEndsEachPassAtItsTotal(t *testing.T) {
	var left []int64
	o := mixture.Options{Progress: func(done, total int64) { left = append(left, total-done) }}
	newSmallProject(t).mix(t, "sources:\n"+qa1, o)

	// Planning reads the test shard and the train shard, and writing reads the train shard again.
	if len(left) != 3 {
		t.Fatalf("got the bytes left %v, want 3 reports", left)
	}
	if diff := cmp.Diff([]int64{0, 0}, left[1:]); diff != "" {
		t.Errorf("the bytes left after each pass (-want +got):\n%s", diff)
	}
}

func TestARecordOfAnotherSplitIsRefused(t *testing.T) {
	tests := []struct{ name, shardSplit, recordSplit string }{
		{name: "a test record in a source", shardSplit: "train", recordSplit: "test"},
		{name: "a train record in a held-out shard", shardSplit: "test", recordSplit: "train"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			p := project{folder: t.TempDir()}
			files := ct.Files{"en/qa1_train.txt": stories(1), "en/qa1_test.txt": stories(2)}
			p.convert(t, "corpus", pipeline.Options{Format: "jsonl"}, files)
			shard := "records/babi/en-qa1/" + test.shardSplit + "-00000.jsonl"
			replaceInShard(t, p.path("corpus"), shard, test.shardSplit, test.recordSplit)

			_, err := mixture.Mix(t.Context(), p.mustLoad(t, "sources:\n"+qa1), p.path("out"), mixture.Options{})

			got, _ := errors.AsType[*unified.Finding](err)
			want := unified.Errorf(1, "id",
				"the record babi/en-qa1/%s/0 has the split %q, but its shard has %q; build the corpus again",
				test.recordSplit, test.recordSplit, test.shardSplit)
			want.File = filepath.ToSlash(p.path("corpus/" + shard))
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("got the error %v (-want +got):\n%s", err, diff)
			}
		})
	}
}

// replaceInShard edits a shard of JSONL, and makes the manifest agree with it.
func replaceInShard(t *testing.T, folder, shard, from, to string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(folder, shard))
	ct.Must(t, err)
	text = []byte(strings.ReplaceAll(string(text), from, to))
	ct.Must(t, os.WriteFile(filepath.Join(folder, shard), text, 0o666))

	c, err := corpus.Open(t.Context(), folder)
	ct.Must(t, err)
	for i := range c.Manifest.Files {
		if file := &c.Manifest.Files[i]; file.Path == shard {
			file.Bytes = int64(len(text))
			file.SHA256 = fmt.Sprintf("%x", sha256.Sum256(text))
		}
	}
	ct.Must(t, os.WriteFile(filepath.Join(folder, "manifest.json"), schematest.Marshal(t, c.Manifest), 0o666))
}
