package corpus_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/corpus"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

const story = "1 Ilse walked to the mill.\n2 Where is Ilse?\tmill\t1\n"

func read(t *testing.T, folder string, s corpus.Selection) (string, error) {
	c, err := corpus.Open(t.Context(), folder)
	if err != nil {
		return "", err
	}
	var ids []string
	for r, err := range c.Records(t.Context(), s) {
		if err != nil {
			return "", err
		}
		ids = append(ids, r.Subset+"/"+r.Split)
	}
	return strings.Join(ids, " "), nil
}

func sample(t *testing.T) string {
	files := ct.Files{"qa10_train.txt": story, "qa2_train.txt": story, "qa2_test.txt": story}
	return ct.Build(t, pipeline.Options{Adapters: builtin.Adapters()}, files.Write(t)).Folder
}

func TestSelection(t *testing.T) {
	folder := sample(t)
	for want, s := range map[string]corpus.Selection{
		"qa2/test qa2/train qa10/train":     {Patterns: []string{"babi"}},
		"qa2/train qa10/train":              {Splits: []string{"train"}},
		"qa10/train":                        {Patterns: []string{"*/qa1?"}},
		"there are:\n  babi/qa2, babi/qa10": {Patterns: []string{"babi", "cbt"}},
		"there are: train":                  {Patterns: []string{"babi/qa10"}, Splits: []string{"test"}},
	} {
		got, err := read(t, folder, s)
		if got != want && (!errors.Is(err, pipeline.ErrUsage) || !strings.HasSuffix(err.Error(), want)) {
			t.Errorf("%+v: got %q, %v; want %q", s, got, err, want)
		}
	}
}

func TestDamageIsFound(t *testing.T) {
	const shard = "records/babi/qa2/train-00000.parquet"
	whole := ct.Load(t, os.DirFS(sample(t)))
	for want, damage := range map[string]func(ct.Files){
		"error[checksum]":      func(f ct.Files) { f[shard] = strings.Replace(f[shard], "utterance", "utterancy", 1) },
		"error[missing-shard]": func(f ct.Files) { delete(f, shard) },
		"manifest is damaged":  func(f ct.Files) { f["manifest.json"] = f["manifest.json"][:100] },
		"is not a corpus":      func(f ct.Files) { delete(f, "manifest.json") },
		"is incomplete":        func(f ct.Files) { delete(f, "manifest.json"); f[".babizoo/journal.json"] = "" },
		"has format version 2": func(f ct.Files) {
			f["manifest.json"] = strings.Replace(f["manifest.json"], `"format_version": 1`, `"format_version": 2`, 1)
		},
	} {
		files := maps.Clone(whole)
		damage(files)
		if _, err := read(t, files.Write(t), corpus.Selection{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func ExampleCorpus_Records() {
	ctx := context.Background()
	folder, err := os.MkdirTemp("", "corpus")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	o := pipeline.Options{Adapters: builtin.Adapters(), Stdin: strings.NewReader(story), Subset: "qa1", Split: "train"}
	if _, err := pipeline.Convert(ctx, []string{"-"}, folder, o); err != nil {
		panic(err)
	}

	c, err := corpus.Open(ctx, folder)
	if err != nil {
		panic(err)
	}
	for r, err := range c.Records(ctx, corpus.Selection{Splits: []string{"train"}}) {
		if err != nil {
			panic(err)
		}
		fmt.Println(r.ID, r.Dialog[2].Answers)
	}
	// Output: babi/qa1/train/0 [mill]
}
