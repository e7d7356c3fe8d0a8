package gcs_test

import (
	"context"
	"fmt"
	"log"

	"github.com/babizoo/babizoo/corpus"
	_ "github.com/babizoo/babizoo/gcs"
)

// With the import, a gs:// URL can stand wherever a path can. The credentials come from the environment.
func Example() {
	ctx := context.Background()
	c, err := corpus.Open(ctx, "gs://my-bucket/corpus")
	if err != nil {
		log.Fatal(err)
	}
	for record, err := range c.Records(ctx, corpus.Selection{}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(record.ID)
	}
}
