package pipeline_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/internal/base/table"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/pipeline"
)

// The tests in this file hold that what one job publishes, the others can read.

// replaceShard changes a file of an output, and its size and checksum in the manifest.
func replaceShard(files ct.Files, name, content string) {
	entry := func(content string) string {
		return fmt.Sprintf("\"bytes\": %d,\n      \"sha256\": \"%x\"", len(content), sha256.Sum256([]byte(content)))
	}
	files["manifest.json"] = strings.Replace(files["manifest.json"], entry(files[name]), entry(content), 1)
	files[name] = content
}

func TestATaskWithoutItsAnnotationIsNeverPublished(t *testing.T) {
	t.Parallel()
	sound := strings.Replace(dialogZooLine("hi"), `"roles"`, `"tasks": ["DCRG"], "roles"`, 1)
	faulty := strings.Replace(sound, "DCRG", "DST", 1)

	// Version 0.1.0 could convert such a record.
	const shard = "records/dialogzoo/shop/train-00000.jsonl"
	converted := t.TempDir()
	soundSource := ct.Files{"shop_train.jsonl": sound + sound}.Write(t)
	asJSONL := withBuiltin(pipeline.Options{Format: "jsonl"})
	_, err := pipeline.Convert(unsynced(t), []string{soundSource}, converted, asJSONL)
	ct.Must(t, err)
	stored := readFolder(t, converted)
	replaceShard(stored, shard, strings.Replace(stored[shard], "DCRG", "DST", 1))

	sources := map[string]string{
		"a file":   ct.Files{"shop_train.jsonl": faulty + sound}.Write(t),
		"a corpus": stored.Write(t),
	}
	for name, source := range sources {
		t.Run(name, func(t *testing.T) {
			out := filepath.Join(t.TempDir(), "out")
			_, err := pipeline.Convert(unsynced(t), []string{source}, out, options())
			assertErrorContains(t, err, ".jsonl:1: error[task]: dialog[0].tasks: DST needs belief_state")

			built := ct.Build(t, withBuiltin(pipeline.Options{SkipErrors: true}), source)
			assertEqual(t, "records", recordIDs(built.Records), []string{"dialogzoo/shop/train/1"})
			rejects := readFolder(t, built.Folder)["rejects.jsonl"]
			if !strings.Contains(rejects, `"id":"dialogzoo/shop/train/0"`) || !strings.Contains(rejects, `\"DST\"`) {
				t.Errorf("the rejects lack the record:\n%s", rejects)
			}
		})
	}
}

func TestValidateSeesTextThatIsNotUTF8(t *testing.T) {
	t.Parallel()
	built := mustBuild(t, options(), ct.Files{"qa1_train.txt": story}.Write(t))
	asJSONL, _ := mustLinearize(t, built, pipeline.LinearizeOptions{JSONL: true})

	var parquet bytes.Buffer
	rows := table.NewWriter[linearize.Example](&parquet, table.Parquet)
	ct.Must(t, rows.Write(&linearize.Example{Prompt: "caf\xe9"}))
	ct.Must(t, rows.Close())

	tests := []struct{ folder, shard, content string }{
		{built, qa1Sequences, parquet.String()},
		{asJSONL, "sequences/babi/qa1/train-00000.jsonl", "\"caf\xe9\"\n"},
	}
	for _, test := range tests {
		t.Run(filepath.Ext(test.shard), func(t *testing.T) {
			files := readFolder(t, test.folder)
			replaceShard(files, test.shard, test.content)
			o := pipeline.ValidateOptions{Options: options()}
			summary, err := pipeline.Validate(t.Context(), []string{files.Write(t)}, o)
			ct.Must(t, err)

			if len(summary.Findings) != 1 {
				t.Fatalf("got the findings %v, want one", summary.Findings)
			}
			assertErrorContains(t, &summary.Findings[0].Finding, test.shard+":1: error[encoding]")
		})
	}
}
