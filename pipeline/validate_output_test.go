package pipeline_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

// These files are in every corpus that is built from a qa1_train.txt.
const (
	qa1Records   = "records/babi/qa1/train-00000.parquet"
	qa1Sequences = "sequences/babi/qa1/train-00000.parquet"
)

func TestOutputFoldersAreCheckedAgainstTheirManifest(t *testing.T) {
	t.Parallel()
	// One reply is not in the candidate list. The warning about it shows that the records were read too.
	const warning = "1:not-in-candidate-list (warning)"
	built := ct.Build(t, options(), ct.Files{
		"qa1_train.txt":           story,
		"task1_API_calls_dev.txt": chat,
		"babi_candidates.txt":     "1 hi\n",
	}.Write(t))
	intact := readFolder(t, built.Folder)
	o := pipeline.ValidateOptions{CrossCheck: true}

	tests := []struct {
		name   string
		change func(ct.Files)
		want   []string
	}{
		{
			name:   "a user's own file",
			change: func(files ct.Files) { files["notes/mine.jsonl"] = "" },
			want:   []string{warning},
		},
		{
			name: "a changed shard and a missing one",
			change: func(files ct.Files) {
				files[qa1Records] += "x"
				delete(files, qa1Sequences)
			},
			want: []string{"0:checksum", warning, "0:missing-shard"},
		},
		{
			name:   "a shard that is not listed",
			change: func(files ct.Files) { files["records/babi/qa1/train-00001.parquet"] = files[qa1Records] },
			want:   []string{"0:stray-shard", warning},
		},
		{
			name:   "a wrong number of rows",
			change: editManifest(`"rows": 1,`, `"rows": 2,`),
			want:   []string{"0:row-count", warning},
		},
		{
			name:   "a shard listed under another split",
			change: editManifest(`"split": "train"`, `"split": "test"`),
			want:   []string{"1:id", warning},
		},
		{
			name:   "a manifest that is not JSON",
			change: func(files ct.Files) { files["manifest.json"] = "{" },
			want:   []string{"0:manifest"},
		},
		{
			name:   "a later format version",
			change: editManifest(`"format_version": 1`, `"format_version": 2`),
			want:   []string{"0:format-version"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			files := maps.Clone(intact)
			test.change(files)

			requireFindings(t, mustValidate(t, o, files.Write(t)), test.want...)
		})
	}

	t.Run("several folders do not conflict", func(t *testing.T) {
		chats, _ := mustLinearize(t, built.Folder, pipeline.LinearizeOptions{Format: "chat"})
		copied := intact.Write(t)

		requireFindings(t, mustValidate(t, o, chats, built.Folder, copied), warning, warning)
	})
}

// editManifest returns a change that replaces the first occurrence of a text in the manifest.
func editManifest(from, to string) func(ct.Files) {
	return func(files ct.Files) {
		files["manifest.json"] = strings.Replace(files["manifest.json"], from, to, 1)
	}
}

func TestAShardOutsideItsCorpus(t *testing.T) {
	t.Parallel()
	built := ct.Build(t, options(), ct.Files{"qa1_train.txt": stories(9, "hall")}.Write(t))
	shard := readFolder(t, built.Folder)[qa1Records]

	t.Run("builds the same corpus", func(t *testing.T) {
		got := mustBuild(t, options(), ct.Files{"x.parquet": shard}.Write(t))
		assertSameFiles(t, "output", readWithoutManifest(t, got), readWithoutManifest(t, built.Folder))
	})

	for size := 0; size < len(shard); size += len(shard) / 20 {
		t.Run(fmt.Sprintf("is a finding if cut to %d bytes", size), func(t *testing.T) {
			source := ct.Files{"x.parquet": shard[:size]}.Write(t)

			got := linesAndRules(mustValidate(t, pipeline.ValidateOptions{}, source))

			if !slices.Contains(got, "0:parquet") && !slices.Contains(got, "0:no-input") {
				t.Errorf("got the findings %q, want 0:parquet or 0:no-input among them", got)
			}
		})
	}
}
