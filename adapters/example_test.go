package adapters_test

import (
	"fmt"

	"github.com/babizoo/babizoo/adapters"
)

// The folder examples/riddles holds a whole adapter, with the program that uses it.
func ExampleLine_Width() {
	line := adapters.Line{Fields: []string{"Where is Ilse?", "mill", ""}}
	fmt.Printf("%d %q\n", line.Width(), line.Field(5))
	// Output: 2 ""
}
