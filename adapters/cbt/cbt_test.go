package cbt_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/cbt"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

var options = pipeline.Options{Adapters: []adapters.Adapter{cbt.New()}}

func question(query string) ct.Files {
	var text strings.Builder
	for id := 1; id <= 20; id++ {
		fmt.Fprintf(&text, "%d a b c d e f g h i j %d\n", id, id)
	}
	return ct.Files{"cbtest_ne_valid_2000ex.txt": text.String() + query}
}

func TestQuestion(t *testing.T) {
	got := ct.Build(t, options, question("21 XXXXX ran\ta\t\ta|b|c|d|e|f|g|h|i|j\n").Write(t))
	r := got.Records[0]
	sentences := strings.Split(*r.Knowledge.Text, "\n")
	ct.Equal(t, []any{r.ID, r.Turn, len(sentences), sentences[19], got.Rules()}, `["cbt/NE/validation/0", "single", 20, "a b c d e f g h i j 20", ""]`)
	ct.Equal(t, r.Dialog[1], `{"roles": ["SYSTEM"], "utterance": "a", "line_id": 21, "tasks": ["MCQA"], "answers": ["a"],
		"answer_kind": "one", "candidates": ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"]}`)
}

func TestFlawsOfTheReleaseAreWarnings(t *testing.T) {
	got := ct.Build(t, options, question("21 XXXXX\t|\t\tA|b|c|d|e|f|g|h|||j\n").Write(t))
	ct.Equal(t, got.Rules(), `"candidate-count candidate-not-in-text"`)
}

func TestFaults(t *testing.T) {
	for query, want := range map[string]string{
		"":                           ":20: error[cut-off]",
		"21 XXXXX\ta\t\ta|b|c":       ":21: error[cut-off]",
		"21 XXXXX a a|b\n1 x\ty\n":   ":21: error[missing-tab]",
		"21 no blank\ta\t\ta|b\n":    ":21: error[blank]",
		"21 XXXXX\tA\t\ta|b\n":       ":21: error[answer-not-candidate]",
		"21 x\n22 XXXXX\ta\t\ta|b\n": ":22: error[line-id]",
	} {
		files := question(query)
		if query == "" {
			files["cbtest_ne_valid_2000ex.txt"] += "1 x\ty\n"
		}
		_ = ct.Fails(t, options, files.Write(t), want)
	}
}

func TestBooks(t *testing.T) {
	const books = "_BOOK_TITLE_ : One\n1 is a number .\nEnd .\n_BOOK_TITLE_ : Two\n"
	got := ct.Build(t, options, ct.Files{"cbt_valid.txt": books}.Write(t))
	ct.Equal(t, ct.Collect(t, got.Corpus.Documents(t.Context(), "cbt", "books/validation")),
		`[{"title": "One", "sentences": ["1 is a number .", "End ."]}, {"title": "Two", "sentences": []}]`)
	_ = ct.Fails(t, options, ct.Files{"cbtest_P_train.txt": books}.Write(t), ":1: error[wrong-content]: this is CBT's book text")
}

func ExampleNew() {
	m, _ := cbt.New().Recognize("/data/cbtest_NE_train.txt", nil)
	fmt.Println(m.Subset)
	// Output: NE
}
