package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/babizoo/babizoo/internal/app/command"
	"github.com/babizoo/babizoo/internal/base/table"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
)

// step is a command line, and what must come of it.
type step struct {
	line       string
	wantStatus int
	wantOutput string
}

// TestLimits runs the inputs that are most likely to make a job run away, and holds each to a peak of memory. It takes
// a minute or two, so only "make test-limits" runs it.
func TestLimits(t *testing.T) {
	if os.Getenv("BABIZOO_LIMITS") == "" {
		t.Skip("BABIZOO_LIMITS is not set")
	}
	const maxMegabytes = 512
	const shop = "1 hi\thello\n2 bye\tsee you\n"
	numbered := func(count int, format string) string {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, format, i+1)
		}
		return text.String()
	}
	manyFiles := func(count int, name string, content func(int) string) ct.Files {
		files := ct.Files{}
		for i := range count {
			files[fmt.Sprintf(name, i)] = content(i)
		}
		return files
	}
	const record = `{"turn":"single","locale":"en","domain":[],"summary":"%d",` +
		`"dialog":[{"roles":["A"],"utterance":""}]}`
	exchange := `{"role":"user","content":"` + strings.Repeat("why ", 20) + `"},` +
		`{"role":"assistant","content":"` + strings.Repeat("because ", 64) + `"}`
	chatLine := fmt.Sprintf("%-1364s\n", `{"messages":[`+exchange+","+exchange+"]}")
	// A dialog in SGD's format, laid out over as many bytes as an official one.
	framedTurn := `{"speaker": "USER", "utterance": "To Tartu", "frames": [{"service": "Ferries_1", ` +
		`"slots": [{"slot": "to", "start": 3, "exclusive_end": 8}], "actions": []}]}`
	framedDialog := fmt.Sprintf("%-16383s",
		`{"dialogue_id": "1_00000", "services": [], "turns": [`+strings.Repeat(framedTurn+",", 15)+framedTurn+"]}")

	tests := []struct {
		name  string
		files ct.Files
		steps []step
	}{
		{
			"3,000 splits that share a record",
			manyFiles(3000, "in/s%dx_train.txt", func(int) string { return shop }),
			[]step{
				{"build in -o c", command.ExitOK, "3,000 splits"},
				{"stats c --leaks", command.ExitOK, "and 4,488,500 more pairs"},
			},
		},
		{
			"20,000 files of one split",
			manyFiles(20_000, "in/train-%05d.jsonl", func(i int) string { return fmt.Sprintf(record, i) }),
			[]step{
				{"convert in -o c", command.ExitOK, "20,000 records"},
				{"validate c", command.ExitOK, "checked 2 files"},
			},
		},
		{
			"10,000 calls in one dialog",
			ct.Files{"task1_API_calls_trn.txt": numbered(10_000,
				"%d i want food%[1]d in city%[1]d\tapi_call food%[1]d city%[1]d two cheap\n")},
			[]step{
				{"convert task1_API_calls_trn.txt -o c", command.ExitOK, "1 record"},
				{"build task1_API_calls_trn.txt -o c", command.ExitData, "limit of 256 MiB"},
			},
		},
		{
			"40,000 turns in one dialog",
			ct.Files{
				"long_train.txt": numbered(20_000, "%d what about number %[1]d\tit is fine by me\n"),
				"recipe.yaml":    "{size: 9, max_tokens: 64, sources: [{corpus: c}]}",
				"loose.yaml": "{format: conversation, max_tokens: 64, match: loose, dedup: true, " +
					"sources: [{corpus: c}]}",
				"guess.jsonl": `{"id": "fbdialog/long/train/0/DCRG/19999", "prediction": "it is fine by me"}`,
			},
			[]step{
				{"convert long_train.txt -o c", command.ExitOK, "1 record"},
				{"linearize c --max-tokens 512 -o short", command.ExitOK, "20,000 examples"},
				{"stats c", command.ExitOK, "20,000"},
				{"stats c --format html", command.ExitOK, "20,000"},
				{"show c", command.ExitOK, "too long to show"},
				{"validate --strict c", command.ExitOK, "0 errors"},
				{"score c guess.jsonl", command.ExitOK, "20,000"},
				{"mix recipe.yaml -o mixed", command.ExitOK, "9 rows"},
				{"mix loose.yaml -o mixed", command.ExitOK, "Shortened in c: 1 row"},
				{"stats c --match loose", command.ExitOK, "20,000"},
				{"linearize c -o whole", command.ExitData, "limit of 256 MiB"},
				{"linearize c --format parlai --task DCRG -o whole", command.ExitData, "train.txt:1: error[limit]"},
				{
					"simulate teach c --feedback rl2 --learner memory -o whole",
					command.ExitData, "train.txt:1: error[limit]",
				},
			},
		},
		{
			"chats that say one thing over and over",
			ct.Files{
				"in/echo_test.jsonl":  echoes(20, 620),
				"in/echo_train.jsonl": echoes(300_000, 300_001) + `{"prompt": "Enough?", "completion": "Yes."}`,
				"recipe.yaml":         "{match: loose, dedup: true, sources: [{corpus: c}]}",
			},
			[]step{
				{"convert in -o c", command.ExitOK, "602 records"},
				{"mix recipe.yaml -o mixed", command.ExitOK, "1 contaminated"},
			},
		},
		{
			"a million findings",
			ct.Files{"qa1_train.txt": strings.Repeat("1 A.\n2 Where?\tden\t9\n", 1_000_000)},
			[]step{
				{"validate qa1_train.txt", command.ExitData, "1,000,000 errors"},
				{"validate qa1_train.txt --format json", command.ExitData, `"unlisted":899995`},
				{"validate qa1_train.txt --format junit", command.ExitData, "899,995 more findings"},
				{"validate qa1_train.txt --format github", command.ExitData, "899,995 more findings"},
			},
		},
		{
			"small files that unpack to gigabytes",
			ct.Files{
				"line_train.txt.zst":  repeatedInZstd(t, "1 hi\thello\n2 ", "a"),
				"lines_train.txt.zst": repeatedInZstd(t, "", "1 hi\tyo\n"),
				"equal_train.parquet": equalStringsInParquet(t),
			},
			[]step{
				{"build line_train.txt.zst -o c", command.ExitData, ":2: error[limit]: the record is longer"},
				{"build lines_train.txt.zst -o c", command.ExitData, "--max-expansion"},
				{"validate equal_train.parquet", command.ExitData, "--max-expansion"},
			},
		},
		{
			"a gigabyte of chats",
			ct.Files{"talk_train.jsonl.zst": repeatedInZstd(t, "", chatLine)},
			[]step{{"convert talk_train.jsonl.zst --max-expansion 100000 -o c", command.ExitOK, "786,432 records"}},
		},
		{
			"a gigabyte in one JSON list",
			ct.Files{"train/dialogues_001.json.zst": repeatedInZstd(t, "[", framedDialog+",") +
				inZstd(t, framedDialog+"]")},
			[]step{{"convert train --max-expansion 100000 -o c", command.ExitOK, "65,537 records"}},
		},
		{
			"tables without end",
			ct.Files{
				"quote_train.csv.zst": repeatedInZstd(t, "question,answer\na,\"", "b,c\n"),
				"one/babizoo.yaml":    "files: [{path: '*.csv', columns: {dialog: 1, text: 2}}]",
				"one/id_train.csv":    strings.Repeat("1,a\n", 10_000_000),
			},
			[]step{
				{"convert quote_train.csv.zst --max-expansion 100000 -o c", command.ExitData, "is a quote not closed?"},
				{"convert one -o c", command.ExitData, "limit of 100000 rows"},
			},
		},
		{
			"settings without end",
			ct.Files{
				"shop_train.txt": shop,
				"loop.tmpl":      "{{range 100000000000}}again and again and again{{end}}",
				"recipe.yaml":    "{size: 1e12, sources: [{corpus: c}]}",
				"meant.yaml":     "{size: 1e12, max_epochs: 1e12, sources: [{corpus: c}]}",
			},
			[]step{
				{"build shop_train.txt -o c", command.ExitOK, "1 record"},
				{"linearize c --template loop.tmpl -o x", command.ExitUsage, "limit of 64 MiB"},
				{"mix recipe.yaml -o x", command.ExitUsage, "the limit is 10,000"},
				{"mix meant.yaml --dry-run", command.ExitOK, "1,000,000,000,000"},
				{"linearize c --template /dev/zero -o x", command.ExitUsage, "limit of 4 MiB"},
				{"validate c --schema /dev/zero", command.ExitUsage, "limit of 16 MiB"},
				{"stats c --compare /dev/zero", command.ExitUsage, "limit of 128 MiB"},
				{"linearize c --exclude /dev/zero -o x", command.ExitUsage, "limit of 128 MiB"},
				{"mix /dev/zero -o x", command.ExitUsage, "limit of 4 MiB"},
				{"simulate talk --load /dev/zero -o x", command.ExitUsage, "limit of 128 MiB"},
			},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			folder := test.files.Write(t)
			for _, s := range test.steps {
				megabytes := s.run(t, folder)
				t.Logf("%s: %d MB", s.line, megabytes)
				if megabytes > maxMegabytes {
					t.Errorf("%s took %d MB, want at most %d", s.line, megabytes, maxMegabytes)
				}
			}
		})
	}
}

