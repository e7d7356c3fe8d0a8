package cbt_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/cbt"
	"github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

func options() pipeline.Options {
	return pipeline.Options{Adapters: []adapters.Adapter{cbt.New()}}
}

// writeQuestion writes a file of twenty sentences and then the given text, and returns its folder.
func writeQuestion(t *testing.T, query string) string {
	t.Helper()
	var text strings.Builder
	for id := 1; id <= 20; id++ {
		fmt.Fprintf(&text, "%d a b c d e f g h i j %d\n", id, id)
	}
	return corpustest.Files{"cbtest_ne_valid_2000ex.txt": text.String() + query}.Write(t)
}

func TestQuestion(t *testing.T) {
	built := corpustest.Build(t, options(), writeQuestion(t, "21 XXXXX ran\ta\t\ta|b|c|d|e|f|g|h|i|j\n"))
	corpustest.Equal(t, built.Rules(), `""`)

	record := built.Records[0]
	corpustest.Equal(t, record.ID, `"cbt/NE/validation/0"`)
	corpustest.Equal(t, record.Turn, `"single"`)
	corpustest.Equal(t, record.Dialog[1], `{
		"roles": ["SYSTEM"], "utterance": "a", "line_id": 21, "tasks": ["MCQA"], "answers": ["a"], "answer_kind": "one",
		"candidates": ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"]}`)

	sentences := strings.Split(*record.Knowledge.Text, "\n")
	if len(sentences) != 20 {
		t.Fatalf("got %d sentences, want 20", len(sentences))
	}
	corpustest.Equal(t, sentences[19], `"a b c d e f g h i j 20"`)
}

func TestFlawsOfTheReleaseAreWarnings(t *testing.T) {
	built := corpustest.Build(t, options(), writeQuestion(t, "21 XXXXX\t|\t\tA|b|c|d|e|f|g|h|||j\n"))
	corpustest.Equal(t, built.Rules(), `"candidate-count candidate-not-in-text"`)
}

func TestFaults(t *testing.T) {
	for _, c := range []struct{ name, query, want string }{
		{name: "no query", query: "1 x\ty\n", want: ":20: error[cut-off]"},
		{name: "cut off in the candidates", query: "21 XXXXX\ta\t\ta|b|c", want: ":21: error[cut-off]"},
		{name: "spaces for tabs", query: "21 XXXXX a a|b\n1 x\ty\n", want: ":21: error[missing-tab]"},
		{name: "no blank", query: "21 no blank\ta\t\ta|b\n", want: ":21: error[blank]"},
		{name: "an answer in another case", query: "21 XXXXX\tA\t\ta|b\n", want: ":21: error[answer-not-candidate]"},
		{name: "a sentence too many", query: "21 x\n22 XXXXX\ta\t\ta|b\n", want: ":22: error[line-id]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_ = corpustest.Fails(t, options(), writeQuestion(t, c.query), c.want)
		})
	}
}

const books = "_BOOK_TITLE_ : One\n1 is a number .\nEnd .\n_BOOK_TITLE_ : Two\n"

func TestBooksAreAResource(t *testing.T) {
	built := corpustest.Build(t, options(), corpustest.Files{"cbt_valid.txt": books}.Write(t))
	got := corpustest.Collect(t, built.Corpus.Documents(t.Context(), "cbt", "books/validation"))
	corpustest.Equal(t, got, `[
		{"title": "One", "sentences": ["1 is a number .", "End ."]},
		{"title": "Two", "sentences": []}]`)
}

func TestBooksUnderTheNameOfQuestionsAreRefused(t *testing.T) {
	folder := corpustest.Files{"cbtest_P_train.txt": books}.Write(t)
	_ = corpustest.Fails(t, options(), folder, ":1: error[wrong-content]: this is CBT's book text")
}

func ExampleNew() {
	m, _ := cbt.New().Recognize("/data/cbtest_NE_train.txt", nil)
	fmt.Println(m.Subset)
	// Output: NE
}
