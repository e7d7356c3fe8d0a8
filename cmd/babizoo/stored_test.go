package main

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/app/command"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
)

// storedFolder holds the outputs of an earlier release, which every later one must read. They are never written again.
const storedFolder = "testdata/format-1"

func TestAStoredCorpusStillOpens(t *testing.T) {
	for _, format := range []string{"parquet", "jsonl"} {
		t.Run(format, func(t *testing.T) {
			folder := storedFolder + "/" + format
			before := ct.Load(t, os.DirFS(folder))

			t.Run("records", func(t *testing.T) { checkStoredRecords(t, folder) })
			t.Run("resources", func(t *testing.T) { checkStoredResources(t, folder) })
			t.Run("commands", func(t *testing.T) {
				runIn(t, folder, "validate $ --cross-check", command.ExitOK)
				runIn(t, folder, "stats $", command.ExitOK)
				runIn(t, t.TempDir(), "linearize "+folder+" -o $", command.ExitOK)
				runIn(t, t.TempDir(), "convert "+folder+" -o $", command.ExitOK)
			})

			if diff := cmp.Diff(before, ct.Load(t, os.DirFS(folder))); diff != "" {
				t.Errorf("reading changed the corpus (-before +after):\n%s", diff)
			}
		})
	}
}

func checkStoredRecords(t *testing.T, folder string) {
	want, err := os.ReadFile(storedFolder + "/records.jsonl")
	ct.Must(t, err)
	_, got := run(t.Context(), "show", folder, "--json", "-n", "99")
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func checkStoredResources(t *testing.T, folder string) {
	ctx := t.Context()
	c, err := corpus.Open(ctx, folder)
	ct.Must(t, err)

	candidates := ct.Collect(t, c.Entries(ctx, "dialog_babi", "candidates"))
	ct.Equal(t, candidates[2], `{"index": 2, "text": "one moment"}`)

	triples := ct.Collect(t, c.Triples(ctx, "dialog_babi", "kb"))
	ct.Equal(t, triples[0].Target, `"greek"`)

	books := ct.Collect(t, c.Documents(ctx, "cbt", "books/train"))
	ct.Equal(t, books[0].Sentences[0], `"A heron lived beside a pond ."`)
}

func TestAStoredMixtureAndAgentsStillOpen(t *testing.T) {
	tests := []struct {
		name string
		line string
		want string
	}{
		{
			name: "validate a mixture",
			line: "validate $/mixture --cross-check",
			want: "read 5 rows",
		},
		{
			name: "count a mixture",
			line: "stats $/mixture --by source",
			want: "examples 5,",
		},
		{
			name: "the agents of talk",
			line: "simulate talk --load $/talk.json -o " + t.TempDir(),
			want: "train       306  37.3%   37.3%  11.8%",
		},
		{
			name: "the learner of teach",
			line: "simulate teach $/parquet --load $/teach.json --select babi -o " + t.TempDir(),
			want: "1       100.0%",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			output := runIn(t, storedFolder, test.line, command.ExitOK)
			if !strings.Contains(output, test.want) {
				t.Errorf("got:\n%s\nwant %q in it", output, test.want)
			}
		})
	}
}

func TestStoredChatsAndTokensStillOpen(t *testing.T) {
	for _, kind := range []string{"chats", "conversations", "chat-mixture", "tokens", "packed-tokens", "megatron"} {
		t.Run(kind, func(t *testing.T) {
			folder := storedFolder + "/0.2.0/" + kind
			runIn(t, folder, "validate $", command.ExitOK)

			want, err := os.ReadFile(folder + ".jsonl")
			ct.Must(t, err)
			got := runIn(t, folder, "show $ --json -n 99", command.ExitOK)
			if diff := cmp.Diff(string(want), got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestAStoredMixtureOfChatsIsStillTokenized(t *testing.T) {
	folder := storedFolder + "/0.2.0"
	out := t.TempDir()
	runIn(t, folder, "tokenize $/chat-mixture --tokenizer $/model -o "+out, command.ExitOK)

	want, err := os.ReadFile(folder + "/tokens.jsonl")
	ct.Must(t, err)
	got := runIn(t, out, "show $ --json -n 99", command.ExitOK)
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