func TestLimitsOfALooseMixture(t *testing.T) {
	if os.Getenv("BABIZOO_LIMITS") == "" {
		t.Skip("BABIZOO_LIMITS is not set")
	}
	const maxMegabytes = 1000

	var test, train strings.Builder
	for i := range 1_000_000 {
		fmt.Fprintf(&test, "1 who directed the film number %d of the list?\tperson%[1]d\n", i)
	}
	for i := 999_000; i < 1_010_000; i++ {
		fmt.Fprintf(&train, "1 Who directed the film number %d of the list?\tperson%[1]d\n", i)
	}
	folder := ct.Files{
		"in/wiki-entities_qa_test.txt":  test.String(),
		"in/wiki-entities_qa_train.txt": train.String(),
		"recipe.yaml":                   "{match: loose, sources: [{corpus: c}]}",
	}.Write(t)

	step{"convert in -o c", command.ExitOK, "1,011,000 records"}.run(t, folder)
	megabytes := step{"mix recipe.yaml -o mixed", command.ExitOK, "1,000 contaminated"}.run(t, folder)
	t.Logf("%d MB", megabytes)
	if megabytes > maxMegabytes {
		t.Errorf("it took %d MB, want at most %d", megabytes, maxMegabytes)
	}
}

// run runs the step as a process with two workers, and returns the peak of its resident memory. Linux starts that
// figure at the parent's own, so a small one says only that the step took no more.
func (s step) run(t *testing.T, folder string) (megabytes int64) {
	t.Helper()
	process := exec.CommandContext(t.Context(), "babizoo", strings.Fields(s.line)...)
	process.Dir = folder
	process.Env = append(os.Environ(), "GOMAXPROCS=2")
	output, _ := process.CombinedOutput()

	status := process.ProcessState.ExitCode()
	if status != s.wantStatus || !bytes.Contains(output, []byte(s.wantOutput)) {
		t.Fatalf("%s: got the exit status %d, want %d and %q; the output ends in:\n%s",
			s.line, status, s.wantStatus, s.wantOutput, output[max(len(output)-500, 0):])
	}
	return process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss * 1024 / 1e6
}

