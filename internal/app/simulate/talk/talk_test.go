package talk_test

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/internal/app/simulate/talk"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

func try(t *testing.T, o talk.Options) (*talk.Report, string, error) {
	out := filepath.Join(t.TempDir(), "out")
	o.Programs.Timeout = time.Minute
	report, _, err := talk.Run(t.Context(), out, o)
	return report, out, err
}

func TestScriptedAgentsWin(t *testing.T) {
	for _, rules := range []talk.Rules{{}, {Memoryless: true}, {Rounds: 3, QVocab: 5, AVocab: 9}} {
		report, out, err := try(t, talk.Options{Rules: rules, Questioner: "scripted", Answerer: "scripted"})
		ct.Must(t, err)
		ct.Equal(t, []any{report.Train.Both, report.HeldOut.Both}, `[{"total": 306, "right": 306, "accuracy": 100}, {"total": 78, "right": 78, "accuracy": 100}]`)
		o, export := pipeline.Options{Adapters: builtin.Adapters()}, filepath.Join(t.TempDir(), "logs")
		summary, err := pipeline.Validate(t.Context(), []string{out}, pipeline.ValidateOptions{Options: o})
		_, exportErr := pipeline.Linearize(t.Context(), out, export, pipeline.LinearizeOptions{Format: "source", Adapters: o.Adapters})
		if err := errors.Join(err, exportErr); err != nil || summary.Findings != nil || len(ct.Build(t, o, export).Records) != 384 {
			t.Errorf("%v, %v", err, summary.Findings)
		}
	}
	if _, _, err := try(t, talk.Options{Rules: talk.Rules{AVocab: 3}, Answerer: "scripted"}); !errors.Is(err, pipeline.ErrUsage) {
		t.Errorf("with too few symbols: %v", err)
	}
}

func TestTabularAgentsLearnAndAreKept(t *testing.T) {
	if testing.Short() {
		t.Skip("plays 20,000 episodes")
	}
	saved := filepath.Join(t.TempDir(), "agents.json")
	learned, _, err := try(t, talk.Options{Rules: talk.Rules{QVocab: 4}, Episodes: 20_000, Seed: 1, Save: saved})
	if ct.Must(t, err); learned.Train.Both.Accuracy < 40 { // chance is 6.25
		t.Errorf("%+v", learned)
	}
	loaded, _, err := try(t, talk.Options{Load: saved, Episodes: -1, Seed: 9})
	if ct.Must(t, err); loaded.Train != learned.Train || loaded.HeldOut != learned.HeldOut || loaded.Practice != 0 {
		t.Errorf("loaded, they play %+v", loaded)
	}
	if _, _, err := try(t, talk.Options{Load: saved, Rules: talk.Rules{QVocab: 3}}); !errors.Is(err, pipeline.ErrUsage) {
		t.Errorf("with other rules: %v", err)
	}
}

func TestTheSeedDecides(t *testing.T) {
	var folders []ct.Files
	for _, seed := range []uint64{1, 1, 2} {
		_, out, err := try(t, talk.Options{Episodes: 300, Seed: seed})
		ct.Must(t, err)
		folders = append(folders, ct.Load(t, os.DirFS(out)))
	}
	const shard = "records/task_talk/tabular-tabular/practice-00000.parquet"
	if !maps.Equal(folders[0], folders[1]) || folders[0][shard] == folders[2][shard] {
		t.Error("the bytes do not follow the seed")
	}
}

func TestAProgramSeesOnlyItsSide(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	says := func(symbol string) string {
		return "exec:tee " + log + ` | while read -r e; do case $e in *'"event":"act"'*) id=${e#*'"id":"'}; ` +
			`echo "{\"id\": \"${id%%\"*}\", \"text\": \"` + symbol + `\"}";; esac; done`
	}
	report, _, err := try(t, talk.Options{Rules: talk.Rules{Memoryless: true}, Questioner: "scripted", Answerer: says("a0")})
	heard, readErr := os.ReadFile(log)
	ct.Must(t, errors.Join(err, readErr))
	if text := string(heard); strings.Contains(text, "colour") || strings.Count(text, `"object"`) != 2*384 || report.Train.Both.Right+report.HeldOut.Both.Right != 384/16 {
		t.Errorf("%+v after %.500s", report, text)
	}
	if _, _, err := try(t, talk.Options{Questioner: "scripted", Answerer: says("red")}); err == nil || !strings.Contains(err.Error(), "none of its choices") {
		t.Errorf("for a word that is no symbol: %v", err)
	}
}
