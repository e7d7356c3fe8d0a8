package schemas_test

import (
	"testing"

	"github.com/babizoo/babizoo/internal/testkit/schematest"
	"github.com/babizoo/babizoo/schemas"
)

func TestEverySchemaCompilesAndDescribesItsFields(t *testing.T) {
	for _, name := range schemas.Names() {
		t.Run(name, func(t *testing.T) {
			schematest.Compile(t, name)
			checkDescriptions(t, "#", schematest.Load(t, name))
		})
	}
}

// checkDescriptions checks that every property in and below a schema has a description.
func checkDescriptions(t *testing.T, path string, schema schematest.Object) {
	t.Helper()
	properties, _ := schema["properties"].(schematest.Object)
	for name, property := range properties {
		if property.(schematest.Object)["description"] == nil {
			t.Errorf("%s: %s has no description", path, name)
		}
	}

	for key, value := range schema {
		if inner, ok := value.(schematest.Object); ok {
			checkDescriptions(t, path+"/"+key, inner)
		}
	}
}
