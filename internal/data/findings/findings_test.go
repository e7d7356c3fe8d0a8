package findings

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/unified"
)

func TestAll(t *testing.T) {
	first := unified.Errorf(3, "line-id", "no ID")
	second := unified.Errorf(4, "encoding", "not text")
	err := errors.Join(first, errors.Join(fmt.Errorf("wrapped: %w", second), errors.New("no reply")))

	want := []unified.Finding{*first, *second, *unified.Errorf(0, "parse", "no reply")}
	if diff := cmp.Diff(want, All(err)); diff != "" {
		t.Errorf("findings (-want +got):\n%s", diff)
	}
}

func TestWithRecordID(t *testing.T) {
	source := &unified.Source{File: "shop.txt", Line: 7}
	tests := []struct {
		name   string
		source *unified.Source
		line   int
		want   string
	}{
		{name: "record with a source", source: source, want: "shop.txt:7 bad (in the record r)"},
		{name: "record without a source", want: ":0 bad (in the record r)"},
		{name: "finding with a line", source: source, line: 2, want: ":2 bad"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			record := &unified.Record{ID: "r", Source: test.source}
			finding := As(WithRecordID(record, unified.Errorf(test.line, "task", "bad")))
			got := fmt.Sprintf("%s:%d %s", finding.File, finding.Line, finding.Message)
			if got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestBlameParquet(t *testing.T) {
	tests := []struct {
		name     string
		err      error
		wantRule string // "" for no finding
	}{
		{name: "no error"},
		{name: "cancelled", err: fmt.Errorf("reading: %w", context.Canceled)},
		{name: "timed out", err: context.DeadlineExceeded},
		{name: "disk", err: &fs.PathError{Op: "read", Path: "a.parquet", Err: fs.ErrPermission}},
		{name: "finding", err: unified.Errorf(0, "schema", "no id"), wantRule: "schema"},
		{name: "anything else", err: errors.New("bad page header"), wantRule: "parquet"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			err := BlameParquet(test.err)
			if test.wantRule != "parquet" && !errors.Is(err, test.err) {
				t.Errorf("got %v, want %v unchanged", err, test.err)
			}
			rule := ""
			if finding := As(err); finding != nil {
				rule = finding.Rule
			}
			if rule != test.wantRule {
				t.Errorf("got the rule %q, want %q", rule, test.wantRule)
			}
		})
	}
}
