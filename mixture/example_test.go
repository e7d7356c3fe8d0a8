package mixture_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/mixture"
	"github.com/babizoo/babizoo/pipeline"
)

func ExampleMix() {
	ctx := context.Background()
	folder, err := os.MkdirTemp("", "example")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)

	// Make a corpus of one story to draw from.
	corpusFolder := filepath.Join(folder, "corpus")
	_, err = pipeline.Convert(ctx, []string{"-"}, corpusFolder, pipeline.Options{
		Adapters: builtin.Adapters(),
		Dataset:  "babi",
		Subset:   "qa1",
		Split:    "train",
		Stdin:    strings.NewReader("1 Ilse went to the quay.\n2 Where is Ilse?\tquay\t1\n"),
	})
	if err != nil {
		panic(err)
	}

	recipe := &mixture.Recipe{
		Seed:    1,
		Size:    3,
		Sources: []mixture.Source{{Name: "stories", Corpus: corpusFolder}},
	}
	plan, err := mixture.Mix(ctx, recipe, filepath.Join(folder, "mixture"), mixture.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Print(plan)
	// Output:
	// source   examples  dropped  available  taken   share  loss share  epochs  licence
	// stories         1        0          1      3  100.0%      100.0%    3.00  not known
	//
	// In all: 3 rows.
}
