package tokenize_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/app/tokenize"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/tokenized"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/modeltest"
	"github.com/babizoo/babizoo/internal/testkit/storetest"
	"github.com/babizoo/babizoo/mixture"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/schemas"
)

const maxTokens = 400

// mix returns a mixture of chats of many lengths, which is held to maxTokens by the model.
func mix(t *testing.T, model, format string, chats int) (string, *mixture.Plan) {
	t.Helper()
	return mixShards(t, model, format, chats, 1)
}

func mixShards(t *testing.T, model, format string, chats, shards int) (string, *mixture.Plan) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 9))
	var lines []string
	for chat := range chats {
		var messages []string
		for turn := range 1 + random.IntN(4) {
			question := fmt.Sprint(chat, strings.Repeat(" the é", random.IntN(30)))
			messages = append(messages, fmt.Sprintf(`{"role": "user", "content": %q}`, question))
			messages = append(messages, fmt.Sprintf(`{"role": "assistant", "content": "Reply %d"}`, turn))
		}
		lines = append(lines, `{"messages": [`+strings.Join(messages, ",")+"]}\n")
	}
	files := ct.Files{"talk_train.jsonl": strings.Join(lines, "")}
	built := ct.Build(t, pipeline.Options{Adapters: builtin.Adapters()}, files.Write(t))

	recipe := &mixture.Recipe{
		Format:     format,
		MaxTokens:  maxTokens,
		Tokenizer:  model,
		Validation: 1,
		Sources:    []mixture.Source{{Corpus: built.Folder}},
	}
	out := filepath.Join(t.TempDir(), "mixture")
	plan, err := mixture.Mix(storetest.WithoutSync(t.Context()), recipe, out, mixture.Options{Shards: shards})
	ct.Must(t, err)
	return out, plan
}

func run(t *testing.T, source string, o tokenize.Options) string {
	t.Helper()
	out := filepath.Join(t.TempDir(), "tokens")
	_, err := tokenize.Run(storetest.WithoutSync(t.Context()), source, out, o)
	ct.Must(t, err)
	return out
}

// trainRows returns the rows of the split train, which is the first.
func trainRows(t *testing.T, location string) []*tokenized.Row {
	t.Helper()
	c, err := corpus.Open(t.Context(), location)
	ct.Must(t, err)
	folder, err := tokenized.Open(c, location)
	ct.Must(t, err)
	return ct.Collect(t, folder.Rows(t.Context(), folder.Shards()[0]))
}

// examplesOf returns a line for each example of the rows.
func examplesOf(rows []*tokenized.Row) []string {
	var examples []string
	for _, row := range rows {
		start := 0
		for i, length := range row.Lengths {
			end := start + length
			examples = append(examples, fmt.Sprint(row.IDs[i], row.InputIDs[start:end], row.Labels[start:end]))
			start = end
		}
	}
	return examples
}

func TestThePlanAndTheBudgetAreOfTheTokensThatAreWritten(t *testing.T) {
	model := modeltest.Folder(t, modeltest.Template)
	for _, format := range []string{"seq", "chat", "conversation"} {
		t.Run(format, func(t *testing.T) {
			source, plan := mix(t, model, format, 200)
			var totals tokenized.Totals
			longest := 0
			for _, row := range trainRows(t, run(t, source, tokenize.Options{Tokenizer: model})) {
				totals.AddRow(row)
				longest = max(longest, len(row.InputIDs))
			}

			want := tokenized.Totals{Rows: plan.Rows, Examples: plan.Rows, Tokens: plan.Tokens}
			want.LossTokens = plan.Sources[0].LossTokens
			ct.Same(t, totals, want)
			if longest > maxTokens || longest < maxTokens-10 || plan.Sources[0].Shortened == 0 {
				t.Errorf("the longest row has %d tokens, and %d are shortened", longest, plan.Sources[0].Shortened)
			}
		})
	}
}

func TestPackingHoldsEachExampleOnceAndNearItsPlace(t *testing.T) {
	const pack = 1600
	model := modeltest.Folder(t, modeltest.Template)
	source, plan := mix(t, model, "conversation", 4000)
	want := examplesOf(trainRows(t, run(t, source, tokenize.Options{Tokenizer: model})))
	rows := trainRows(t, run(t, source, tokenize.Options{Tokenizer: model, Pack: pack}))
	got := examplesOf(rows)

	ct.Same(t, slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
	if fill := float64(plan.Tokens) / float64(pack*len(rows)); fill < 0.97 {
		t.Errorf("the fill is %.3f", fill)
	}
	if place := slices.Index(want, got[len(got)/2]); place < len(want)/4 || len(want)*3/4 < place {
		t.Errorf("the example in the middle was number %d of %d", place, len(want))
	}
}

func TestTheBytesAreTheSameAtAnyNumberOfWorkers(t *testing.T) {
	model := modeltest.Folder(t, modeltest.Template)
	source, _ := mix(t, model, "conversation", 1000)
	for _, format := range []string{tokenized.Parquet, tokenized.Megatron} {
		t.Run(format, func(t *testing.T) {
			one := run(t, source, tokenize.Options{Tokenizer: model, Format: format, Pack: maxTokens, Workers: 1})
			many := run(t, source, tokenize.Options{Tokenizer: model, Format: format, Pack: maxTokens, Workers: 8})
			ct.Same(t, ct.Load(t, os.DirFS(many)), ct.Load(t, os.DirFS(one)))
		})
	}
}

func TestTheManifestsFollowTheSchemaAndHaveNoPath(t *testing.T) {
	text, err := schemas.Get("manifest")
	ct.Must(t, err)
	schema, err := jsonschema.CompileString("manifest.json", string(text))
	ct.Must(t, err)

	model := modeltest.Folder(t, modeltest.Template)
	source, _ := mix(t, model, "chat", 10)
	for _, folder := range []string{source, run(t, source, tokenize.Options{Tokenizer: model, Format: "megatron"})} {
		manifest := ct.Load(t, os.DirFS(folder))["manifest.json"]
		var value any
		ct.Must(t, json.Unmarshal([]byte(manifest), &value))
		ct.Must(t, schema.Validate(value))
		if strings.Contains(manifest, filepath.Dir(model)) || !strings.Contains(manifest, `"tokenizer": "sha256:`) {
			t.Errorf("got %s", manifest)
		}
	}
}

func TestAFailureBlamesTheMachineAndLeavesAWholeOutputOrNone(t *testing.T) {
	model := modeltest.Folder(t, modeltest.Template)
	source, _ := mix(t, model, "chat", 4)
	options := tokenize.Options{Tokenizer: model, Format: tokenized.Megatron}
	want := ct.Load(t, os.DirFS(run(t, source, options)))

	storetest.EachFailure(t, func(ctx context.Context, failure string) {
		out := filepath.Join(t.TempDir(), "tokens")
		_, err := tokenize.Run(ctx, source, out, options)
		if errors.Is(err, fault.ErrUsage) || findings.As(err) != nil {
			t.Fatalf("%s: %v", failure, err)
		}
		if _, openErr := corpus.Open(t.Context(), out); err != nil && openErr != nil {
			return
		}
		got := ct.Load(t, os.DirFS(out))
		for name, content := range want {
			if got[name] != content {
				t.Fatalf("%s: after %v, %s is not as it should be", failure, err, name)
			}
		}
	})
}
