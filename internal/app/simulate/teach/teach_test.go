package teach_test

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/app/demo"
	"github.com/babizoo/babizoo/internal/app/simulate/teach"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

// questionsPerSplit is the size of buildStories' corpus.
const questionsPerSplit = 100

func builtIn() pipeline.Options {
	return pipeline.Options{Adapters: builtin.Adapters()}
}

// buildStories returns the folder of a bAbI corpus with two questions in each story. Train and test are the same.
func buildStories(t *testing.T) string {
	t.Helper()
	places := []string{"quay", "barn", "mill", "well"}
	var text strings.Builder
	for i := range questionsPerSplit / 2 {
		placeOfIlse := places[i%len(places)]
		placeOfBo := places[i/len(places)%len(places)]
		fmt.Fprintf(&text, "1 Ilse went to the %s.\n", placeOfIlse)
		fmt.Fprintf(&text, "2 Bo%d ran to the %s.\n", i, placeOfBo)
		fmt.Fprintf(&text, "3 Where is Ilse?\t%s\t1\n", placeOfIlse)
		fmt.Fprintf(&text, "4 Where is Bo%d?\t%s\t2\n", i, placeOfBo)
	}
	files := ct.Files{"en/qa1_train.txt": text.String(), "en/qa1_test.txt": text.String()}
	return ct.Build(t, builtIn(), files.Write(t)).Folder
}

// run teaches a corpus, in one pass unless the options say otherwise. It also returns the output folder.
func run(t *testing.T, source string, o teach.Options) (*teach.Report, string, error) {
	o.Passes = max(o.Passes, 1)
	out := filepath.Join(t.TempDir(), "out")
	report, _, err := teach.Run(t.Context(), source, out, o)
	return report, out, err
}

func mustRun(t *testing.T, source string, o teach.Options) (*teach.Report, string) {
	t.Helper()
	report, out, err := run(t, source, o)
	ct.Must(t, err)
	return report, out
}

// validRecords checks that a corpus validates without any finding, and returns its records.
func validRecords(t *testing.T, folder string) []*unified.Record {
	t.Helper()
	summary, err := pipeline.Validate(t.Context(), []string{folder}, pipeline.ValidateOptions{Options: builtIn()})
	ct.Must(t, err)
	if len(summary.Findings) > 0 {
		t.Fatalf("got the findings %v, want none", summary.Findings)
	}
	c, err := corpus.Open(t.Context(), folder)
	ct.Must(t, err)
	return ct.Collect(t, c.Records(t.Context(), corpus.Selection{}))
}

// exportAsDBLL exports episodes in their source format, and checks that the DBLL adapter reads the same turns from
// that. It returns the text of the first episode's file.
func exportAsDBLL(t *testing.T, folder string) string {
	t.Helper()
	export := filepath.Join(t.TempDir(), "source")
	options := pipeline.LinearizeOptions{Format: "source", Adapters: builtin.Adapters()}
	_, err := pipeline.Linearize(t.Context(), folder, export, options)
	ct.Must(t, err)

	episodes := validRecords(t, folder)
	readBack := ct.Build(t, builtIn(), export).Records
	if len(readBack) != len(episodes) {
		t.Fatalf("got %d records back, want %d", len(readBack), len(episodes))
	}
	for i, want := range episodes {
		got := readBack[i]
		if got.Dataset != "dbll" {
			t.Fatalf("%s: got the dataset %q, want dbll", want.ID, got.Dataset)
		}
		if got.Source.Line != want.Source.Line {
			t.Fatalf("%s: got the line %d, want %d", want.ID, got.Source.Line, want.Source.Line)
		}
		// DeepEqual comes first because cmp.Diff is slow on so many turns.
		if !reflect.DeepEqual(got.Dialog, want.Dialog) {
			t.Fatalf("%s: turns (-want +got):\n%s", want.ID, cmp.Diff(want.Dialog, got.Dialog))
		}
	}

	first := episodes[0]
	return ct.Load(t, os.DirFS(export))[path.Join("hitl", first.Subset, first.Source.File)]
}

func checkAccuracy(t *testing.T, report *teach.Report, low, high float64) {
	t.Helper()
	if got := report.All.Accuracy; got < low || got > high {
		t.Errorf("got an accuracy of %v, want %v to %v", got, low, high)
	}
}

