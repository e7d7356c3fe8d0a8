package hitl_test

import (
	"fmt"
	"testing"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/hitl"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

var options = pipeline.Options{Adapters: []adapters.Adapter{hitl.New()}}

func TestFeedback(t *testing.T) {
	got := ct.Build(t, options, ct.Files{"mturkwikimovies/qa-train.txt": "1 who?\tAnn|Bo\n1 who?\tCy\n2 nope\t\t0\n3 when?\t1987\n4 yes\t\t1\n"}.Write(t))
	ct.Equal(t, got.Records[0].Dialog[1].Answers, `["Ann", "Bo"]`)
	turns := got.Records[1].Dialog
	ct.Equal(t, []any{turns[1].Answers, turns[2].Roles, turns[2].Tasks, turns[4].Answers}, `[null, ["TEACHER"], ["FB"], ["1987"]]`)
}

func ExampleNew() {
	m, _ := hitl.New().Recognize("/data/mturkwikimovies/qa-dev.txt", nil)
	fmt.Println(m.Subset)
	// Output: mturkwikimovies
}
