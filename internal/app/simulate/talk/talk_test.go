package talk

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/adapters/builtin"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

// examEpisodes is 6 tasks on each of 64 objects.
const examEpisodes = 384

// run plays a game, and also returns the output folder.
func run(t *testing.T, o Options) (*Report, string, error) {
	out := filepath.Join(t.TempDir(), "out")
	o.Programs.Timeout = time.Minute
	report, _, err := Run(t.Context(), out, o)
	return report, out, err
}

func mustRun(t *testing.T, o Options) (*Report, string) {
	t.Helper()
	report, out, err := run(t, o)
	ct.Must(t, err)
	return report, out
}

func checkUsageError(t *testing.T, o Options) {
	t.Helper()
	if _, _, err := run(t, o); !errors.Is(err, pipeline.ErrUsage) {
		t.Errorf("got the error %v, want a usage error", err)
	}
}

// checkExamCorpus checks that a corpus validates without any finding, and that its export as Task & Talk logs builds
// with every episode of the exam.
func checkExamCorpus(t *testing.T, folder string) {
	t.Helper()
	options := pipeline.Options{Adapters: builtin.Adapters()}
	summary, err := pipeline.Validate(t.Context(), []string{folder}, pipeline.ValidateOptions{Options: options})
	ct.Must(t, err)
	if len(summary.Findings) > 0 {
		t.Errorf("got the findings %v, want none", summary.Findings)
	}

	logs := filepath.Join(t.TempDir(), "logs")
	asSource := pipeline.LinearizeOptions{Format: "source", Adapters: options.Adapters}
	_, err = pipeline.Linearize(t.Context(), folder, logs, asSource)
	ct.Must(t, err)
	if got := len(ct.Build(t, options, logs).Records); got != examEpisodes {
		t.Errorf("got %d records from the logs, want %d", got, examEpisodes)
	}
}

func TestScriptedAgentsWin(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name  string
		rules Rules
	}{
		{name: "default rules"},
		{name: "memoryless", rules: Rules{Memoryless: true}},
		{name: "spare rounds and symbols", rules: Rules{Rounds: 3, QVocab: 5, AVocab: 9}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			report, out := mustRun(t, Options{Rules: test.rules, Questioner: "scripted", Answerer: "scripted"})

			ct.Equal(t, report.Train.Both, `{"total": 306, "right": 306, "accuracy": 100}`)
			ct.Equal(t, report.HeldOut.Both, `{"total": 78, "right": 78, "accuracy": 100}`)
			checkExamCorpus(t, out)
		})
	}
}

func TestScriptedAgentsNeedEnoughSymbols(t *testing.T) {
	checkUsageError(t, Options{Rules: Rules{AVocab: 3}, Answerer: "scripted"})
}

// discard is a recorder that keeps nothing. Building the corpus is most of the cost of a long practice.
type discard struct{}

func (discard) Add(*unified.Record) error { return nil }

func TestTabularAgentsLearn(t *testing.T) {
	t.Parallel()
	g, err := newGame(t.Context(), Options{Rules: Rules{QVocab: 4}, Episodes: 20_000, Seed: 1})
	ct.Must(t, err)

	report, err := g.play(t.Context(), discard{})
	ct.Must(t, err)

	if got := report.Train.Both.Accuracy; got < 40 {
		t.Errorf("got an accuracy of %v, want at least 40, where chance is 6.25", got)
	}
}

func TestSavedAgents(t *testing.T) {
	t.Parallel()
	saved := filepath.Join(t.TempDir(), "agents.json")
	trained, _ := mustRun(t, Options{Rules: Rules{QVocab: 4}, Episodes: 1000, Seed: 1, Save: saved})

	t.Run("play the same exam without practice", func(t *testing.T) {
		loaded, _ := mustRun(t, Options{Load: saved, Episodes: -1, Seed: 9})

		want := &Report{Practice: 0, Train: trained.Train, HeldOut: trained.HeldOut}
		if diff := cmp.Diff(want, loaded); diff != "" {
			t.Errorf("report (-want +got):\n%s", diff)
		}
	})

	t.Run("refuse other rules", func(t *testing.T) {
		checkUsageError(t, Options{Load: saved, Rules: Rules{QVocab: 3}})
	})
}

func TestTheSeedDecidesTheBytes(t *testing.T) {
	t.Parallel()
	filesOf := func(seed uint64) ct.Files {
		_, out := mustRun(t, Options{Episodes: 300, Seed: seed})
		return ct.Load(t, os.DirFS(out))
	}
	first := filesOf(1)

	if diff := cmp.Diff(first, filesOf(1)); diff != "" {
		t.Errorf("files of the same seed (-first +second):\n%s", diff)
	}
	const shard = "records/task_talk/tabular-tabular/practice-00000.parquet"
	if first[shard] == filesOf(2)[shard] {
		t.Errorf("another seed gave the same %s", shard)
	}
}

// alwaysSays returns a shell script that gives the same reply to every act.
func alwaysSays(reply string) string {
	return `while read -r event; do
		case $event in *'"event":"act"'*)
			id=${event#*'"id":"'}
			echo "{\"id\": \"${id%%\"*}\", \"text\": \"` + reply + `\"}"
		esac
	done`
}

func TestAProgramSeesOnlyItsSide(t *testing.T) {
	t.Parallel()
	log := filepath.Join(t.TempDir(), "log")
	answerer := "exec:tee " + log + " | " + alwaysSays("a0")

	report, _ := mustRun(t, Options{Rules: Rules{Memoryless: true}, Questioner: "scripted", Answerer: answerer})

	content, err := os.ReadFile(log)
	ct.Must(t, err)
	events := string(content)
	if strings.Contains(events, "colour") {
		t.Errorf("the answerer's events name an attribute:\n%.500s", events)
	}
	const rounds = defaultRounds * examEpisodes
	if got := strings.Count(events, `"object"`); got != rounds {
		t.Errorf("the answerer was reset %d times, want %d: once for each round", got, rounds)
	}

	// The questioner always guesses the first value of both attributes, which is right for one object in 16.
	const wantRight = examEpisodes / 16
	if got := report.Train.Both.Right + report.HeldOut.Both.Right; got != wantRight {
		t.Errorf("got %d right, want %d", got, wantRight)
	}
}

func TestAProgramMustSayASymbol(t *testing.T) {
	_, _, err := run(t, Options{Questioner: "scripted", Answerer: "exec:" + alwaysSays("red")})

	const want = "none of its choices"
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q in it", err, want)
	}
}
