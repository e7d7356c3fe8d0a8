package corpus_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/mixture"
	"github.com/babizoo/babizoo/pipeline"
)

// buildCorpus makes a corpus of one story in a new temporary folder, as "babizoo build" does.
func buildCorpus(ctx context.Context) (folder string, remove func()) {
	parent, err := os.MkdirTemp("", "example")
	if err != nil {
		panic(err)
	}
	folder = filepath.Join(parent, "corpus")
	_, err = pipeline.Build(ctx, []string{"-"}, folder, pipeline.Options{
		Adapters: builtin.Adapters(),
		Stdin:    strings.NewReader("1 Ilse walked to the mill.\n2 Where is Ilse?\tmill\t1\n"),
		Subset:   "qa1",
		Split:    "train",
	})
	if err != nil {
		panic(err)
	}
	return folder, func() { os.RemoveAll(parent) }
}

func ExampleCorpus_Records() {
	ctx := context.Background()
	folder, remove := buildCorpus(ctx)
	defer remove()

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

func ExampleCorpus_Examples() {
	ctx := context.Background()
	folder, remove := buildCorpus(ctx)
	defer remove()

	c, err := corpus.Open(ctx, folder)
	if err != nil {
		panic(err)
	}
	for example, err := range c.Examples(ctx, corpus.Selection{Patterns: []string{"babi/qa1"}}) {
		if err != nil {
			panic(err)
		}
		fmt.Println(example.Task, example.Completion)
	}
	// Output: MRC mill
}

func ExampleCorpus_Chats() {
	ctx := context.Background()
	folder, remove := buildCorpus(ctx)
	defer remove()

	chats := folder + "-chats"
	if _, err := pipeline.Linearize(ctx, folder, chats, pipeline.LinearizeOptions{Format: "chat"}); err != nil {
		panic(err)
	}

	c, err := corpus.Open(ctx, chats)
	if err != nil {
		panic(err)
	}
	for chat, err := range c.Chats(ctx, corpus.Selection{}) {
		if err != nil {
			panic(err)
		}
		last := chat.Messages[len(chat.Messages)-1]
		fmt.Println(last.Role, last.Content)
	}
	// Output: assistant mill
}

func ExampleCorpus_MixedExamples() {
	ctx := context.Background()
	folder, remove := buildCorpus(ctx)
	defer remove()

	out := folder + "-mixture"
	recipe := &mixture.Recipe{Size: 2, Sources: []mixture.Source{{Name: "stories", Corpus: folder}}}
	if _, err := mixture.Mix(ctx, recipe, out, mixture.Options{}); err != nil {
		panic(err)
	}

	c, err := corpus.Open(ctx, out)
	if err != nil {
		panic(err)
	}
	for row, err := range c.MixedExamples(ctx, "train") {
		if err != nil {
			panic(err)
		}
		fmt.Println(row.Source, row.Completion)
	}
	// Output:
	// stories mill
	// stories mill
}
