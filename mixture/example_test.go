package mixture_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/mixture"
	"github.com/babizoo/babizoo/pipeline"
)

func ExampleMix() {
	ctx := context.Background()
	folder, _ := os.MkdirTemp("", "example")
	_, err := pipeline.Convert(ctx, []string{"-"}, folder+"/corpus", pipeline.Options{
		Adapters: builtin.Adapters(), Dataset: "babi", Subset: "qa1", Split: "train",
		Stdin: strings.NewReader("1 Ilse went to the quay.\n2 Where is Ilse?\tquay\t1\n"),
	})
	if err != nil {
		log.Fatal(err)
	}
	recipe := &mixture.Recipe{Seed: 1, Size: 3, Sources: []mixture.Source{{Name: "stories", Corpus: folder + "/corpus"}}}
	plan, err := mixture.Mix(ctx, recipe, folder+"/mixture", mixture.Options{})
	if os.RemoveAll(folder); err != nil {
		log.Fatal(err)
	}
	fmt.Print(plan)
	// Output:
	// source   examples  dropped  available  taken   share  epochs  licence
	// stories         1        0          1      3  100.0%    3.00  CC BY 3.0
	//
	// In all: 3 rows.
}
