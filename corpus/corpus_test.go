package corpus_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/data/findings"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

const (
	story      = "1 Ilse walked to the mill.\n2 Where is Ilse?\tmill\t1\n"
	otherStory = "1 Bo walked to the quay.\n2 Where is Bo?\tquay\t1\n"
)

// buildSample builds a corpus of three splits with one record each, and returns its folder.
func buildSample(t *testing.T, format string) string {
	t.Helper()
	files := ct.Files{"qa10_train.txt": story, "qa2_train.txt": story, "qa2_test.txt": otherStory}
	return ct.Build(t, pipeline.Options{Adapters: builtin.Adapters(), Format: format}, files.Write(t)).Folder
}

func mustOpen(t *testing.T, folder string) *corpus.Corpus {
	t.Helper()
	c, err := corpus.Open(t.Context(), folder)
	ct.Must(t, err)
	return c
}

// describe returns a text for each row up to the first error, and that error.
func describe[T any](rows iter.Seq2[*T, error], text func(*T) string) ([]string, error) {
	var texts []string
	for row, err := range rows {
		if err != nil {
			return texts, err
		}
		texts = append(texts, text(row))
	}
	return texts, nil
}

// readSplits returns the subset and the split of each selected record.
func readSplits(ctx context.Context, folder string, s corpus.Selection) (string, error) {
	c, err := corpus.Open(ctx, folder)
	if err != nil {
		return "", err
	}
	var splits []string
	for r, err := range c.Records(ctx, s) {
		if err != nil {
			return "", err
		}
		splits = append(splits, r.Subset+"/"+r.Split)
	}
	return strings.Join(splits, " "), nil
}

func checkUsageError(t *testing.T, err error, want string) {
	t.Helper()
	if !errors.Is(err, pipeline.ErrUsage) {
		t.Fatalf("got %v, want a usage error", err)
	}
	if !strings.HasSuffix(err.Error(), want) {
		t.Errorf("got %q, want it to end in %q", err, want)
	}
}

func checkFinding(t *testing.T, err error, wantRule, wantFile string) {
	t.Helper()
	finding := findings.As(err)
	if finding == nil {
		t.Fatalf("got %v, want a finding", err)
	}
	if finding.Rule != wantRule {
		t.Errorf("got %v, want the rule %q", err, wantRule)
	}
	if !strings.HasSuffix(finding.File, wantFile) {
		t.Errorf("got %v, want the file %s", err, wantFile)
	}
}

func TestSelection(t *testing.T) {
	tests := []struct {
		name      string
		selection corpus.Selection
		want      string
	}{
		{"a dataset", corpus.Selection{Patterns: []string{"babi"}}, "qa2/test qa2/train qa10/train"},
		{"a split", corpus.Selection{Splits: []string{"train"}}, "qa2/train qa10/train"},
		{"a glob", corpus.Selection{Patterns: []string{"*/qa1?"}}, "qa10/train"},
	}
	folder := buildSample(t, "parquet")
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, err := readSplits(t.Context(), folder, test.selection)
			ct.Must(t, err)
			if got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestSelectingNothingListsWhatThereIs(t *testing.T) {
	tests := []struct {
		name      string
		selection corpus.Selection
		want      string
	}{
		{"a dataset", corpus.Selection{Patterns: []string{"babi", "cbt"}}, "there are:\n  babi/qa2, babi/qa10"},
		{"a split", corpus.Selection{Patterns: []string{"babi/qa10"}, Splits: []string{"test"}}, "there are: train"},
	}
	folder := buildSample(t, "parquet")
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := readSplits(t.Context(), folder, test.selection)
			checkUsageError(t, err, test.want)
		})
	}
}

func TestDamageIsFound(t *testing.T) {
	const (
		shard    = "records/babi/qa2/train-00000.parquet"
		manifest = "manifest.json"
	)
	replace := func(name, from, to string) func(ct.Files) {
		return func(f ct.Files) { f[name] = strings.Replace(f[name], from, to, 1) }
	}
	tests := []struct {
		name   string
		damage func(ct.Files)
		want   string
	}{
		{"a changed shard", replace(shard, "utterance", "utterancy"), "error[checksum]"},
		{"a shorter shard", replace(shard, "utterance", ""), "error[checksum]"},
		{"a missing shard", func(f ct.Files) { delete(f, shard) }, "error[missing-shard]"},
		{"a manifest that is cut off", func(f ct.Files) { f[manifest] = f[manifest][:100] }, "manifest is damaged"},
		{"no manifest", func(f ct.Files) { delete(f, manifest) }, "is not a corpus"},
		{"a later version", replace(manifest, `"format_version": 1`, `"format_version": 2`), "has format version 2"},
		{"another tool's manifest", replace(manifest, `"babizoo"`, `"other"`), "not a manifest of babizoo's"},
		{"a path outside the folder", replace(manifest, `"records/`, `"../records/`), "outside the folder"},
		{
			name: "an interrupted commit",
			damage: func(f ct.Files) {
				delete(f, manifest)
				f[".babizoo/journal.json"] = ""
			},
			want: "is incomplete",
		},
	}
	whole := ct.Load(t, os.DirFS(buildSample(t, "parquet")))
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			files := maps.Clone(whole)
			test.damage(files)
			_, err := readSplits(t.Context(), files.Write(t), corpus.Selection{})
			if err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want %q in it", err, test.want)
			}
		})
	}
}

// A file of more than 64 MiB is not loaded into memory, and so is verified by other code.
func TestALargeFileIsVerified(t *testing.T) {
	const size = 64<<20 + 1
	folder := buildSample(t, "jsonl")
	large := filepath.Join(folder, "large")
	ct.Must(t, os.WriteFile(large, nil, 0o666))
	ct.Must(t, os.Truncate(large, size))
	c := mustOpen(t, folder)

	// This is what "head -c 67108865 /dev/zero | sha256sum" prints.
	const checksum = "91990977345985aaf03af1358f4f989d7eaf985b58529efb72f613c588f6599a"
	entry := corpus.File{Path: "large", Bytes: size, SHA256: checksum}
	copied := sha256.New()
	ct.Must(t, c.Copy(t.Context(), copied, entry))
	if got := fmt.Sprintf("%x", copied.Sum(nil)); got != checksum {
		t.Errorf("the copy has the checksum %s, want %s", got, checksum)
	}

	entry.SHA256 = strings.Repeat("0", len(checksum))
	checkFinding(t, c.Copy(t.Context(), io.Discard, entry), "checksum", "large")
}
