package schemas_test

import (
	"fmt"
	"testing"

	"github.com/babizoo/babizoo/internal/testkit/schematest"
	"github.com/babizoo/babizoo/schemas"
)

func TestEveryFieldIsDescribed(t *testing.T) {
	for _, name := range schemas.Names() {
		schematest.Compile(t, name)
		requireDescriptions(t, name, schematest.Load(t, name))
	}
}

func requireDescriptions(t *testing.T, path string, schema schematest.Object) {
	properties, _ := schema["properties"].(schematest.Object)
	for name, property := range properties {
		if property.(schematest.Object)["description"] == nil {
			t.Errorf("%s: %s has no description", path, name)
		}
	}
	for key, value := range schema {
		if inner, ok := value.(schematest.Object); ok {
			requireDescriptions(t, path+"/"+key, inner)
		}
	}
}

func ExampleGet() {
	_, err := schemas.Get("dialog")
	fmt.Println(err)
	// Output: there is no schema "dialog"; there are record, example, chat, manifest, stats, recipe
}
