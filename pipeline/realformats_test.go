package pipeline_test

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/corpus"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

// checkNothingIsLost writes every split back in its source format, and compares that with the original file.
func (c realCorpus) checkNothingIsLost(t *testing.T) {
	o := pipeline.LinearizeOptions{Format: "source", Adapters: builtin.Adapters()}
	out, summary := mustLinearize(t, c.folder, o)
	written := readWithoutManifest(t, out)
	originals := readFolder(t, c.unpacked)

	assertEqual(t, "files written, one for each split", len(written), len(c.summary.Stats.Splits))
	assertEqual(t, "files in the summary", summary.Files, int64(len(written)))
	for name, text := range written {
		assertEqual(t, "lines of "+name, ct.Fields(text), ct.Fields(findOriginal(t, originals, name)))
	}
}

// findOriginal returns the text of the original from which the file with the given name was written.
func findOriginal(t *testing.T, originals ct.Files, written string) string {
	t.Helper()
	for original, text := range originals {
		if path.Base(original) != path.Base(written) {
			continue
		}

		// bAbI has the same file names in several folders, such as "en" and "hn". Its subsets begin with those.
		folder := path.Base(path.Dir(original))
		isBabi := strings.HasPrefix(written, "babi/")
		if !isBabi || strings.HasPrefix(written, "babi/"+folder+"-qa") {
			return text
		}
	}
	t.Fatalf("%s has no original", written)
	return ""
}

func (c realCorpus) checkCAMS(t *testing.T) {
	export := func(format string) ct.Files {
		selection := corpus.Selection{Patterns: []string{"dialog_babi"}}
		out, _ := mustLinearize(t, c.folder, pipeline.LinearizeOptions{Format: format, Selection: selection})
		return readFolder(t, out)
	}
	files := export("cams")
	maps.Copy(files, export("text"))

	t.Run("the files are the published ones", func(t *testing.T) {
		for _, line := range c.readExpected(t, "cams.sha256") {
			want, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
			got := fmt.Sprintf("%x", sha256.Sum256([]byte(files[name])))
			assertEqual(t, "SHA-256 of "+name, got, want)
		}
	})

	task6 := files["babi_task6_dstc2_train.txt"]
	t.Run("task 6 keeps every turn that a user speaks", func(t *testing.T) {
		selection := corpus.Selection{Patterns: []string{"dialog_babi/task6"}, Splits: []string{"train"}}
		assertEqual(t, "user turns", strings.Count(task6, "USR|"), c.countSpokenUserTurns(t, selection))
	})

	t.Run("task 6 tells the verb ask from the restaurant", func(t *testing.T) {
		assertEqual(t, `occurrences of "can <ask>"`, strings.Count(task6, "can <ask>"), 0)
	})
}

func (c realCorpus) countSpokenUserTurns(t *testing.T, selection corpus.Selection) int {
	count := 0
	for r, err := range c.corpus.Records(t.Context(), selection) {
		ct.Must(t, err)
		for _, turn := range r.Dialog {
			if turn.Has(unified.User) && turn.Utterance != "" && turn.Utterance != "<SILENCE>" {
				count++
			}
		}
	}
	return count
}

func (c realCorpus) checkMemnet(t *testing.T) {
	tests := []struct {
		pattern  string
		wantRows int64
	}{
		{"dialog_babi/task5", 18_340},
		{"dialog_babi/task6", 14_404},
		{"babi/en-qa8", 1000},
		{"cbt", 8},
	}
	for _, test := range tests {
		t.Run(test.pattern, func(t *testing.T) {
			selection := corpus.Selection{Patterns: []string{test.pattern}, Splits: []string{"train"}}
			_, summary := mustLinearize(t, c.folder, pipeline.LinearizeOptions{Format: "memnet", Selection: selection})
			assertEqual(t, "rows", summary.Examples, test.wantRows)
		})
	}
}

func (c realCorpus) checkChat(t *testing.T) {
	_, summary := mustLinearize(t, c.folder, pipeline.LinearizeOptions{Format: "chat"})
	assertEqual(t, "chats, one for each sequence", summary.Examples, c.summary.Examples)

	linearizer, err := linearize.New(linearize.Options{})
	ct.Must(t, err)
	isAssistant := func(m linearize.Message) bool { return m.Role == "assistant" }

	for r, err := range c.corpus.Records(t.Context(), corpus.Selection{}) {
		ct.Must(t, err)
		for _, chat := range ct.Collect(t, linearizer.Chats(r)) {
			if problem, _ := ct.UnsoundChat(chat); problem != "" {
				t.Fatalf("%s: %s", chat.ID, problem)
			}

			// The learner in dbll often answers wrongly, so a trainer must not take its earlier answers as targets.
			history := chat.Messages[:len(chat.Messages)-1]
			if r.Dataset == "dbll" && slices.ContainsFunc(history, isAssistant) {
				t.Fatalf("%s: an earlier answer of the learner has the assistant's role", chat.ID)
			}
		}
	}
}

// checkBudget counts the tokens of every example again, with the plainest form of each tokenizer.
func (c realCorpus) checkBudget(t *testing.T) {
	const maxTokens = 60
	countWords := func(text string) (int, error) { return len(strings.Fields(text)), nil }
	some := corpus.Selection{
		Patterns: []string{"babi/en-qa3", "babi/hn-qa2", "dialog_babi/task4", "cbt", "movie_dialog/task4_reddit"},
	}

	tests := []struct {
		tokenizer string
		count     func(string) (int, error)
		selection corpus.Selection
	}{
		{"words", countWords, corpus.Selection{}},
		{"cl100k_base", codec.NewCl100kBase().Count, some},
		{"o200k_base", codec.NewO200kBase().Count, some},
	}
	for _, test := range tests {
		t.Run(test.tokenizer, func(t *testing.T) {
			out, summary := mustLinearize(t, c.folder, pipeline.LinearizeOptions{
				Options:   linearize.Options{MaxTokens: maxTokens, Tokenizer: test.tokenizer},
				Selection: test.selection,
			})
			sequences, err := corpus.Open(t.Context(), out)
			ct.Must(t, err)

			var written int64
			for example, err := range sequences.Examples(t.Context(), corpus.Selection{}) {
				ct.Must(t, err)
				tokens, err := test.count(example.Prompt + example.Completion)
				ct.Must(t, err)
				if tokens > maxTokens {
					t.Fatalf("%s has %d tokens, want at most %d", example.ID, tokens, maxTokens)
				}
				written++
			}

			assertEqual(t, "examples written or left out", written+summary.Budget.Unfit, summary.Stats.Tasks["total"])
			if summary.Budget.Unfit == 0 {
				t.Error("no example was left out, want some")
			}
			if summary.Budget.Shortened == 0 {
				t.Error("no example was shortened, want some")
			}
		})
	}
}
