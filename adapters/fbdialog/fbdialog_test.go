package fbdialog_test

import (
	"fmt"
	"testing"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/fbdialog"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

var options = pipeline.Options{Adapters: []adapters.Adapter{fbdialog.New()}}

func TestFields(t *testing.T) {
	files := ct.Files{"shop-dev.txt": "1 A shop.\t\t0\n2 one\\ntwo\ta|b\t0.5\tb| c\n"}.Write(t)
	r := ct.Build(t, options, files).Records[0]
	ct.Equal(t, r.ID, `"fbdialog/shop/validation/0"`)
	ct.Equal(t, r.Dialog, `[{"roles": ["NARRATOR"], "utterance": "A shop.", "line_id": 1, "reward": 0},
		{"roles": ["USER"], "utterance": "one\ntwo", "line_id": 2},
		{"roles": ["SYSTEM"], "utterance": "a|b", "line_id": 2, "tasks": ["DCRG"], "answers": ["a", "b"], "answer_kind": "any",
			"reward": 0.5, "candidates": ["b", "c"]}]`)
	o := options
	o.Task = "MCQA"
	ct.Equal(t, ct.Build(t, o, files).Records[0].Dialog[2].Tasks, `["MCQA"]`)
	o.Task = "DST"
	_ = ct.Fails(t, o, files, "--as-task DST needs annotations")
}

func ExampleNew() {
	m, _ := fbdialog.New().Recognize("/data/chat.txt", []byte("1 hello\thi\n"))
	fmt.Println(m.Certainty == adapters.Possible)
	// Output: true
}
