package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/internal/app/command"
)

// realCase is a command on one of the folders in cases/, which lies beside $BABIZOO_DATA. Each folder has a fault that
// users of other tools have reported.
type realCase struct {
	line       string // the command, the case's folder, and any flags
	wantStatus int
	want       string // a regexp for the output, followed by the JSON of the records that were built
}

func realCases() []realCase {
	const decoded = `2 records in 1 split, 2 examples.*"Zoë went to the garden\."`
	return []realCase{
		{line: "build windows", want: decoded},
		{line: "build utf16", want: decoded},
		{line: "build cp1252 --encoding windows-1252", want: decoded},
		{line: "build cp1252", wantStatus: command.ExitData, want: `txt:2: .*--encoding`},
		{line: "build tabs-to-spaces", wantStatus: command.ExitData, want: `tabs are missing`},
		{line: "build html-page", wantStatus: command.ExitData, want: `an HTML page`},
		{
			line: "build list-answers",
			want: `\["cup","pear"\],"answer_kind":"set","supporting_turns":\[1,0\].*` +
				`\["n","n"\],"answer_kind":"sequence","supporting_turns":\[1,0\]`,
		},
		{line: "build comma-title", want: `"answers":\["Alien","Lyon, France"\]`},
		{line: "build reddit-pipe", want: `1 example.*"meh : \| not really , no"`},
		{line: "build wrong-learner", want: `"garden","line_id":2,"reward":0}.*"attic","tasks":\["MRC"\]`},
		{line: "build renamed", want: `no candidate list.*dialog_babi/task1/test_oov/0`},
		{line: "build cut-off", wantStatus: command.ExitData, want: `txt:2[34]: `},
		{line: "build cut-off --on-error skip", want: `1 record in.*1 reject`},
		{line: "build books-as-questions", wantStatus: command.ExitData, want: `CBT's book text`},
		{
			line:       "validate five-faults",
			wantStatus: command.ExitData,
			want:       `:2: error.*:4: error.*:6: error.*:8: error.*:11: error.*5 errors`,
		},
		{line: "build five-faults --on-error skip", want: `1 record in.*5 rejects.*"id":"babi/qa1/train/5"`},
	}
}

func TestRealDataCases(t *testing.T) {
	data := os.Getenv("BABIZOO_DATA")
	if data == "" {
		t.Skip("BABIZOO_DATA is not set")
	}
	for _, test := range realCases() {
		t.Run(test.line, func(t *testing.T) {
			out := t.TempDir()
			args := strings.Fields(test.line)
			args[1] = filepath.Join(data, "../cases", args[1])
			if args[0] == "build" {
				args = append(args, "-o", out)
			}

			status, output := run(t.Context(), args...)
			if status != test.wantStatus {
				t.Errorf("got the exit status %d, want %d", status, test.wantStatus)
			}
			_, records := run(t.Context(), "show", out, "--json", "-n", "9")
			if got := output + records; !regexp.MustCompile("(?s)" + test.want).MatchString(got) {
				t.Errorf("got:\n%s\nwant a match of %s", got, test.want)
			}
		})
	}
}
