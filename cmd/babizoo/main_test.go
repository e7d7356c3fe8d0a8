package main

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/babizoo/babizoo/internal/app/command"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"babizoo": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// "exits N ARG..." runs babizoo, which must end with that status.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				exit, ok := errors.AsType[*exec.ExitError](ts.Exec("babizoo", args[1:]...))
				if !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
					ts.Fatalf("want the exit status %s, got %v", args[0], exit)
				}
			},
		},
	})
}

// run returns the exit status, and both outputs together.
func run(ctx context.Context, args ...string) (int, string) {
	var output bytes.Buffer
	status := command.Run(ctx, args, command.Options{Stdout: &output, Stderr: &output})
	return status, output.String()
}

func TestInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if status, output := run(ctx, "demo", "-o", t.TempDir()); status != command.ExitInterrupted {
		t.Errorf("status %d: %s", status, output)
	}
}

func TestDownloadBlames(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/cbt.tar.gz" {
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	for dataset, want := range map[string]int{"cbt": command.ExitData, "dbll": command.ExitMachine, "fbdialog": command.ExitUsage, "none": command.ExitUsage} {
		if status, output := run(t.Context(), "download", dataset, "--mirror", server.URL, "-o", t.TempDir()); status != want {
			t.Errorf("%s: status %d: %s", dataset, status, output)
		}
	}
}

// TestRealDataCases runs the cases that lie beside $BABIZOO_DATA: one for each fault that people report.
func TestRealDataCases(t *testing.T) {
	data := os.Getenv("BABIZOO_DATA")
	if data == "" {
		t.Skip("BABIZOO_DATA is not set")
	}
	const zoe = `2 records in 1 split, 2 examples.*"Zoë went to the garden\."`
	for command, want := range map[string]string{
		"build windows": "^0.*" + zoe, "build utf16": "^0.*" + zoe, "build cp1252 --encoding windows-1252": "^0.*" + zoe,
		"build cp1252":         `^1.*txt:2: .*--encoding`,
		"build tabs-to-spaces": `^1.*tabs are missing`,
		"build html-page":      `^1.*an HTML page`,
		"build list-answers":   `^0.*\["cup","pear"\],"answer_kind":"set","supporting_turns":\[1,0\].*\["n","n"\],"answer_kind":"sequence","supporting_turns":\[1,0\]`,
		"build comma-title":    `^0.*"answers":\["Alien","Lyon, France"\]`,
		"build reddit-pipe":    `^0.*1 example.*"meh : \| not really , no"`,
		"build wrong-learner":  `^0.*"garden","line_id":2,"reward":0}.*"attic","tasks":\["MRC"\]`,
		"build renamed":        `^0.*no candidate list.*dialog_babi/task1/test_oov/0`,
		"build cut-off":        `^1.*txt:2[34]: `, "build cut-off --on-error skip": `^0.*1 record in.*1 reject`,
		"build books-as-questions":          `^1.*CBT's book text`,
		"validate five-faults":              `^1.*:2: error.*:4: error.*:6: error.*:8: error.*:11: error.*5 errors`,
		"build five-faults --on-error skip": `^0.*1 record in.*5 rejects.*"id":"babi/qa1/train/5"`,
	} {
		args, out := strings.Fields(command), t.TempDir()
		if args[1] = filepath.Join(data, "../cases", args[1]); args[0] == "build" {
			args = append(args, "-o", out)
		}
		status, output := run(t.Context(), args...)
		_, records := run(t.Context(), "show", out, "--json", "-n", "9")
		if got := strconv.Itoa(status) + " " + output + records; !regexp.MustCompile("(?s)" + want).MatchString(got) {
			t.Errorf("%s: got %s", command, got)
		}
	}
}
