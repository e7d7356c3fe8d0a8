package tokenize_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/babizoo/babizoo/internal/app/tokenize"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/data/tokenized"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/modeltest"
	"github.com/babizoo/babizoo/internal/testkit/storetest"
)

// The source of these tests has three shards of train and one of validation, and each shard is a part.
const (
	trainShards = 3
	allParts    = trainShards + 1
)

func work(t *testing.T, source, out string, o tokenize.Options, parts ...int) {
	t.Helper()
	for _, part := range parts {
		ct.Must(t, tokenize.Work(storetest.WithoutSync(t.Context()), source, out, part, o))
	}
}

func finish(t *testing.T, source, out string, o tokenize.Options) ct.Files {
	t.Helper()
	_, err := tokenize.Run(storetest.WithoutSync(t.Context()), source, out, o)
	ct.Must(t, err)
	return ct.Load(t, os.DirFS(out))
}

func TestPartsGiveTheBytesOfOneRun(t *testing.T) {
	model := modeltest.Folder(t, modeltest.Template)
	source, _ := mixShards(t, model, "conversation", 100, trainShards)

	for _, format := range []string{tokenized.Parquet, tokenized.Megatron} {
		for _, pack := range []int{0, maxTokens} {
			t.Run(fmt.Sprintf("%s, pack %d", format, pack), func(t *testing.T) {
				o := tokenize.Options{Tokenizer: model, Format: format, Pack: pack, PartBytes: 1}
				out := filepath.Join(t.TempDir(), "tokens")
				parts, err := tokenize.Plan(t.Context(), source, out, o)
				if err != nil || parts != allParts {
					t.Fatalf("got %d parts and the error %v, want %d and none", parts, err, allParts)
				}
				work(t, source, out, o, 3, 0, 2, 0) // Part 1 is left to Run.
				ct.Same(t, finish(t, source, out, o), ct.Load(t, os.DirFS(run(t, source, o))))
			})
		}
	}
}

func TestRunDoesNotReadTheSourceOfAFinishedPart(t *testing.T) {
	model := modeltest.Folder(t, modeltest.Template)
	source, _ := mixShards(t, model, "chat", 20, trainShards)
	o := tokenize.Options{Tokenizer: model, PartBytes: 1}
	want := ct.Load(t, os.DirFS(run(t, source, o)))

	out := t.TempDir()
	work(t, source, out, o, 0, 1, 2, 3)
	ct.Must(t, os.RemoveAll(filepath.Join(source, "data")))
	ct.Same(t, finish(t, source, out, o), want)
}

func TestRunDoesAPartAgainThatDoesNotFit(t *testing.T) {
	model := modeltest.Folder(t, modeltest.Template)
	source, _ := mixShards(t, model, "chat", 20, trainShards)
	o := tokenize.Options{Tokenizer: model, PartBytes: 1}
	want := ct.Load(t, os.DirFS(run(t, source, o)))

	t.Run("it had other options", func(t *testing.T) {
		out := t.TempDir()
		other := o
		other.Loss = tokenize.LossAll
		work(t, source, out, other, 0)
		ct.Same(t, finish(t, source, out, o), want)
	})
	t.Run("its file is damaged", func(t *testing.T) {
		out := t.TempDir()
		work(t, source, out, o, 0)
		staged, err := filepath.Glob(filepath.Join(out, ".babizoo/parts/data/*"))
		ct.Must(t, err)
		ct.Must(t, os.Truncate(staged[0], 10))
		ct.Same(t, finish(t, source, out, o), want)
	})
}

func TestAPartThatThereIsNot(t *testing.T) {
	model := modeltest.Folder(t, modeltest.Template)
	source, _ := mix(t, model, "chat", 4)
	for _, part := range []int{-1, 2} {
		err := tokenize.Work(t.Context(), source, t.TempDir(), part, tokenize.Options{Tokenizer: model})
		if !errors.Is(err, fault.ErrUsage) {
			t.Errorf("part %d: got %v, want a usage error", part, err)
		}
	}
}