func TestEachFeedback(t *testing.T) {
	t.Parallel()
	// An exchange in DBLL's format is a question and its reply, and then one of the patterns below them.
	const (
		questionAndReply = `Where is \w+\?\t[\w ]+`

		expert     = `\t1\n`
		praise     = `\t0\n\d+ (Well|That is it|Exactly|You have)[^\t]*\t\t`
		rewarded   = praise + "1"
		unrewarded = praise + "0"
		reproof    = `\t0\n\d+ (Not so|That is not it|You missed)\.`
		onlyWrong  = reproof + `\t\t0`
		withAnswer = reproof + ` The answer is \w+\.\t\t0`
		withHint   = reproof + ` It starts with "\w"\.\t\t0`
		withFact   = reproof + ` Remember: \w+ \w+ to the \w+\.\t\t0`
		asksHelp   = reproof + `\tCould you help me\?\t0\n\d+ `
	)
	tests := []struct {
		feedback  string
		exchanges []string
	}{
		{"rl1", []string{expert}},
		{"rl2", []string{rewarded, onlyWrong}},
		{"rl3", []string{rewarded, withAnswer}},
		{"rl4", []string{rewarded, withHint}},
		{"rl5", []string{rewarded, withFact}},
		{"rl6", []string{rewarded, unrewarded, withAnswer}},
		{"rl7", []string{unrewarded, withAnswer}},
		{"rl8", []string{expert, rewarded, onlyWrong}},
		{"rl9", []string{rewarded, asksHelp + "The answer is"}},
		{"rl10", []string{rewarded, asksHelp + "Remember"}},
	}
	stories := buildStories(t)
	for _, test := range tests {
		t.Run(test.feedback, func(t *testing.T) {
			report, out := mustRun(t, stories, teach.Options{Feedback: test.feedback, Learner: "policy:0.5"})

			checkAccuracy(t, report, 40, 60)
			if got := report.Splits[0].Split; got != "train" {
				t.Errorf("%s was taught first, want train", got)
			}

			const minCount = 12 // half of what the rarest kind of exchange should get
			text := exportAsDBLL(t, out)
			total := 0
			for _, exchange := range test.exchanges {
				count := len(regexp.MustCompile(questionAndReply+exchange).FindAllString(text, -1))
				if count < minCount {
					t.Errorf("got %d exchanges like %s, want at least %d", count, exchange, minCount)
				}
				total += count
			}
			if total != questionsPerSplit {
				t.Errorf("got %d exchanges of the expected kinds, want all %d", total, questionsPerSplit)
			}
		})
	}
}

func TestEveryDatasetCanBeTaught(t *testing.T) {
	t.Parallel()
	tests := []struct {
		learner  string
		accuracy float64
	}{
		{learner: "policy:1", accuracy: 100},
		{learner: "policy:0", accuracy: 0},
	}
	sample := ct.Build(t, builtIn(), ct.Load(t, demo.Files()).Write(t)).Folder
	for _, test := range tests {
		t.Run(test.learner, func(t *testing.T) {
			report, out := mustRun(t, sample, teach.Options{Feedback: "rl10", Learner: test.learner})

			checkAccuracy(t, report, test.accuracy, test.accuracy)
			if got := len(validRecords(t, out)); got < 20 {
				t.Errorf("got %d episodes, want at least 20", got)
			}
		})
	}
}

// memoryOptions teaches the train split to the memory learner.
func memoryOptions(feedback string, passes int) teach.Options {
	return teach.Options{
		Feedback:  feedback,
		Learner:   "memory",
		Passes:    passes,
		Selection: corpus.Selection{Splits: []string{"train"}},
	}
}

func TestMemoryLearnsFromEachFeedback(t *testing.T) {
	t.Parallel()
	stories := buildStories(t)
	for _, feedback := range teach.Feedbacks() {
		t.Run(feedback, func(t *testing.T) {
			report, _ := mustRun(t, stories, memoryOptions(feedback, 2))

			first := report.Passes[0].Right
			second := report.Passes[1].Right
			if second <= first {
				t.Errorf("got %d right in the second pass, want more than the %d of the first", second, first)
			}
		})
	}
}

func TestMemoryIsRepeatable(t *testing.T) {
	t.Parallel()
	stories := buildStories(t)
	twoPasses, out := mustRun(t, stories, memoryOptions("rl2", 2))

	t.Run("the same seed gives the same bytes", func(t *testing.T) {
		_, again := mustRun(t, stories, memoryOptions("rl2", 2))
		if diff := cmp.Diff(ct.Load(t, os.DirFS(out)), ct.Load(t, os.DirFS(again))); diff != "" {
			t.Errorf("files (-first +second):\n%s", diff)
		}
	})

	t.Run("a loaded learner goes on where it was saved", func(t *testing.T) {
		firstPass := memoryOptions("rl2", 1)
		firstPass.Save = filepath.Join(t.TempDir(), "memory.json")
		mustRun(t, stories, firstPass)

		loaded, _ := mustRun(t, stories, teach.Options{Load: firstPass.Save, Selection: firstPass.Selection})
		if diff := cmp.Diff(twoPasses.Passes[1].Share, loaded.All); diff != "" {
			t.Errorf("the second pass (-in one run +after loading):\n%s", diff)
		}
	})
}

func TestRealDataLessons(t *testing.T) {
	data := os.Getenv("BABIZOO_DATA")
	if data == "" {
		t.Skip("BABIZOO_DATA is not set")
	}
	options := builtIn()
	options.Selection.Patterns = []string{"babi/en-qa1"}
	source := ct.Build(t, options, filepath.Join(data, "babi.tar.gz")).Folder

	report, out := mustRun(t, source, teach.Options{Feedback: "rl2", Learner: "policy:0.5"})

	if report.All.Total != 2000 {
		t.Errorf("got %d questions, want 2000", report.All.Total)
	}
	checkAccuracy(t, report, 46, 54)
	exportAsDBLL(t, out)
}