// echoes returns a chat for each length in a range, whose question is one word that often.
func echoes(from, to int) string {
	var text strings.Builder
	for length := from; length < to; length++ {
		fmt.Fprintf(&text, `{"prompt": "%s", "completion": "%d"}`+"\n", strings.Repeat("a ", length), length)
	}
	return text.String()
}

// repeatedInZstd returns a start, followed by a text that is repeated for a gigabyte.
func repeatedInZstd(t *testing.T, start, text string) string {
	t.Helper()
	mebibyte := inZstd(t, strings.Repeat(text, 1<<20/len(text)))
	return inZstd(t, start) + strings.Repeat(mebibyte, 1024)
}

func inZstd(t *testing.T, text string) string {
	t.Helper()
	encoder, err := zstd.NewWriter(nil)
	ct.Must(t, err)
	return string(encoder.EncodeAll([]byte(text), nil))
}

func equalStringsInParquet(t *testing.T) string {
	t.Helper()
	type row struct {
		Locale string `json:"locale"`
	}
	var parquet strings.Builder
	rows := table.NewWriter[row](&parquet, table.Parquet)
	next := row{Locale: strings.Repeat("x", 1<<20)}
	for range 3000 {
		ct.Must(t, rows.Write(&next))
	}
	ct.Must(t, rows.Close())
	return parquet.String()
}

func TestAHangUpLeavesNoTemporaryFolder(t *testing.T) {
	// If the test runs under nohup, so would the command. A signal that is caught here has its default in a child.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	defer signal.Reset(syscall.SIGHUP)

	temp := t.TempDir()
	process := exec.CommandContext(t.Context(), "babizoo", "validate", "-")
	process.Env = append(os.Environ(), "TMPDIR="+temp)
	stdin, err := process.StdinPipe()
	ct.Must(t, err)
	defer stdin.Close()
	ct.Must(t, process.Start())

	// This is more than a pipe holds, so it returns only when the command is at work. Then the pipe stays silent.
	_, err = stdin.Write(bytes.Repeat([]byte("1 hi\thello\n"), 100_000))
	ct.Must(t, err)
	ct.Must(t, process.Process.Signal(syscall.SIGHUP))
	_ = process.Wait()

	if got := process.ProcessState.ExitCode(); got != command.ExitInterrupted {
		t.Errorf("got the exit status %d, want %d", got, command.ExitInterrupted)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}
