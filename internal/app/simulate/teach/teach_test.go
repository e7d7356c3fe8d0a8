package teach_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/app/demo"
	"github.com/babizoo/babizoo/internal/app/simulate/teach"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

var reading = pipeline.Options{Adapters: builtin.Adapters()}

func stories(t *testing.T) string {
	var text strings.Builder
	places := []string{"quay", "barn", "mill", "well"}
	for i := range 50 {
		a, b := places[i%4], places[i/4%4]
		fmt.Fprintf(&text, "1 Ilse went to the %s.\n2 Bo%d ran to the %s.\n3 Where is Ilse?\t%[1]s\t1\n4 Where is Bo%[2]d?\t%[3]s\t2\n", a, i, b)
	}
	return ct.Build(t, reading, ct.Files{"en/qa1_train.txt": text.String(), "en/qa1_test.txt": text.String()}.Write(t)).Folder
}

func try(t *testing.T, from string, o teach.Options) (*teach.Report, string, error) {
	out := filepath.Join(t.TempDir(), "out")
	if o.Passes = max(o.Passes, 1); o.Programs.Timeout == 0 {
		o.Programs.Timeout = time.Minute
	}
	report, _, err := teach.Run(t.Context(), from, out, o)
	return report, out, err
}

func records(t *testing.T, folder string) []*unified.Record {
	summary, err := pipeline.Validate(t.Context(), []string{folder}, pipeline.ValidateOptions{Options: reading})
	if err != nil || summary.Findings != nil {
		t.Fatalf("%v, %v", err, summary.Findings)
	}
	c, err := corpus.Open(t.Context(), folder)
	ct.Must(t, err)
	return ct.Collect(t, c.Records(t.Context(), corpus.Selection{}))
}

// readBack checks that the source export reads as DBLL with the same turns, and returns its text.
func readBack(t *testing.T, folder string) string {
	export := filepath.Join(t.TempDir(), "source")
	_, err := pipeline.Linearize(t.Context(), folder, export, pipeline.LinearizeOptions{Format: "source", Adapters: reading.Adapters})
	ct.Must(t, err)
	ours, theirs := records(t, folder), ct.Build(t, reading, export).Records
	for i, r := range ours {
		if len(theirs) != len(ours) || theirs[i].Dataset != "dbll" || theirs[i].Source.Line != r.Source.Line || !reflect.DeepEqual(theirs[i].Dialog, r.Dialog) {
			t.Fatalf("%s reads back as %+v", r.ID, theirs[i])
		}
	}
	files := ct.Load(t, os.DirFS(export))
	return files[filepath.Join("hitl", ours[0].Subset, ours[0].Source.File)]
}

func TestEachFeedback(t *testing.T) {
	from := stories(t)
	const praised, blamed = `\t0\n\d+ (Well|That is it|Exactly|You have)[^\t]*\t\t`, `\t0\n\d+ (Not so|That is not it|You missed)\.`
	for feedback, kinds := range map[string][]string{
		"rl1": {`\t1\n`}, "rl2": {praised + "1", blamed + `\t\t0`}, "rl3": {praised + "1", blamed + ` The answer is \w+\.\t\t0`},
		"rl4": {praised + "1", blamed + ` It starts with "\w"\.\t\t0`}, "rl5": {praised + "1", blamed + ` Remember: \w+ \w+ to the \w+\.\t\t0`},
		"rl6": {praised + "1", praised + "0", blamed + " The answer is"}, "rl7": {praised + "0", blamed + " The answer is"},
		"rl8": {`\t1\n`, praised + "1", blamed + `\t\t0`},
		"rl9": {praised + "1", blamed + `\tCould you help me\?\t0\n\d+ The answer is`}, "rl10": {praised + "1", blamed + `\tCould you help me\?\t0\n\d+ Remember`},
	} {
		report, out, err := try(t, from, teach.Options{Feedback: feedback, Learner: "policy:0.5"})
		ct.Must(t, err)
		text, sum := readBack(t, out), 0
		for _, kind := range kinds {
			count := len(regexp.MustCompile(`Where is \w+\?\t[\w ]+`+kind).FindAllString(text, -1))
			if sum += count; count < 12 {
				t.Errorf("%s: %d exchanges like %s", feedback, count, kind)
			}
		}
		if sum != 100 || report.All.Accuracy < 40 || report.All.Accuracy > 60 || report.Splits[0].Split != "train" {
			t.Errorf("%s: %d of 100 exchanges are of its kinds; %+v", feedback, sum, report)
		}
	}
}

