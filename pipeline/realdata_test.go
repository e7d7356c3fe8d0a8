package pipeline_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/corpus"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

// realCorpus is the build of the archives in $BABIZOO_DATA, which docs/development.md describes.
type realCorpus struct {
	data, unpacked, folder string
	summary                pipeline.Summary
	corpus                 *corpus.Corpus
}

func TestRealData(t *testing.T) {
	c := realCorpus{data: os.Getenv("BABIZOO_DATA"), unpacked: t.TempDir(), folder: t.TempDir()}
	if c.data == "" {
		t.Skip("BABIZOO_DATA is not set")
	}
	archives, err := filepath.Glob(filepath.Join(c.data, "*.tar.gz"))
	ct.Must(t, err)
	for _, archive := range archives {
		ct.Must(t, exec.CommandContext(t.Context(), "tar", "-xzf", archive, "-C", c.unpacked).Run())
	}
	c.summary, err = pipeline.Build(t.Context(), []string{c.data}, c.folder, with(flags{Workers: 2}))
	ct.Must(t, err)
	c.corpus, err = corpus.Open(t.Context(), c.folder)
	ct.Must(t, err)

	t.Run("counts", c.counts)
	t.Run("figures", c.figures)
	t.Run("same bytes", c.sameBytes)
	t.Run("records", c.records)
	t.Run("nothing is lost", c.nothingIsLost)
	t.Run("knowledge", c.knowledge)
	t.Run("renamed", c.renamed)
	t.Run("validates", c.validates)
	t.Run("CAMS", c.cams)
	t.Run("memnet", c.memnet)
	t.Run("chat", c.chat)
	t.Run("budget", c.budget)
}

func (c realCorpus) counts(t *testing.T) {
	table, err := os.ReadFile(filepath.Join(c.data, "../expected/counts.tsv"))
	ct.Must(t, err)
	missing := map[string]bool{}
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		missing[row] = true
	}
	for _, s := range c.summary.Stats.Splits {
		row := fmt.Sprintf("%s\t%s\t%s\t%d\t%d", s.Dataset, s.Subset, s.Split, s.Records, s.Replies)
		if !missing[row] {
			t.Errorf("unexpected: %s", row)
		}
		delete(missing, row)
	}
	if len(missing) > 0 {
		t.Errorf("missing: %v", missing)
	}
	for _, f := range c.summary.Findings {
		if !slices.Contains([]string{"published-count", "unknown-entity", "empty-utterance"}, f.Rule) {
			t.Errorf("unexpected: %v", &f.Finding)
		}
	}
}

func (c realCorpus) sameBytes(t *testing.T) {
	rebuild := func(source string, workers int) string {
		out := t.TempDir()
		ct.Must(t, build(t.Context(), source, out, with(flags{Workers: workers})))
		return out
	}
	for _, workers := range []int{1, 8} {
		if !maps.Equal(tree(t, rebuild(c.data, workers)), tree(t, c.folder)) {
			t.Errorf("%d workers give other bytes", workers)
		}
	}
	if !maps.Equal(shards(t, rebuild(c.unpacked, 0)), shards(t, c.folder)) {
		t.Error("the unpacked folders give other shards")
	}
}

func (c realCorpus) records(t *testing.T) {
	titles := map[string]int{"Brick Lane, Road, Movie": 2, "Uncle Marin, the Billionaire": 1}
	seen := map[string]bool{}
	for r, err := range c.corpus.Records(t.Context(), corpus.Selection{}) {
		ct.Must(t, err)
		if flaw := ct.Unsound(r); flaw != "" {
			t.Fatalf("%s: %s", r.ID, flaw)
		}
		reply := r.Dialog[len(r.Dialog)-1]
		if want := titles[reply.Utterance]; want > 0 && r.Subset == "wiki_entities" && r.Split == "test" {
			if seen[reply.Utterance] = true; len(reply.Answers) != want {
				t.Errorf("%s: %q", r.ID, reply.Answers)
			}
		}
		if r.Dataset == "wikimovies" && r.Split != "train" && len(r.Dialog[0].ActiveIntents) != 1 {
			t.Fatalf("%s has the categories %v", r.ID, r.Dialog[0].ActiveIntents)
		}
		if r.Dataset == "dbll" && strings.HasPrefix(r.Subset, "babi1") {
			requireTrueGold(t, r)
		}
	}
	if len(seen) != len(titles) {
		t.Errorf("of the titles with commas, only %v were seen", seen)
	}
}

