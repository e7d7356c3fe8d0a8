package mixture_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/data/mixed"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/mixture"
	"github.com/babizoo/babizoo/pipeline"
)

// newProjectOfRepeats returns a project in which each story and each dialog is there twice.
func newProjectOfRepeats(t *testing.T, partBytes int64) project {
	t.Helper()
	var numbers []int
	var foods []string
	for i := range 80 {
		numbers = append(numbers, i/2)
		foods = append(foods, fmt.Sprint("food", i%40))
	}
	p := project{folder: t.TempDir()}
	p.convert(t, "corpus", pipeline.Options{PartBytes: partBytes}, ct.Files{
		"en/qa1_train.txt":                    stories(numbers...),
		"dialog-babi-task1-API-calls-trn.txt": dialogs(foods...),
	})
	return p
}

func (r result) split(t *testing.T, name string) []*corpus.MixedExample {
	t.Helper()
	c := r.open(t)
	var rows []*corpus.MixedExample
	for _, shard := range mixed.Shards(c) {
		if shard.Split == name {
			rows = append(rows, ct.Collect(t, mixed.Rows(t.Context(), c, shard))...)
		}
	}
	return rows
}

// dataOf returns what two rows of newProjectOfRepeats share if their records are equal.
func dataOf(t *testing.T, row *corpus.MixedExample) string {
	t.Helper()
	if row.Dataset == "babi" {
		return row.Completion
	}
	var number int
	_, err := fmt.Sscanf(row.RecordID, "dialog_babi/task1/train/%d", &number)
	ct.Must(t, err)
	return fmt.Sprint("food", number%40)
}

func TestAValidationSplit(t *testing.T) {
	const weighted = `
sources:
- {name: one, corpus: corpus, select: babi, weight: 3}
- {name: talk, corpus: corpus, select: dialog_babi, weight: 1}`
	const unweighted = "\nsources:\n" + qa1 + dialog
	tests := []struct {
		name, recipe   string
		wantValidation string
		wantTrain      int
	}{
		{"rows", "size: 400\nvalidation: 20" + weighted, `{"one": 15, "talk": 5}`, 400},
		{"a fraction", "size: 400\nvalidation: 0.02" + weighted, `{"one": 6, "talk": 2}`, 400},
		{"conversations", "size: 40\nvalidation: 8\nformat: conversation" + weighted, `{"one": 6, "talk": 2}`, 40},
		{"chats", "size: 40\nvalidation: 8\nformat: chat\nmax_tokens: 16" + weighted, `{"one": 6, "talk": 2}`, 40},
		// Of 240 examples, the split takes 24 and their copies.
		{"every example once", "validation: 0.1" + unweighted, `{"one": 8, "talk": 16}`, 192},
		{"without repeats", "validation: 0.1\ndedup: true" + unweighted, `{"one": 4, "talk": 8}`, 108},
		{
			"two sources of the same rows",
			"size: 40\nvalidation: 20\nsources:\n" + qa1 + strings.Replace(qa1, "one", "two", 1),
			`{"one": 10, "two": 10}`, 40,
		},
	}
	p := newProjectOfRepeats(t, 500)
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			r := p.mix(t, test.recipe, mixture.Options{})

			counts := map[string]int{}
			isValidationData := map[string]bool{}
			isValidationRow := map[string]bool{}
			for _, row := range r.split(t, "validation") {
				counts[row.Source]++
				isValidationData[dataOf(t, row)] = true
				key := dataOf(t, row) + strings.TrimPrefix(row.ID, row.RecordID)
				if isValidationRow[key] {
					t.Errorf("%s repeats a row", row.ID)
				}
				isValidationRow[key] = true
			}
			ct.Equal(t, counts, test.wantValidation)

			train := r.split(t, "train")
			ct.Same(t, len(train), test.wantTrain)
			for _, row := range train {
				if isValidationData[dataOf(t, row)] {
					t.Errorf("%s is on both sides", row.ID)
				}
			}

			var dropped int64
			for _, part := range r.plan.Sources {
				dropped += part.Examples - part.Validation - part.Available
			}
			ct.Same(t, len(r.drops(t)), dropped)
		})
	}
}

func TestAValidationSplitByTokensHasTheirShares(t *testing.T) {
	const recipe = `
tokens: 4000
validation: 0.1
sources:
- {name: one, corpus: corpus, select: babi, weight: 1}
- {name: talk, corpus: corpus, select: dialog_babi, weight: 1}`
	plan := newProjectOfRepeats(t, 0).mix(t, recipe, mixture.Options{}).plan
	for _, part := range plan.Sources {
		if off := part.Validation*10 - part.Taken; off < -10 || off > 10 {
			t.Errorf("%s has %d validation rows for %d train rows", part.Name, part.Validation, part.Taken)
		}
	}
}

func TestAValidationSplitDoesNotDependOnShardsOrWorkers(t *testing.T) {
	const recipe = "size: 100\nvalidation: 10\nmatch: loose\ndedup: true\nsources:\n" + qa1 + dialog
	whole := newProjectOfRepeats(t, 0).mix(t, recipe, mixture.Options{Workers: 1})
	p := newProjectOfRepeats(t, 300)
	sharded := p.mix(t, recipe, mixture.Options{Workers: 4})

	for _, name := range []string{"data/train-00000.parquet", "data/validation-00000.parquet", "dropped.jsonl"} {
		if content := whole.files(t)[name]; content == "" || content != sharded.files(t)[name] {
			t.Errorf("%s is missing, or differs", name)
		}
	}

	planned, err := mixture.Mix(t.Context(), p.mustLoad(t, recipe), "", mixture.Options{DryRun: true})
	ct.Must(t, err)
	ct.Same(t, planned, sharded.plan)
}

func TestALooseValidationSplitHasNoCopyInTrain(t *testing.T) {
	var all []string
	for i := range 10 {
		all = append(all, fmt.Sprintf("Is shelf %d in stock?|Yes.", i), fmt.Sprintf("is shelf %d in stock|yes", i))
	}
	p := project{folder: t.TempDir()}
	p.convert(t, "corpus", pipeline.Options{}, ct.Files{"help_train.jsonl": chats(all...)})

	r := p.mix(t, "validation: 4\nmatch: loose\nsources: [{corpus: corpus}]", mixture.Options{})

	shelfOf := func(row *corpus.MixedExample) string { return strings.Fields(strings.Split(row.Prompt, "shelf")[1])[0] }
	isValidation := map[string]bool{}
	for _, row := range r.split(t, "validation") {
		isValidation[shelfOf(row)] = true
	}
	train := r.split(t, "train")
	ct.Same(t, len(train), 20-2*len(isValidation))
	for _, row := range train {
		if isValidation[shelfOf(row)] {
			t.Errorf("%s is on both sides", row.ID)
		}
	}
}