func TestEveryDatasetCanBeTaught(t *testing.T) {
	from := ct.Build(t, reading, ct.Load(t, demo.Files()).Write(t)).Folder
	for learner, want := range map[string]float64{"policy:1": 100, "policy:0": 0} {
		report, out, err := try(t, from, teach.Options{Feedback: "rl10", Learner: learner})
		ct.Must(t, err)
		if len(records(t, out)) < 20 || report.All.Accuracy != want {
			t.Errorf("%s: %+v", learner, report)
		}
	}
}

func TestMemory(t *testing.T) {
	from, saved := stories(t), filepath.Join(t.TempDir(), "memory.json")
	train := corpus.Selection{Splits: []string{"train"}}
	for _, feedback := range teach.Feedbacks() {
		o := teach.Options{Feedback: feedback, Learner: "memory", Passes: 2, Selection: train}
		both, out, err := try(t, from, o)
		ct.Must(t, err)
		if first, second := both.Passes[0].Right, both.Passes[1].Right; second <= first {
			t.Errorf("%s: %d right, and then %d", feedback, first, second)
		}
		if feedback != "rl2" {
			continue
		}
		_, again, err := try(t, from, o)
		if err != nil || !maps.Equal(ct.Load(t, os.DirFS(out)), ct.Load(t, os.DirFS(again))) {
			t.Errorf("the same seed gave other bytes; %v", err)
		}
		o.Passes, o.Save = 1, saved
		_, _, err = try(t, from, o)
		loaded, _, loadErr := try(t, from, teach.Options{Load: saved, Selection: train})
		if err := errors.Join(err, loadErr); err != nil || loaded.All != both.Passes[1].Share {
			t.Errorf("after --load: %+v, %v", loaded, err)
		}
	}
}

// answers is a learner in sh that says "quay" to so many questions.
func answers(count int) string {
	return fmt.Sprintf(`n=0; while [ $n -lt %d ] && read -r e; do case $e in *'"event":"act"'*) id=${e#*'"id":"'}; `+
		`echo "{\"id\": \"${id%%%%\"*}\", \"text\": \"quay\"}"; n=$((n+1));; esac; done`, count)
}

func TestProgramsThatFail(t *testing.T) {
	from := stories(t)
	for after, want := range map[string]string{
		"exit 7":                         "ended (exit status 7) before it answered babi/en-qa1/train/2/MRC/1",
		"sleep 60":                       "did not answer babi/en-qa1/train/2/MRC/1 within",
		"echo loading; cat >/dev/null":   `answered "loading", but must write one line {"id": "babi/en-qa1/train/2/MRC/1"`,
		`echo '{"id": "x", "text": ""}'`: "but must write one line",
		"head -c 2000000 /dev/zero":      "longer than 1 MiB",
	} {
		o := teach.Options{Feedback: "rl2", Learner: "exec:" + answers(5) + "; " + after}
		if after == "sleep 60" {
			o.Programs.Timeout = 2 * time.Second
		}
		_, out, err := try(t, from, o)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "holds the 2 finished episodes") || len(records(t, out)) != 2 {
			t.Errorf("%s: %v", after, err)
		}
	}
}

func TestAProgramNeverSeesTheGold(t *testing.T) {
	from := ct.Build(t, reading, ct.Files{"dialog-babi-task1-API-calls-trn.txt": "1 hi\tsecret one\n2 thai\tsecret two\n"}.Write(t)).Folder
	log := filepath.Join(t.TempDir(), "log")
	_, _, err := try(t, from, teach.Options{Feedback: "rl2", Learner: "exec:tee " + log + " | { " + answers(9) + "; }"})
	heard, readErr := os.ReadFile(log)
	if text := string(heard); err != nil || readErr != nil || strings.Contains(text, "secret") || !strings.Contains(text, `SYSTEM: quay\nUSER: thai`) || strings.Count(text, "TEACHER") != 2 {
		t.Errorf("%v, %v: %s", err, readErr, heard)
	}
}

func TestRealDataLessons(t *testing.T) {
	data := os.Getenv("BABIZOO_DATA")
	if data == "" {
		t.Skip("BABIZOO_DATA is not set")
	}
	o := reading
	o.Selection.Patterns = []string{"babi/en-qa1"}
	from := ct.Build(t, o, filepath.Join(data, "babi.tar.gz")).Folder
	report, out, err := try(t, from, teach.Options{Feedback: "rl2", Learner: "policy:0.5"})
	if ct.Must(t, err); report.All.Total != 2000 || report.All.Accuracy < 46 || report.All.Accuracy > 54 {
		t.Errorf("%+v", report.All)
	}
	readBack(t, out)
}
