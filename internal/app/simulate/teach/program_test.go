package teach_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/babizoo/babizoo/internal/app/simulate/teach"
	"github.com/babizoo/babizoo/internal/app/simulate/world"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
)

// answerQuay returns a shell script that replies "quay" to a number of questions, and then stops reading.
func answerQuay(questions int) string {
	return fmt.Sprintf("left=%d", questions) + `
		while [ $left -gt 0 ] && read -r event; do
			case $event in *'"event":"act"'*)
				id=${event#*'"id":"'}
				echo "{\"id\": \"${id%%\"*}\", \"text\": \"quay\"}"
				left=$((left - 1))
			esac
		done`
}

func TestProgramsThatFail(t *testing.T) {
	t.Parallel()
	// Each program answers five questions, and so fails at the second question of the third story.
	const failedID = "babi/en-qa1/train/2/MRC/1"
	tests := []struct {
		name    string
		then    string
		timeout time.Duration
		want    string
	}{
		{
			name: "exits",
			then: "exit 7",
			want: "ended (exit status 7) before it answered " + failedID,
		},
		{
			name:    "hangs",
			then:    "sleep 60",
			timeout: 2 * time.Second,
			want:    "did not answer " + failedID + " within",
		},
		{
			name: "writes a log line",
			then: "echo loading; cat >/dev/null",
			want: `answered "loading", but must write one line {"id": "` + failedID + `"`,
		},
		{
			name: "gives another id",
			then: `echo '{"id": "x", "text": ""}'`,
			want: "but must write one line",
		},
		{
			name: "writes too long a line",
			then: "head -c 2000000 /dev/zero",
			want: "longer than 1 MiB",
		},
	}
	stories := buildStories(t)
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, out, err := run(t, stories, teach.Options{
				Feedback: "rl2",
				Learner:  "exec:" + answerQuay(5) + "; " + test.then,
				Programs: world.Programs{Timeout: cmp.Or(test.timeout, time.Minute)},
			})

			if err == nil {
				t.Fatal("got no error")
			}
			for _, want := range []string{test.want, "holds the 2 finished episodes"} {
				if !strings.Contains(err.Error(), want) {
					t.Errorf("got the error %q, want %q in it", err, want)
				}
			}
			if got := len(validRecords(t, out)); got != 2 {
				t.Errorf("got %d episodes, want 2", got)
			}
		})
	}
}

func TestAProgramNeverSeesTheGold(t *testing.T) {
	t.Parallel()
	files := ct.Files{"dialog-babi-task1-API-calls-trn.txt": "1 hi\tsecret one\n2 thai\tsecret two\n"}
	source := ct.Build(t, builtIn(), files.Write(t)).Folder
	log := filepath.Join(t.TempDir(), "log")

	mustRun(t, source, teach.Options{
		Feedback: "rl2",
		Learner:  "exec:tee " + log + " | { " + answerQuay(9) + "; }",
		Programs: world.Programs{Timeout: time.Minute},
	})

	content, err := os.ReadFile(log)
	ct.Must(t, err)
	events := string(content)
	if strings.Contains(events, "secret") {
		t.Errorf("the events have a gold reply:\n%s", events)
	}
	if !strings.Contains(events, `SYSTEM: quay\nUSER: thai`) {
		t.Errorf("the second prompt lacks the learner's own first reply:\n%s", events)
	}
	if got := strings.Count(events, "TEACHER"); got != 2 {
		t.Errorf("the teacher spoke %d times, want 2:\n%s", got, events)
	}
}
