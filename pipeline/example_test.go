package pipeline_test

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/pipeline"
)

func ExampleBuild() {
	out, err := os.MkdirTemp("", "corpus")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(out)

	// The source "-" is Options.Stdin. It has no file name that would tell its split, so Split does.
	summary, err := pipeline.Build(context.Background(), []string{"-"}, out, pipeline.Options{
		Adapters: builtin.Adapters(),
		Stdin:    strings.NewReader("1 Ilse walked to the mill.\n2 Where is Ilse?\tmill\t1\n"),
		Split:    "train",
	})
	if err != nil {
		panic(err)
	}

	fmt.Println(summary.Stats.Splits[0].Dataset, summary.Examples)
	// Output: babi 1
}
