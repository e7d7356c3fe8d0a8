package tsv_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/internal/tsv"
	"github.com/babizoo/babizoo/unified"
)

// ruleOf returns the rule of a finding, or "" for no error.
func ruleOf(t *testing.T, err error) string {
	t.Helper()
	if err == nil {
		return ""
	}
	finding, ok := errors.AsType[*unified.Finding](err)
	if !ok {
		t.Fatalf("got %v, want a finding", err)
	}
	return finding.Rule
}

func TestRequirePair(t *testing.T) {
	for _, c := range []struct {
		name     string
		fields   []string
		wantRule string
	}{
		{name: "a pair", fields: []string{"a", "b"}},
		{name: "an empty first field", fields: []string{"", "b"}},
		{name: "padded by a spreadsheet", fields: []string{"a", "b", ""}},
		{name: "one field", fields: []string{"a"}, wantRule: "missing-tab"},
		{name: "an empty second field", fields: []string{"a", ""}, wantRule: "empty-answer"},
		{name: "three fields", fields: []string{"a", "b", "c"}, wantRule: "fields"},
	} {
		t.Run(c.name, func(t *testing.T) {
			err := tsv.RequirePair(adapters.Line{Fields: c.fields}, "question", "answer")
			if got := ruleOf(t, err); got != c.wantRule {
				t.Errorf("got the rule %q, want %q", got, c.wantRule)
			}
		})
	}
}

func TestRewards(t *testing.T) {
	for _, c := range []struct{ name, field, want, wantRule string }{
		{name: "none"},
		{name: "zero is not none", field: "0", want: "0"},
		{name: "a fraction", field: "-0.50", want: "-0.5"},
		{name: "a word", field: "good", wantRule: "reward"},
		{name: "not a number", field: "NaN", wantRule: "reward"},
		{name: "infinite", field: "Inf", wantRule: "reward"},
	} {
		t.Run(c.name, func(t *testing.T) {
			reward, err := tsv.ParseReward(adapters.Line{Fields: []string{"a", "b", c.field}})
			if got := ruleOf(t, err); got != c.wantRule {
				t.Errorf("got the rule %q, want %q", got, c.wantRule)
			}
			if got := tsv.FormatReward(reward); got != c.want {
				t.Errorf("got the reward %q, want %q", got, c.want)
			}
		})
	}
}

func TestWriteRecordsPairsTurnsAndNumbersEachRecordAnew(t *testing.T) {
	record := &unified.Record{Dialog: []unified.Turn{
		{Roles: []string{unified.Narrator}, Utterance: "A mill."},
		{Roles: []string{unified.User}, Utterance: "Whose?"},
		{Roles: []string{unified.System}, Utterance: "Ilse's"},
	}}
	write := func(w *tsv.Writer, record *unified.Record) {
		for turn, reply := range tsv.Exchanges(record) {
			if reply == nil {
				w.NumberedLine(turn.Utterance)
			} else {
				w.NumberedLine(turn.Utterance, reply.Utterance)
			}
		}
		w.BlankLine()
	}

	var got strings.Builder
	if err := tsv.WriteRecords(&got, slices.Values([]*unified.Record{record, record}), write); err != nil {
		t.Fatal(err)
	}
	if want := strings.Repeat("1 A mill.\n2 Whose?\tIlse's\n\n", 2); got.String() != want {
		t.Errorf("got %q, want %q", got.String(), want)
	}
}
