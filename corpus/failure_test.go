package corpus_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/data/findings"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/storetest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

func readRecords(ctx context.Context, c *corpus.Corpus) ([]string, error) {
	return describe(c.Records(ctx, corpus.Selection{}), func(r *unified.Record) string { return r.ID })
}

func readCandidates(ctx context.Context, c *corpus.Corpus) ([]string, error) {
	return describe(c.Entries(ctx, "dialog_babi", "candidates"), func(e *unified.Entry) string { return e.Text })
}

func copyFirstFile(ctx context.Context, c *corpus.Corpus) ([]string, error) {
	var text strings.Builder
	if err := c.Copy(ctx, &text, c.Manifest.Files[0]); err != nil {
		return nil, err
	}
	return []string{text.String()}, nil
}

func TestReadingACorpusReportsEveryFailure(t *testing.T) {
	dialogs := ct.Files{
		"dialog-babi-task1-API-calls-trn.txt": "1 hi\thello there\n",
		"dialog-babi-candidates.txt":          "1 hello there\n1 see you\n",
	}
	withResource := ct.Build(t, pipeline.Options{Adapters: builtin.Adapters()}, dialogs.Write(t)).Folder

	tests := []struct {
		name   string
		folder string
		read   reader
	}{
		{"records in Parquet", buildSample(t, "parquet"), readRecords},
		{"records in JSONL", buildSample(t, "jsonl"), readRecords},
		{"a resource", withResource, readCandidates},
		{"a copy", withResource, copyFirstFile},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) { checkEachFailure(t, test.folder, test.read) })
	}
}

func TestReadingSequencesReportsEveryFailure(t *testing.T) {
	eachOutput(t, func(t *testing.T, o output, folder string) { checkEachFailure(t, folder, o.read) })
}

// checkEachFailure fails each file operation of opening and reading a folder in turn. Each failure must be reported
// as the machine's, and the rows before it must be right.
func checkEachFailure(t *testing.T, folder string, read reader) {
	t.Helper()
	want, err := read(t.Context(), mustOpen(t, folder))
	ct.Must(t, err)

	successes := 0
	storetest.EachFailure(t, func(ctx context.Context, failure string) {
		c, err := corpus.Open(ctx, folder)
		if err != nil {
			checkBlamesTheMachine(t, failure, err)
			return
		}

		got, err := read(ctx, c)
		wantRows := want
		if err == nil {
			successes++
		} else {
			checkBlamesTheMachine(t, failure, err)
			wantRows = want[:len(got)]
		}
		if !slices.Equal(got, wantRows) {
			t.Errorf("%s: got the rows %q, want %q", failure, got, wantRows)
		}
	})

	if successes != 1 {
		t.Errorf("%d runs succeeded, want only the one without a failure", successes)
	}
}

func checkBlamesTheMachine(t *testing.T, failure string, err error) {
	t.Helper()
	if !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("%s: got %v, want the disk's error", failure, err)
	}
	if errors.Is(err, pipeline.ErrUsage) {
		t.Errorf("%s: %v blames the arguments", failure, err)
	}
	if findings.As(err) != nil {
		t.Errorf("%s: %v blames the data", failure, err)
	}
}