// requireTrueGold solves bAbI's task 1 anew: the answer is where the latest statement puts the person.
// That holds only if feedback, which names people and places too, is told from statements.
func requireTrueGold(t *testing.T, r *unified.Record) {
	places := map[string]string{}
	for i, turn := range r.Dialog {
		if words := strings.Fields(strings.TrimSuffix(turn.Utterance, ".")); turn.Has(unified.Narrator) {
			if len(words) < 5 || len(words) > 6 || words[len(words)-2] != "the" {
				t.Fatalf("%s: %q is not a statement", r.ID, turn.Utterance)
			}
			places[words[0]] = words[len(words)-1]
		}
		if turn.Answers == nil {
			continue
		}
		person := strings.TrimSuffix(strings.TrimPrefix(r.Dialog[i-1].Utterance, "Where is "), "?")
		rewarded := *turn.Reward == 1 || i+1 < len(r.Dialog) && r.Dialog[i+1].Reward != nil && *r.Dialog[i+1].Reward == 1
		if places[person] != turn.Answers[0] || r.Split == "train" && !rewarded {
			t.Fatalf("%s: turn %d is gold, but is wrong or has no reward", r.ID, i)
		}
	}
}

func (c realCorpus) nothingIsLost(t *testing.T) {
	out := t.TempDir()
	summary, err := pipeline.Linearize(t.Context(), c.folder, out, pipeline.LinearizeOptions{Format: "source", Adapters: options().Adapters})
	ct.Must(t, err)
	originals, written := tree(t, c.unpacked), shards(t, out)
	if len(written) != len(c.summary.Stats.Splits) || summary.Files != int64(len(written)) {
		t.Errorf("%d files were written for %d splits", len(written), len(c.summary.Stats.Splits))
	}
	for name, text := range written {
		original := ""
		for candidate, content := range originals {
			inFolder := strings.HasPrefix(name, "babi/"+path.Base(path.Dir(candidate))+"-qa")
			if path.Base(candidate) == path.Base(name) && (inFolder || !strings.HasPrefix(name, "babi/")) {
				original = content
			}
		}
		if !slices.Equal(ct.Fields(text), ct.Fields(original)) {
			t.Errorf("%s differs from its original", name)
		}
	}
}

func (c realCorpus) knowledge(t *testing.T) {
	summary, err := pipeline.Convert(t.Context(), []string{filepath.Join(c.data, "wikimovies.tar.gz")}, t.TempDir(), with(flags{
		Knowledge: "kb", KnowledgeFile: filepath.Join(c.unpacked, "dbll/movieqa-dbll/movie_kb.txt"),
		Selection: corpus.Selection{Patterns: []string{"wikimovies/wiki_entities"}, Splits: []string{"test"}},
	}))
	ct.Must(t, err)
	if k := summary.Knowledge[0]; k.Questions != 9952 || k.Answered*100 < k.Questions*97 || k.Facts > 30*k.Questions {
		t.Errorf("%+v", k)
	}
}

// renamed reads real files by their content alone.
func (c realCorpus) renamed(t *testing.T) {
	for name, want := range map[string]string{
		"tasks_1-20_v1-2/en/qa3_three-supporting-facts_test.txt": "babi", "tasks_1-20_v1-2/hn/qa15_basic-deduction_test.txt": "babi",
		"tasks_1-20_v1-2/en-valid-nosf/qa19_test.txt":               "babi",
		"dialog-bAbI-tasks/dialog-babi-task4-phone-address-tst.txt": "dialog_babi", "dialog-bAbI-tasks/dialog-babi-task6-dstc2-dev.txt": "dialog_babi",
		"CBTest/data/cbtest_P_train.txt": "cbt", "SimpleQuestions_v2/annotated_fb_data_valid.txt": "simple_questions",
		"movie_dialog_dataset/task2_recs/task2_recs_dev.txt": "movie_dialog", "movie_dialog_dataset/task3_qarecs/task3_qarecs_dev.txt": "movie_dialog",
		"dbll/babi/babi1_p0.5_rl1_pure_imitation_dev.txt": "dbll", "dbll/babi/babi1_p0.01_rl10_ask_for_sf_train.txt": "dbll",
	} {
		text, err := os.ReadFile(filepath.Join(c.unpacked, name))
		ct.Must(t, err)
		if got := ct.Build(t, options(), ct.Files{"x_test.txt": string(text)}.Write(t)).Records[0].Dataset; got != want {
			t.Errorf("%s was read as %s", name, got)
		}
	}
}

func (c realCorpus) validates(t *testing.T) {
	some := corpus.Selection{Patterns: []string{"babi/hn-qa1*", "dialog_babi/task6", "cbt", "simple_questions"}}
	small := ct.Build(t, with(flags{Selection: some}), c.folder).Folder
	for path, crossCheck := range map[string]bool{c.data: false, c.folder: false, small: true} {
		summary, err := pipeline.Validate(t.Context(), []string{path}, pipeline.ValidateOptions{Options: options(), CrossCheck: crossCheck})
		ct.Must(t, err)
		for _, f := range summary.Findings {
			if f.Rule != "unknown-entity" && f.Rule != "empty-utterance" {
				t.Errorf("unexpected: %v", &f.Finding)
			}
		}
	}
}
