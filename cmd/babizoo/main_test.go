package main

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"

	"github.com/babizoo/babizoo/internal/app/command"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
)

// TestMain puts the test binary on the PATH as "babizoo". Started under that name, it runs main.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"babizoo": main})
}

// TestScripts runs testdata/*.txtar. Each file is a script of commands, followed by the files that they read.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:  "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "utf16": utf16},
	})
}

// exits is the script command "exits N ARG...". It runs babizoo, which must fail with the exit status N.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	want := args[0]
	err := ts.Exec("babizoo", args[1:]...)
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok || strconv.Itoa(exit.ExitCode()) != want {
		ts.Fatalf("got %v, want the exit status %s", err, want)
	}
}

// utf16 is the script command "utf16 FROM TO". It copies a text as Windows PowerShell would save it.
func utf16(ts *testscript.TestScript, _ bool, args []string) {
	encoder := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	text, err := encoder.String(strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r\n"))
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(text), 0o666))
}

// run runs a command line in this process. It returns the exit status, and both outputs together.
func run(ctx context.Context, args ...string) (status int, output string) {
	var buffer bytes.Buffer
	status = command.Run(ctx, args, command.Options{Stdout: &buffer, Stderr: &buffer})
	return status, buffer.String()
}

// runIn runs a command line in which $ stands for folder, and stops the test if the exit status is not the wanted one.
// In the output that it returns, $ stands for folder too.
func runIn(t *testing.T, folder, line string, wantStatus int) string {
	t.Helper()
	args := strings.Fields(line)
	for i, arg := range args {
		args[i] = strings.ReplaceAll(arg, "$", folder)
	}
	status, output := run(t.Context(), args...)
	if status != wantStatus {
		t.Fatalf("%s: got the exit status %d, want %d; the output is:\n%s", line, status, wantStatus, output)
	}
	return strings.ReplaceAll(output, folder, "$")
}

func TestInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	status, output := run(ctx, "demo", "-o", t.TempDir())
	if status != command.ExitInterrupted {
		t.Errorf("got the exit status %d, want %d; the output is:\n%s", status, command.ExitInterrupted, output)
	}
}

func TestDownloadExitStatus(t *testing.T) {
	// The mirror has one archive, and that is empty.
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/cbt.tar.gz" {
			http.NotFound(w, r)
		}
	}))
	defer mirror.Close()

	tests := []struct {
		name string
		line string
		want int
	}{
		{"wrong bytes", "download cbt -o $", command.ExitData},
		{"no bytes", "download dbll -o $", command.ExitMachine},
		{"a dataset without archives", "download fbdialog -o $", command.ExitUsage},
		{"an unknown dataset", "download none -o $", command.ExitUsage},
		{"negative retries", "download cbt --retries -1 -o $", command.ExitUsage},
		{"into a bucket", "download cbt -o s3://bucket", command.ExitUsage},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			runIn(t, t.TempDir(), test.line+" --mirror "+mirror.URL, test.want)
			left, err := os.ReadDir(".")
			ct.Must(t, err)
			if len(left) > 0 {
				t.Errorf("it left %v in the current folder", left)
			}
		})
	}
}

func TestDownloadAllIsTheBAbIFamilyAndZooIsTheOthers(t *testing.T) {
	for _, test := range []struct{ name, want, wantNot string }{
		{name: "all", want: "/cbt.tar.gz", wantNot: "/sgd/"},
		{name: "zoo", want: "/sgd/train/dialogues_003.json", wantNot: "/cbt.tar.gz"},
		{name: "sgd", want: "gave up with 178 files left", wantNot: "dialogues_004.json"},
	} {
		t.Run(test.name, func(t *testing.T) {
			mirror := httptest.NewServer(http.NotFoundHandler())
			defer mirror.Close()
			output := runIn(t, t.TempDir(), "download "+test.name+" -o $ --mirror "+mirror.URL, command.ExitMachine)
			if !strings.Contains(output, test.want) || strings.Contains(output, test.wantNot) {
				t.Errorf("want %q and not %q in:\n%s", test.want, test.wantNot, output)
			}
		})
	}
}

func TestADownloadWithoutAChecksumSaysSoAndCanBeBuilt(t *testing.T) {
	const request = "Any fog?\tAny fog ?\t[IN:GET_INFO_TRAFFIC Any fog ? ]\n"
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		archive := zip.NewWriter(w)
		member, _ := archive.Create("top/train.tsv")
		_, _ = io.WriteString(member, request)
		_ = archive.Close()
	}))
	defer mirror.Close()

	data := t.TempDir()
	output := runIn(t, data, "download top -o $ --mirror "+mirror.URL, command.ExitOK)
	if want := "top: 1 file could not be verified"; !strings.Contains(output, want) {
		t.Errorf("want %q in:\n%s", want, output)
	}
	runIn(t, data, "validate --strict $", command.ExitOK)
}

// Elsewhere than on a terminal, progress is a line for each quarter of a job that is large enough.
func TestProgressInALog(t *testing.T) {
	const quarters = "practising: 25% of 2,000 episodes\n" +
		"practising: 50% of 2,000 episodes\n" +
		"practising: 75% of 2,000 episodes\n" +
		"practising: 100% of 2,000 episodes\n"
	tests := []struct {
		name  string
		flags string
		want  string
	}{
		{"a large job", "--episodes 2000", quarters},
		{"a small job", "--episodes 500", ""},
		{"quiet", "--episodes 2000 --quiet", ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			output := runIn(t, t.TempDir(), "simulate talk -o $ "+test.flags, command.ExitOK)
			var got strings.Builder
			for line := range strings.Lines(output) {
				if strings.HasPrefix(line, "practising:") {
					got.WriteString(line)
				}
			}
			if diff := cmp.Diff(test.want, got.String()); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}
