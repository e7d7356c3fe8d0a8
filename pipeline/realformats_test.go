package pipeline_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/table"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

func (c realCorpus) linearize(t *testing.T, o pipeline.LinearizeOptions, patterns ...string) (pipeline.Summary, ct.Files) {
	t.Helper()
	out := t.TempDir()
	o.Selection.Patterns = patterns
	summary, err := pipeline.Linearize(t.Context(), c.folder, out, o)
	ct.Must(t, err)
	return summary, tree(t, out)
}

func (c realCorpus) cams(t *testing.T) {
	_, json := c.linearize(t, pipeline.LinearizeOptions{Format: "cams"}, "dialog_babi")
	_, text := c.linearize(t, pipeline.LinearizeOptions{Format: "text"}, "dialog_babi")
	sums, err := os.ReadFile(filepath.Join(c.data, "../expected/cams.sha256"))
	ct.Must(t, err)
	for line := range strings.Lines(string(sums)) {
		want, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		if got := fmt.Sprintf("%x", sha256.Sum256([]byte(json[name]+text[name]))); got != want {
			t.Errorf("%s differs from the published file", name)
		}
	}
	spoken := 0
	for r, err := range c.corpus.Records(t.Context(), corpus.Selection{Patterns: []string{"dialog_babi/task6"}, Splits: []string{"train"}}) {
		ct.Must(t, err)
		for _, turn := range r.Dialog {
			if turn.Has(unified.User) && turn.Utterance != "" && turn.Utterance != "<SILENCE>" {
				spoken++
			}
		}
	}
	if task6 := text["babi_task6_dstc2_train.txt"]; strings.Count(task6, "USR|") != spoken || strings.Contains(task6, "can <ask>") {
		t.Error("task 6 lost a user's turn, or took a verb for a restaurant")
	}
}

func (c realCorpus) memnet(t *testing.T) {
	for pattern, want := range map[string]int64{"dialog_babi/task5": 18_340, "dialog_babi/task6": 14_404, "babi/en-qa8": 1000, "cbt": 8} {
		o := pipeline.LinearizeOptions{Format: "memnet", Selection: corpus.Selection{Splits: []string{"train"}}}
		if summary, _ := c.linearize(t, o, pattern); summary.Examples != want {
			t.Errorf("%s: %d rows, want %d", pattern, summary.Examples, want)
		}
	}
}

func (c realCorpus) chat(t *testing.T) {
	if summary, _ := c.linearize(t, pipeline.LinearizeOptions{Format: "chat"}); summary.Examples != c.summary.Examples {
		t.Errorf("%d chats for %d sequences", summary.Examples, c.summary.Examples)
	}
	l, err := linearize.New(linearize.Options{})
	ct.Must(t, err)
	for r, err := range c.corpus.Records(t.Context(), corpus.Selection{}) {
		ct.Must(t, err)
		for _, chat := range ct.Collect(t, l.Chats(r)) {
			flaw, _ := ct.UnsoundChat(chat)
			history := chat.Messages[:len(chat.Messages)-1]
			if r.Dataset == "dbll" && slices.ContainsFunc(history, func(m linearize.Message) bool { return m.Role == "assistant" }) {
				flaw = "a learner's answer is the assistant's"
			}
			if flaw != "" {
				t.Fatalf("%s: %s", chat.ID, flaw)
			}
		}
	}
}

// budget counts again, with each tokenizer's plainest form.
func (c realCorpus) budget(t *testing.T) {
	const budget = 60
	some := []string{"babi/en-qa3", "babi/hn-qa2", "dialog_babi/task4", "cbt", "movie_dialog/task4_reddit"}
	for name, tokenizer := range map[string]struct {
		count    func(string) (int, error)
		patterns []string
	}{
		"words":       {func(text string) (int, error) { return len(strings.Fields(text)), nil }, nil},
		"cl100k_base": {codec.NewCl100kBase().Count, some},
		"o200k_base":  {codec.NewO200kBase().Count, some},
	} {
		summary, files := c.linearize(t, pipeline.LinearizeOptions{Options: linearize.Options{MaxTokens: budget, Tokenizer: name}}, tokenizer.patterns...)
		written := int64(0)
		for path, data := range files {
			if !strings.HasSuffix(path, ".parquet") {
				continue
			}
			for e, err := range table.Read[linearize.Example](bytes.NewReader([]byte(data)), int64(len(data))) {
				ct.Must(t, err)
				if count, err := tokenizer.count(e.Prompt + e.Completion); err != nil || count > budget {
					t.Fatalf("%s: %s has %d tokens (%v)", name, e.ID, count, err)
				}
				written++
			}
		}
		if b := summary.Budget; written+b.Unfit != summary.Stats.Tasks["total"] || b.Unfit == 0 || b.Shortened == 0 {
			t.Errorf("%s: %d written and %+v, of %d", name, written, b, summary.Stats.Tasks["total"])
		}
	}
}
